"""The person's clock: which day an instant belongs to, and when the coach may speak."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache, cached_property, lru_cache
from typing import Literal, get_args
from zoneinfo import ZoneInfo

import attrs
import numpy as np
from numpy.typing import NDArray

from scop_core.records import Span

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

MINUTE = timedelta(minutes=1)
DAY = timedelta(days=1)
DAY_MINUTES = 24 * 60

# Minutes after midnight. An end above DAY_MINUTES is on the next date.
Hours = tuple[int, int]


def minute_of(clock: time | datetime) -> int:
    return clock.hour * 60 + clock.minute


@cache
def clock_text(minute: int) -> str:
    return f"{minute // 60 % 24:02}:{minute % 60:02}"


@attrs.frozen
class Window:
    hours: tuple[tuple[Hours, ...], ...]  # for each weekday, from Monday


@attrs.frozen
class DayTimes:
    """One of the person's days, which has 23 or 25 hours when the clocks change."""

    zone: ZoneInfo
    start: datetime
    end: datetime
    plan_at: datetime
    open: tuple[Span, ...]  # the window

    @cached_property
    def closed(self) -> tuple[Span, ...]:
        edges = [self.start, *(edge for span in self.open for edge in span), self.end]
        return tuple(map(Span, edges[::2], edges[1::2]))

    @cached_property
    def clock(self) -> NDArray[np.intp]:
        """What the wall clock shows, in minutes after midnight, at each minute of the day."""
        length = self.minute(self.end)
        first, last = self.start.astimezone(self.zone), self.end.astimezone(self.zone)
        if first.utcoffset() == last.utcoffset():
            return _steady_clock(minute_of(first), length)
        return np.array([minute_of(self.instant(m).astimezone(self.zone)) for m in range(length)])

    @cached_property
    def hour_starts(self) -> NDArray[np.intp]:
        """The minutes of the day at which the clock shows a new hour."""
        hours = self.clock // 60
        return np.concatenate(([0], (hours[1:] != hours[:-1]).nonzero()[0] + 1))

    def first_minutes(self, minutes: NDArray[np.intp], first_hour: int) -> dict[int, int]:
        """The first of these minutes in each hour that has one, by that hour's place in the day."""
        hours = (self.clock[minutes] // 60 - first_hour) % 24
        # A day from 04:30 ends with a piece of its first hour, which is left out.
        is_whole = (hours > 0) | (minutes < 120)
        places, firsts = np.unique(hours[is_whole], return_index=True)
        return dict(zip(places.tolist(), minutes[is_whole][firsts].tolist(), strict=True))

    def minute(self, instant: datetime) -> int:
        """Whole minutes elapsed since the day began."""
        return (instant - self.start) // MINUTE

    def instant(self, minute: int) -> datetime:
        return self.start + minute * MINUTE


@lru_cache(maxsize=16)
def _steady_clock(first: int, length: int) -> NDArray[np.intp]:
    clock = np.arange(first, first + length) % DAY_MINUTES
    clock.flags.writeable = False
    return clock


class Timetable:
    def __init__(self, zone: ZoneInfo, day_start: time, window: Window, plan_at: time | None):
        self.zone = zone
        self._day_start = minute_of(day_start)
        self._hours = [self._hours_within_day(window, weekday) for weekday in range(7)]
        self._plan_at = None if plan_at is None else self._within_day(minute_of(plan_at))
        self.times = lru_cache(maxsize=8)(self._times)
        self._start_of = lru_cache(maxsize=8)(lambda day: self._instant(day, self._day_start))

    def day_of(self, instant: datetime) -> date:
        day = instant.astimezone(self.zone).date()
        while instant < self._start_of(day):
            day -= DAY
        return day

    def at(self, day: date, minute: int) -> datetime:
        """When the clock shows this minute during the person's day."""
        return self._instant(day, self._within_day(minute))

    def next_open(self, instant: datetime) -> datetime:
        """The first instant, from this one on, that is inside the window."""
        day = self.day_of(instant)
        while True:
            for start, end in self.times(day).open:
                if instant < end:
                    return max(start, instant)
            day += DAY

    def is_open(self, instant: datetime) -> bool:
        return self.next_open(instant) == instant

    def weekdays_planned_too_late(self) -> list[Weekday]:
        """Those whose window has closed by plan_at."""
        windows = zip(WEEKDAYS, self._hours, strict=True)
        return [day for day, hours in windows if hours and hours[-1][1] <= (self._plan_at or 0)]

    def _times(self, day: date) -> DayTimes:
        start, end = self._start_of(day), self._start_of(day + DAY)
        # Where a time happens twice, open at the second and close at the first.
        spans = (
            Span(self._instant(day, opens, fold=1), self._instant(day, closes))
            for opens, closes in self._hours[day.weekday()]
        )
        window = tuple(span for span in spans if span.start < span.end)
        if self._plan_at is not None:
            plan_at = self._instant(day, self._plan_at)
        else:
            plan_at = window[0].start if window else start
        return DayTimes(self.zone, start, end, plan_at, window)

    def _within_day(self, minute: int) -> int:
        return minute if minute >= self._day_start else minute + DAY_MINUTES

    def _hours_within_day(self, window: Window, weekday: int) -> list[Hours]:
        """The window cut to one day. A neighbour's hours may reach across day_start into it."""
        pieces = []
        for offset in (-1, 0, 1):
            for opens, closes in window.hours[(weekday + offset) % 7]:
                small_hours = closes <= self._day_start
                shift = (offset + small_hours) * DAY_MINUTES
                opens = max(opens + shift, self._day_start)
                closes = min(closes + shift, self._day_start + DAY_MINUTES)
                if opens < closes:
                    pieces.append((opens, closes))
        merged: list[Hours] = []
        for opens, closes in sorted(pieces):
            if merged and opens <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(closes, merged[-1][1]))
            else:
                merged.append((opens, closes))
        return merged

    def _instant(self, day: date, minute: int, fold: int = 0) -> datetime:
        """A wall time as an instant. One that the clocks skip gives the first valid instant."""
        wall = datetime.combine(day, time(), self.zone) + minute * MINUTE
        first, second = wall.astimezone(UTC), wall.replace(fold=1).astimezone(UTC)
        if first <= second:
            return second if fold else first
        while second.astimezone(self.zone) < wall:
            second += MINUTE
        return second
