"""Apple Health's export.xml, which holds a few workouts after millions of other records."""

from collections.abc import Iterator
from datetime import UTC

from scop_adapters.activities import Activity, convert
from scop_adapters.files import xml_stream
from scop_adapters.files.dates import parse_stamp
from scop_core import MULTISPORT, Fault, Upload, Workout, parse_number

MAX_BYTES = 20_000_000_000
MINUTES_IN = {"min": 1, "s": 1 / 60, "sec": 1 / 60, "hr": 60, "h": 60}
HEART_RATE = "HKQuantityTypeIdentifierHeartRate"


class AppleHealthReader:
    """Apple Health's export."""

    def recognises(self, upload: Upload) -> bool:
        return xml_stream.has_root(upload.head, "HealthData")

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        return convert(_activities(upload), _workout)


def _activities(upload: Upload) -> Iterator[Activity]:
    activity: Activity = {}
    wanted = {"Workout", "WorkoutStatistics"}
    for tag in xml_stream.tags(upload.open(MAX_BYTES), "HealthData", wanted, within="Workout"):
        if tag.name == "Workout":
            if tag.text is not None:
                yield activity
            activity = dict(tag.attributes)
        elif tag.parent == "Workout" and tag.attributes.get("type") == HEART_RATE:
            activity["heartRate"] = tag.attributes.get("average")


def _workout(activity: Activity) -> Workout:
    # Its offsets are those of the day of the export, so only the instants can be trusted.
    start = parse_stamp(activity["startDate"], UTC).astimezone(UTC)
    elapsed = (parse_stamp(activity["endDate"], UTC) - start).total_seconds() / 60
    unit = MINUTES_IN[activity.get("durationUnit", "min")]
    timer = parse_number(activity.get("duration", "0")) * unit
    sport = activity.get("workoutActivityType", "").removeprefix("HKWorkoutActivityType")
    return Workout(
        start,
        timer or elapsed,
        MULTISPORT if sport == "SwimBikeRun" else sport,
        source="apple",
        source_id=activity.get("sourceName"),  # two apps often record the same workout
        heart_rate=parse_number(activity.get("heartRate") or "0"),
        elapsed_minutes=elapsed,
    )
