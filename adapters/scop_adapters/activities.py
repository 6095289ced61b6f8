"""Each service's JSON for one activity, as a workout. Trackers and exports share these."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from scop_core import MAX_UTC_OFFSET, MULTISPORT, Fault, ScopError, Workout

Activity = dict[str, Any]

STUB_MINUTES = 30  # intervals.icu may not pass on the length of what came through Strava


def convert(
    activities: Iterable[Any], to_workout: Callable[[Activity], Workout]
) -> Iterator[Workout | Fault]:
    """One odd activity costs only itself."""
    for number, activity in enumerate(activities, 1):
        try:
            yield to_workout(activity)
        except ScopError as error:
            yield Fault(str(error), f"activity {number}")
        except KeyError as error:
            yield Fault(f"It has no {error}.", f"activity {number}")
        except (ValueError, TypeError, AttributeError, OverflowError, OSError):
            yield Fault("Its start or length is not in the expected form.", f"activity {number}")


def workouts_in(read: Iterable[Workout | Fault]) -> list[Workout]:
    return [each for each in read if isinstance(each, Workout)]


def faults_in(read: Iterable[Workout | Fault]) -> list[str]:
    return [f"{each.place}: {each.cause}" for each in read if isinstance(each, Fault)]


def from_garmin(activity: Activity) -> Workout:
    """Garmin Connect's list: seconds, and two times with no offset."""
    utc = datetime.fromisoformat(activity["startTimeGMT"]).replace(tzinfo=None)
    local = activity.get("startTimeLocal")
    offset = datetime.fromisoformat(local).replace(tzinfo=None) - utc if local else None
    sport = (activity.get("activityType") or {}).get("typeKey")
    return _garmin(activity, utc.replace(tzinfo=UTC), offset, sport, 60, "averageHR")


def from_garmin_export(activity: Activity) -> Workout:
    """Garmin's account export: milliseconds throughout."""
    utc = activity.get("startTimeGmt") or activity["beginTimestamp"]
    local = activity.get("startTimeLocal")
    offset = timedelta(milliseconds=local - utc) if local else None
    start = datetime.fromtimestamp(utc / 1000, UTC)
    return _garmin(activity, start, offset, activity.get("activityType"), 60_000, "avgHr")


def _garmin(
    activity: Activity,
    start: datetime,
    offset: timedelta | None,
    sport: str | None,
    per_minute: int,
    heart_rate: str,
) -> Workout:
    elapsed = activity.get("elapsedDuration")
    return Workout(
        at_offset(start, offset),
        (activity.get("duration") or activity["elapsedDuration"]) / per_minute,
        MULTISPORT if sport == "multi_sport" else sport or "other",
        activity.get("activityTrainingLoad"),
        "garmin",
        activity.get("activityId"),
        activity.get(heart_rate),
        elapsed and elapsed / per_minute,
    )


def from_intervals(activity: Activity, zone: tzinfo) -> Workout:
    wall = datetime.fromisoformat(activity["start_date_local"]).replace(tzinfo=None)
    start = wall.replace(tzinfo=zone)
    if activity.get("start_date"):
        utc = datetime.fromisoformat(activity["start_date"]).replace(tzinfo=None)
        start = at_offset(utc.replace(tzinfo=UTC), wall - utc)
    elapsed = activity.get("elapsed_time")
    seconds = activity.get("moving_time") or elapsed
    return Workout(
        start,
        seconds / 60 if seconds else STUB_MINUTES,
        activity.get("type") or "other",
        activity.get("icu_training_load"),
        "intervals",
        activity.get("id"),
        activity.get("average_heartrate"),
        elapsed and elapsed / 60,
        "instant" if activity.get("start_date") and seconds else "wall",
    )


def from_fitbit(activity: Activity) -> Workout:
    """Its start is month first, and in UTC although nothing says so."""
    start = datetime.strptime(f"{activity['startTime']} Z", "%m/%d/%y %H:%M:%S %z")
    return Workout(
        start,
        (activity.get("activeDuration") or activity["duration"]) / 60_000,
        activity.get("activityName") or "other",
        source="fitbit",
        source_id=activity.get("logId"),
        heart_rate=activity.get("averageHeartRate"),
        elapsed_minutes=activity["duration"] / 60_000,
    )


def at_offset(start: datetime, offset: timedelta | None) -> datetime:
    """On the watch's own clock, if the offset is one that a place can have."""
    if offset is None or abs(offset) > MAX_UTC_OFFSET:
        return start
    quarter = timedelta(minutes=15)
    return start.astimezone(timezone(round(offset / quarter) * quarter))
