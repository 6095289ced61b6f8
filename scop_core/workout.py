"""A workout, as one source records it or as the coach merges it from several."""

from datetime import MAXYEAR, date, datetime, time, timedelta, tzinfo
from typing import Literal

import attrs

from scop_core.errors import ScopError
from scop_core.records import as_utc
from scop_core.sports import classify

MAX_MINUTES = 72 * 60
MAX_SPORT_LENGTH = 100
FIRST_YEAR = 1970
CLOCK_TOLERANCE = timedelta(minutes=5)  # a watch and a server never quite agree
HALF_DAY = timedelta(hours=12)
MAX_UTC_OFFSET = timedelta(hours=14)  # no place has more
LAST_UNTIMED = time(12, 0, 10)  # workouts with no time stand at noon, a second apart
MAX_BREAK_MINUTES = 6 * 60  # beyond this, the elapsed time is a clock's fault or a forgotten watch

# How well the start is known: exactly, on a wall clock whose zone is assumed, or only roughly.
Precision = Literal["instant", "wall", "rough"]

BY_HAND = ("manual", "correction")
TYPED = "spreadsheet"  # the source whose rows people edit


def _heart_rate(value: float | None) -> float | None:
    """Devices write 0 or 255 for none."""
    return float(value) if value and 25 <= value < 250 else None


@attrs.frozen
class Workout:
    start: datetime
    minutes: float = attrs.field(converter=float)  # timer time, where the source has it
    sport: str = "other"  # any word, which becomes one of SPORTS
    load: float | None = attrs.field(  # training load, where an easy hour is about 60
        default=None, converter=attrs.converters.optional(float)
    )
    source: str = "manual"  # or "correction", "reply", a file format, or a tracker
    source_id: str | None = attrs.field(default=None, converter=attrs.converters.optional(str))
    heart_rate: float | None = attrs.field(default=None, converter=_heart_rate)  # the average
    elapsed_minutes: float | None = None  # breaks included
    precision: Precision = "instant"
    activity: str = ""  # the source's own word for the sport

    # Set by the store
    id: int | None = None
    day: date | None = None
    sources: tuple[str, ...] = ()  # each record that was merged, as "source:id"
    load_is_estimated: bool = False
    duplicate_of: int | None = None  # it is listed, as its service lists it, but does not count

    def __attrs_post_init__(self) -> None:
        if isinstance(self.start, datetime) and not FIRST_YEAR <= self.start.year < MAXYEAR:
            raise ScopError(f"A workout cannot start in the year {self.start.year}.")
        as_utc(self.start)
        if not 0 < self.minutes <= MAX_MINUTES:
            raise ScopError(
                f"A workout cannot last {self.minutes:g} minutes: "
                f"the length must be above 0 and at most {MAX_MINUTES} (72 hours)."
            )
        if self.load is not None and not 0 <= self.load < float("inf"):
            raise ScopError(f"A workout cannot have a load of {self.load:g}.")
        if len(self.sport) > MAX_SPORT_LENGTH:
            raise ScopError(f"A sport's name has at most {MAX_SPORT_LENGTH} characters.")
        sport, activity = classify(self.sport)
        object.__setattr__(self, "sport", sport)
        object.__setattr__(self, "activity", self.activity or activity)

    @property
    def end(self) -> datetime:
        breaks = (self.elapsed_minutes or 0) - self.minutes
        span = self.minutes + (breaks if 0 < breaks <= MAX_BREAK_MINUTES else 0)
        return as_utc(self.start) + timedelta(minutes=span)

    @property
    def has_time_of_day(self) -> bool:
        """Done, and a date with no time, say nothing of the hour."""
        is_a_bare_date = self.precision == "rough" and time(12) <= self.start.time() < LAST_UNTIMED
        return self.source != "reply" and not is_a_bare_date

    def is_after(self, now: datetime) -> bool:
        """A date with no time is put at noon, but may be told that morning."""
        return self.start > now + (HALF_DAY if self.precision == "rough" else CLOCK_TOLERANCE)

    def refuse_if_after(self, now: datetime, zone: tzinfo) -> None:
        if self.is_after(now):
            local = f"{self.start.astimezone(zone):%Y-%m-%d at %H:%M}"
            raise ScopError(f"A workout cannot start in the future, on {local}. Check its day.")
