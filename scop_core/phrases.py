"""Small pieces of English that reasons and commands share."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scop_core.records import Pause
    from scop_core.workout import Workout

PLAN_STANDS = "Today's plan is already made, so the next reminder is tomorrow at the earliest."


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(names: Sequence[str], last: str = " and ") -> str:
    return last.join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def printable(text: str) -> str:
    """Safe for a terminal, whatever it holds."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def day_name(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def clock_time(instant: datetime, zone: tzinfo) -> str:
    return f"{instant.astimezone(zone):%H:%M}"


def workout_text(workout: "Workout") -> str:
    sport = "" if workout.activity == "other" else f" of {workout.activity}"
    time = f"from {workout.start:%H:%M} " * workout.has_time_of_day
    return f"{round(workout.minutes, 1):g} minutes{sport}, {time}on {day_name(workout.start)}"


def pause_text(pause: "Pause") -> str:
    return f"from {day_name(pause.first)} to {day_name(pause.last)} ({pause.reason})"
