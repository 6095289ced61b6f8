"""Small files of each format, written here so that each test shows what matters in its input."""

import io
import json
import struct
import zipfile
from datetime import UTC, datetime, timedelta

import openpyxl

START = datetime(2026, 11, 3, 17, 30, tzinfo=UTC)
FIT_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
FIT_SPORTS = {"run": 1, "ride": 2, "transition": 3, "swim": 5}


def fit_time(instant):
    return int((instant - FIT_EPOCH).total_seconds())


class Fit:
    """Writes FIT messages whose fields are whole numbers. Enumerations take one byte."""

    def __init__(self, kind=4):
        self.body, self.defined = b"", None
        self.message(0, {}, {0: kind})

    def message(self, number, numbers, enums=None):
        enums = enums or {}
        if self.defined != (shape := (number, *numbers, *enums)):
            self.defined = shape
            self.body += struct.pack("<BBBHB", 0x40, 0, 0, number, len(numbers) + len(enums))
            self.body += b"".join(bytes([field, 4, 0x86]) for field in numbers)
            self.body += b"".join(bytes([field, 1, 0]) for field in enums)
        self.body += struct.pack(f"<B{len(numbers)}I", 0, *numbers.values()) + bytes(enums.values())
        return self

    def points(self, start, seconds, every=60):
        for offset in range(0, seconds + 1, every):
            self.message(20, {253: fit_time(start) + offset, 5: offset * 300})
        return self

    def timer(self, instant, running):
        return self.message(21, {253: fit_time(instant)}, {0: 0, 1: 0 if running else 4})

    def session(self, start, timer, elapsed=None, sport="run", load=None, heart_rate=None):
        numbers = {2: fit_time(start), 7: (elapsed or timer) * 1000}
        numbers |= {8: timer * 1000} if timer else {}
        numbers |= {168: load * 65536} if load else {}
        numbers |= {16: heart_rate} if heart_rate else {}
        return self.message(18, numbers, {5: FIT_SPORTS[sport]})

    def clock(self, instant, hours_ahead):
        return self.message(34, {253: fit_time(instant), 5: fit_time(instant) + hours_ahead * 3600})

    def bytes(self):
        return struct.pack("<BBHI4s", 12, 16, 2100, len(self.body), b".FIT") + self.body + b"\0\0"


def stamp(seconds, start=START):
    return (start + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


def tcx(*laps, sport="Running", start=START):
    """Each lap is its offset and its length in seconds. Track points hold only a time."""
    body = "".join(
        f'<Lap StartTime="{stamp(offset, start)}">'
        + (f"<TotalTimeSeconds>{timer}</TotalTimeSeconds>" if timer else "")
        + f"<Track><Trackpoint><Time>{stamp(offset + 0.25, start)}</Time></Trackpoint></Track>"
        + "</Lap>"
        for offset, timer in laps
    )
    return (
        '<?xml version="1.0"?>\n<TrainingCenterDatabase xmlns="urn:tcx"><Activities>'
        f'<Activity Sport="{sport}">{body}</Activity></Activities></TrainingCenterDatabase>'
    )


def gpx(*segments):
    """Each segment is its points' offsets in seconds."""
    body = "".join(
        "<trkseg>"
        + "".join(f'<trkpt lat="0" lon="0"><time>{stamp(each)}</time></trkpt>' for each in points)
        + "</trkseg>"
        for points in segments
    )
    return f'<gpx version="1.1"><trk><type>running</type>{body}</trk></gpx>'


def apple_workout(day, source="Watch", minutes=40):
    return (
        f'<Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="{minutes}" '
        f'durationUnit="min" sourceName="{source}" startDate="2026-11-{day:02} 18:30:00 +0100" '
        f'endDate="2026-11-{day:02} 19:10:00 +0100"/>'
    )


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    parts = unzipped(content.getvalue())
    del parts["docProps/core.xml"], parts["xl/theme/theme1.xml"]  # the clock's time, and bulk
    return zipped(parts)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def misplaced(archive):
    """Its directory says that its files start before it does."""
    return archive[:-6] + struct.pack("<IH", 1_000_000, 0)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


FIT = Fit().points(START, 2400).session(START, 2400).bytes()
GARMIN_EXPORT = {
    "activityId": 7,
    "activityType": "running",
    "startTimeGmt": START.timestamp() * 1000,
    "duration": 2_400_000.0,
}
FITBIT = {
    "logId": 1,
    "activityName": "Run",
    "startTime": "11/03/26 17:30:00",
    "duration": 2_400_000,
}
SAMPLES = {
    "a.fit": FIT,
    "a.tcx": tcx((0, 1200), (1200, 1200)),
    "a.gpx": gpx([0, 60, 2400]),
    "export.xml": f"<HealthData><Record/>{apple_workout(3)}</HealthData>",
    "summarized.json": json.dumps([{"summarizedActivitiesExport": [GARMIN_EXPORT]}]),
    "exercise-0.json": json.dumps([FITBIT]),
    "activities.csv": "Activity ID,Activity Date,Activity Type,Elapsed Time,Moving Time\n"
    '9,"Nov 3, 2026, 5:30:00 PM",Run,2500,2400.0\n',
    "Activities.csv": "Activity Type,Date,Favorite,Time,Avg HR\n"
    'Running,2026-11-03 18:30:00,false,"00:40:00","--"\n',
    "cardio.csv": "Date,Type,Route Name,Duration\n2026-11-03 18:30:00,Running,,40:00\n",
}
