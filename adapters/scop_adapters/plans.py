"""Lays events out over the person's days, as each day's context."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from scop_core import Span, Timetable

DAYS_AHEAD = 7


def coming_days(timetable: Timetable, now: datetime) -> list[date]:
    """Today and the week after. A past day keeps what was last known, whatever is edited since."""
    today = timetable.day_of(now)
    return [today + timedelta(days=offset) for offset in range(DAYS_AHEAD + 1)]


def whole_day(timetable: Timetable, day: date) -> Span:
    """The slot of a workout that is planned for no time in particular."""
    times = timetable.times(day)
    return Span(times.start, times.end)


def starting_on(timetable: Timetable, day: date, spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(sorted({span for span in spans if timetable.day_of(span.start) == day}))
