"""Each format on a small file, with the faults that other importers' users have met."""

import gzip
import json
import os
import random
import tracemalloc
import zipfile
from datetime import datetime, time, timedelta
from functools import partial

import pytest

from scop_adapters.files import fit_sessions, walk, xml_stream
from scop_adapters.files.haul import Job
from scop_core.host import Host
from tests.helpers import HOUR, MINUTE, MONDAY, at, make_coach
from tests.samples import (
    FIT,
    FITBIT,
    SAMPLES,
    START,
    Fit,
    apple_workout,
    as_bytes,
    gpx,
    misplaced,
    tcx,
    unzipped,
    workbook,
    zipped,
)

RUN = ("2026-11-03T18:30", 40, "run")


@pytest.fixture
def load(scop, tmp_path):
    """Imports these files, by name and content, and gives the workouts."""
    scop("init", "--timezone", "Europe/Paris", "--yes")

    def load(files, fails=False, as_folder=False):
        for name, content in files.items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(as_bytes(content))
        paths = [tmp_path / "in"] if as_folder else [tmp_path / "in" / name for name in files]
        load.output = scop("import", *paths, fails=fails)
        return [
            (w["start"][:16], round(w["minutes"], 2), w["sport"]) for w in scop.json("workouts")
        ]

    return load


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_plain_and_gzipped_whatever_its_name(load, name):
    content = as_bytes(SAMPLES[name])
    assert load({name: content}) == [RUN]
    assert load({"download.gz": gzip.compress(content)}) == [RUN]


def test_one_workout_from_every_source_keeps_each_id(load, scop):
    assert load({"all.zip": zipped(SAMPLES)}) == [RUN]
    assert "1 workout added, 8 merged" in load.output
    assert {"garmin:7", "strava:9", "fitbit:1", "fit:a.fit"} < set(
        scop.json("workouts")[0]["sources"]
    )


def test_strong_gives_one_workout_for_all_its_sets(load):
    rows = "".join(f"2026-11-03 18:30:00;1h 5m;Squat;{n}\n" for n in range(3))
    assert load({"s.csv": f"Date;Duration;Exercise Name;Set Order\n{rows}"}) == [
        (RUN[0], 65, "strength")
    ]


def test_a_workbook_with_real_dates_and_times(load):
    log = [
        ["My year"],
        ["Date", "Time", "Duration", "Sport"],
        [datetime(2026, 11, 3), time(18, 30), timedelta(minutes=40), "Run"],
        [datetime(2026, 11, 5), None, 2.125, "Swim", "a note"],
    ]
    content = workbook(Log=log, Sleep=[["Date", "Hours"], [datetime(2026, 11, 4), 8]])
    assert load({"log.xlsx": content}) == [RUN, ("2026-11-05T12:00", 2.12, "swim")]


def test_an_indoor_ride_with_no_coordinates(load):
    later = START + 24 * HOUR
    files = {"a.fit": Fit().session(START, 2400, sport="ride").bytes()}
    files["b.tcx"] = tcx((0, 2400), sport="Biking", start=later)
    assert load(files) == [(RUN[0], 40, "ride"), ("2026-11-04T18:30", 40, "ride")]


def test_a_gpx_whose_segments_each_repeat_the_one_before(load):
    assert load({"a.gpx": gpx([0, 600], [0, 600, 1200], [0, 600, 1200, 2400])}) == [RUN]


def test_a_tcx_with_fractional_seconds_and_points_that_hold_only_a_time(load):
    assert load({"a.tcx": "   " + tcx((0.5, 1199.5), (1200, 1200.5))}) == [RUN]


def test_a_clock_set_mid_run_gives_the_timer_time_or_a_refusal_by_name(load):
    leap = 1168 * 3600
    files = {"bad.fit": Fit().session(START, None, leap).bytes(), "bad.gpx": gpx([0, leap])}
    assert load(files, fails=True) == []
    assert load.output.count("the workout of 2026-11-03 17:30: A workout cannot last 70080") == 2
    assert load({"good.fit": Fit().session(START, 2400, leap).bytes()}) == [RUN]


