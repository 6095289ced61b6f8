"""How a day and its messages are shown, in whichever view."""

from datetime import date, datetime
from typing import NamedTuple

from scop_core import Coach, Day, Message, count, day_name


class Cell(NamedTuple):
    """Of a calendar."""

    day: Day
    kind: str  # trained, paused, unknown, ahead or empty
    is_today: bool

    @property
    def label(self) -> str:
        day = self.day
        facts = (
            day.trained and f"{count(len(day.workouts), 'workout')}, {day.minutes:.0f} minutes",
            day.pause and f"paused ({day.pause})",
            {"unknown": "unknown", "empty": "today" if self.is_today else "no workout"}.get(
                self.kind
            ),
            day.delivered and count(len(day.delivered), "reminder"),
        )
        return ", ".join([day_name(day.date), *(each for each in facts if isinstance(each, str))])


def cells(coach: Coach, first: date, last: date, today: date) -> list[Cell]:
    return [Cell(day, _kind(day, today), day.date == today) for day in coach.days(first, last)]


def fates(coach: Coach, messages: list[Message], now: datetime) -> list[tuple[Message, str, str]]:
    """Each with its status and the reason."""
    return [(message, *coach.fate_of(message, now)) for message in messages]


def _kind(day: Day, today: date) -> str:
    if day.trained:
        return "trained"
    if day.pause:
        return "paused"
    if day.date > today:
        return "ahead"
    return "empty" if day.known or day.date == today else "unknown"