def test_an_apple_export_with_a_malformed_dtd_and_control_characters(load):
    dtd = "<!DOCTYPE HealthData [\n<!ELEMENT Workout (a|b>\n<!ATTLIST Workout x CDATA #IMPLIED\n]>"
    workouts = apple_workout(3, "Ada\vs Watch") + '<Record value="\v"/>' + apple_workout(5)
    text = f'<?xml version="1.0" encoding="UTF-8"?>{dtd}'
    text += f'<HealthData locale="en">{workouts}</HealthData>'
    assert load({"export.xml": text}) == [RUN, ("2026-11-05T18:30", 40, "run")]


@pytest.mark.parametrize("width", [87, 92, 94, 99])
def test_a_german_strava_csv_of_any_width(load, width):
    cells = [("Aktivitäts-ID", "9"), ("Aktivitätsdatum", '"03.11.2026, 17:30:00"')]
    cells += [("Aktivitätsart", "Lauf"), ("Verstrichene Zeit", "2500"), ("Distanz", '"7,50"')]
    cells += [(f"Spalte {n}", "1") for n in range(width - 7)]
    cells[width % 20 + 5 : 0] = [("Verstrichene Zeit", "2500.0"), ("Bewegungszeit", "2400.0")]
    assert load({"activities.csv": "\n".join(map(",".join, zip(*cells, strict=True)))}) == [RUN]


def test_hevy_with_all_twelve_french_months(load):
    months = "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc."
    rows = "".join(
        f'"5 {month} 2026, 18:30","5 {month} 2026, 19:10",Squat\n' for month in months.split()
    )
    expected = [(f"2026-{month:02}-05T18:30", 40, "strength") for month in range(1, 13)]
    assert load({"hevy.csv": f"start_time,end_time,exercise_title\n{rows}"}) == expected


def test_one_evening_workout_from_two_sources_across_midnight_utc(load):
    files = {"a.fit": Fit().session(START + 6 * HOUR + 31 * MINUTE, 2400).bytes()}
    files["b.csv"] = "start,minutes,sport\n2026-11-03T18:58-05:00,45,run\n"
    assert load(files) == [("2026-11-04T01:01", 40, "run")]


def test_legs_that_follow_are_one_workout_and_legs_hours_apart_are_two(load, scop):
    fit = (
        Fit().session(START, 600, sport="swim", load=5).session(START + 11 * MINUTE, 1200, load=50)
    )
    fit.session(START + 4 * HOUR, 600).clock(START, hours_ahead=-5)
    assert load({"a.fit": fit.bytes()}) == [
        ("2026-11-03T12:30", 31, "other"),
        ("2026-11-03T16:30", 10, "run"),
    ]
    assert scop.json("workouts")[0]["load"] == 50


PAUSED_FIT = (
    Fit().points(START, 1200).timer(START + 20 * MINUTE, False).timer(START + 30 * MINUTE, True)
)
CUT_FIT = PAUSED_FIT.message(12, {}, {0: 1}).points(START + 30 * MINUTE, 1260).bytes()[:-5]


@pytest.mark.parametrize(
    "content",
    [CUT_FIT, tcx((0, 2400), (2400, 60))[:-190], gpx([0, 2400, 2460])[:-60]],
    ids=["fit", "tcx", "gpx"],
)
def test_a_cut_off_recording_gives_what_it_holds(load, content):
    assert load({"cut": content}) == [RUN]
    assert "cut off" in load.output


def test_a_cut_off_download_gives_what_it_holds_and_says_so(load):
    filler = "".join(f'<Record id="{random.Random(n).random()}"/>' for n in range(5000))
    content = gzip.compress(f"<HealthData>{apple_workout(3)}{filler}</HealthData>".encode())
    assert load({"export.xml.gz": content[:-2000]}, fails=True) == [RUN]
    assert "cut off" in load.output


def test_no_bad_file_stops_a_folder_or_an_archive(load):
    bad = {
        "a.fit": FIT[:14],
        "b.zip": zipped(SAMPLES)[:-30],
        "c.gpx": "<gpx ><trk",
        "d.gz": b"\x1f\x8b" + b"x" * 30,
    }
    bad["e.json"] = SAMPLES["exercise-0.json"][:-3]
    other = {
        "photo.jpg": b"\xff\xd8\0",
        "sleep.csv": "date,minutes\n2026-11-01,480\n",
        "course.fit": Fit(6).bytes(),
    }
    inner = zipped({"uploads.zip": zipped({"../../z.fit.gz": gzip.compress(FIT)} | bad)})
    assert load(bad | other | {"sub/export.zip": inner}, fails=True, as_folder=True) == [RUN]
    assert "1 workout added, 10 not read" in load.output
    assert "Skipped 2 files of another kind: photo.jpg, sleep.csv" in load.output
    assert "Skipped 1 file with no workout: course.fit" in load.output


def test_a_table_of_sleep_in_an_export_is_no_workout(load):
    sleep = "id,type,start_time,end_time\n1,stages,2026-11-01 23:00,2026-11-02 07:00\n"
    assert load({"export.zip": zipped({"sleep.csv": sleep, "a.fit": FIT})}) == [RUN]


def test_a_file_whose_name_is_not_utf_8(load):
    assert load({os.fsdecode(b"caf\xe9.fit"): FIT}, as_folder=True) == [RUN]


def test_a_future_recording_is_refused_by_name(load):
    assert load({"a.tcx": tcx((0, 600), start=START.replace(year=2036))}, fails=True) == []
    assert "a.tcx: A workout cannot start in the future, on 2036-11-03" in load.output


def nested(content, depth):
    return nested(zipped({"inner": content}), depth - 1) if depth else content


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
PAST_A_LIMIT = {
    "nested over 4": lambda: nested(FIT, 5),
    "unusual method": lambda: zipped({"a.fit": FIT}, zipfile.ZIP_BZIP2),
    "undefined entity": lambda: (
        f'<!DOCTYPE gpx [<!ENTITY e0 "x">{LAUGHS}]><gpx ><type>&e9;</type></gpx>'
    ),
    "nested over 64": lambda: "<gpx >" + "<a>" * 100_000,
    "nested too deep": lambda: '{"summarizedActivitiesExport":' + "[" * 200_000,
    "tags is over 5 MB": lambda: '<gpx ><a b="' + "x" * 7_000_000,
    "over 100 MB": lambda: zipped({"a.fit": FIT.ljust(100_000_001, b"\0")}),
    "over 1,048,576 lines": lambda: "start,minutes\n" + "\n" * 2**20,
    "over 1,000,000 characters": lambda: "start,minutes\n" + "," * 2**20,
    "in row after row": lambda: "start,minutes\n" + 'a","b\n' * 2000,
    "more than any real export": lambda: zipped(
        {"a.gz": gzip.compress(b"<HealthData >" + b" " * 50_000_000)}
    ),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(load, cause):
    assert load({"hostile": PAST_A_LIMIT[cause]()}, fails=True) == []
    assert cause in load.output


def test_the_workouts_of_one_file_have_a_limit(load, monkeypatch):
    monkeypatch.setattr("scop_adapters.files.rows.MAX_WORKOUTS", 2)
    assert load({"a.csv": "start,minutes\n" + "2026-11-03,30\n" * 3}, fails=True) == []
    assert "rows of workouts. Split it" in load.output
    monkeypatch.setattr(walk, "Budget", partial(walk.Budget, workouts_left=2))
    assert load({"a.zip": zipped(SAMPLES)}, fails=True) == [RUN]
    assert load.output.count("workouts, so the rest was left") == 1


def test_xml_may_be_as_deep_as_the_limit(load):
    deep = "<a>" * 62 + "</a>" * 62
    assert load({"a.gpx": SAMPLES["a.gpx"].replace("<type>", f"{deep}<type>")}) == [RUN]


def workbook_ending(end):
    parts = unzipped(workbook(Log=[["start", "minutes"]]))
    sheet = "xl/worksheets/sheet2.xml"
    return zipped(parts | {sheet: parts[sheet].replace(b"</sheetData>", end)})


ZIP = zipped({"é.fit": FIT})
DAMAGED = [
    ("a.xlsx", workbook_ending(b"</sheet>"), "workbook is damaged"),
    ("a.xlsx", workbook_ending(b'<row r="99999999999"/></sheetData>'), "1,048,576 lines"),
    ("a.zip", misplaced(ZIP), "archive is damaged"),
    ("a.zip", ZIP.replace("é".encode(), b"\xff\xff"), "archive is damaged"),
    ("a.zip", ZIP.replace("é".encode(), b"\xff\xff", 1), "archive is damaged"),
    ("a.tcx", tcx((0, "1e18")), "cannot last"),
    ("a.tcx", tcx((0, 60)).replace("Z", "+23:00"), "over 14 hours"),
    ("a.json", '{"summarizedActivitiesExport": null}', "It has no"),
    ("a.json", '{"summarizedActivitiesExport": ' + "9" * 5000, "number that is too long"),
]


@pytest.mark.parametrize(("name", "content", "cause"), DAMAGED, ids=[case[2] for case in DAMAGED])
def test_damage_is_named(load, name, content, cause):
    assert load({name: content}, fails=True) == []
    assert cause in load.output


def test_an_id_that_is_not_valid_text_costs_no_workout(load):
    assert load({"a.json": json.dumps([FITBIT | {"logId": "\ud800"}])}) == [RUN]


def test_an_empty_archive_is_named(load):
    assert load({"empty.zip": zipped({})}) == []
    assert "with no workout: empty.zip" in load.output


@pytest.mark.parametrize("name", ["a.tcx", "a.gpx", "export.xml"])
def test_xml_reads_the_same_wherever_its_chunks_end(tmp_path, monkeypatch, name):
    job, path = Job(Host().readers(), START.tzinfo, at(MONDAY, "08:00")), tmp_path / name
    second = "<Record a='b'/>" * 100 + apple_workout(5) + "</HealthData>"
    path.write_text(SAMPLES[name].replace("</HealthData>", second))
    whole = job.read(path, is_named=True)
    for size in range(250, 500):
        monkeypatch.setattr(xml_stream, "CHUNK", size)
        assert job.read(path, is_named=True) == whole


def test_a_large_export_is_streamed(tmp_path):
    record = b'<Record type="HKQuantityTypeIdentifierStepCount" value="12"/>\n' * 150_000
    path = tmp_path / "export.zip"
    workouts = (apple_workout(day).encode() for day in (3, 5))
    path.write_bytes(
        zipped({"export.xml": b"<HealthData>" + record + record.join(workouts) + b"</HealthData>"})
    )
    job = Job(Host().readers(), START.tzinfo, at(MONDAY, "08:00"))
    tracemalloc.start()
    haul = job.read(path, is_named=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(haul.workouts), peak < 4_000_000) == (2, True)


def test_an_unchanged_file_is_not_read_again_but_a_changed_one_is(
    load, scop, tmp_path, monkeypatch
):
    load({"a.fit": FIT}, as_folder=True)
    reads = []
    monkeypatch.setattr(fit_sessions, "_messages", lambda *_: reads.append(1) or ([], True))
    assert "1 known already" in scop("import", tmp_path / "in")
    assert reads == []
    os.utime(tmp_path / "in/a.fit", (1, 1))
    scop("import", tmp_path / "in")
    assert reads == [1]


def test_a_watched_folder_takes_up_new_files_within_a_minute(tmp_path):
    coach = make_coach("19:30", trackers={"folder": {"path": str(tmp_path)}})
    (tmp_path / "old.tcx").write_text(tcx((0, 2400)))
    (tmp_path / "bad.fit").write_bytes(FIT[:14])
    coach.tick(at(MONDAY, "08:00"))
    (tmp_path / "new.fit").write_bytes(Fit().session(at(MONDAY, "18:00"), 2400).bytes())
    coach.tick(at(MONDAY, "18:45"))
    assert [workout.source for workout in coach.workouts()] == ["tcx", "fit"]
    assert coach.tick(at(MONDAY, "19:30")) == []
    assert "bad.fit" in coach.problems(at(MONDAY, "19:30"))[0].text
    assert not coach.decision(MONDAY).tracked
    assert coach.days("2026-12-01", "2026-12-01")[0].outcome is False
