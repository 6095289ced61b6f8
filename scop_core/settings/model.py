"""The person's own settings: the top-level keys of settings.toml."""

from collections.abc import Callable, Sequence
from datetime import date, time
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

import attrs

from scop_core.errors import ScopError
from scop_core.records import Span, Tone
from scop_core.settings.options import option
from scop_core.settings.secrets import Secret
from scop_core.settings.values import DEFAULT_HOURS, WeeklySlot, parse_window
from scop_core.sources import Reader
from scop_core.sports import MULTISPORT, SPORTS, Sport
from scop_core.timetable import MINUTE, Timetable, Weekday, Window
from scop_core.workout import Workout

DEFAULT_WINDOW = parse_window(DEFAULT_HOURS)


def _lower(text: str) -> str:
    return text.strip().lower()


@attrs.frozen(kw_only=True)
class Settings:
    timezone: ZoneInfo
    preset: str = "adaptive"
    seed: int = option(0, 0, 2**63 - 1)
    language: str = attrs.field(default="en", converter=_lower)
    day_start: time = time(4)
    window: Window = DEFAULT_WINDOW
    plan_at: time | None = None
    rest_days: tuple[Weekday, ...] = ("sunday",)
    week_start: Weekday = "monday"
    slots: tuple[WeeklySlot, ...] = ()
    max_per_day: int = option(6, 0, 24)
    max_per_week: int = option(14, 0, 168)
    weekly_goal: int | None = option(None, 1, 50)
    tone_ceiling: Tone = "hard"
    min_minutes: int = option(10, 0, 600)
    sports: tuple[Sport, ...] = tuple(sport for sport in SPORTS if sport != "still")
    resting_heart_rate: int = option(60, 25, 110)
    max_heart_rate: int = option(190, 120, 240)
    refresh_seconds: float = option(20.0, 0.01, 300)
    spacing_minutes: int = option(30, 1, 720)
    late_minutes: int = option(30, 1, 240)
    later_minutes: int = option(60, 1, 720)
    injury_days: int = option(7, 1, 365)
    trial: bool = False
    heartbeat_url: Secret | None = None

    def __attrs_post_init__(self) -> None:
        for weekday in self.timetable.weekdays_planned_too_late():
            raise ScopError(
                f"plan_at: It is after the window closes on {weekday}. Make it earlier."
            )
        if not any(self.window.hours):
            raise ScopError("window: It is off every day. To stop the coach, use `scop pause`.")

    @cached_property
    def timetable(self) -> Timetable:
        return Timetable(self.timezone, self.day_start, self.window, self.plan_at)

    def counts(self, workout: Workout) -> bool:
        return self.why_not_counted(workout) is None

    def why_not_counted(self, workout: Workout) -> str | None:
        if workout.duplicate_of:
            return f"it repeats {workout.duplicate_of}"
        if workout.minutes < self.min_minutes and workout.source != "reply":
            return f"it is under your min_minutes of {self.min_minutes}"
        # Of a sport that nobody named, or of several, it is kinder to assume one that counts.
        if workout.sport not in self.sports and workout.activity not in ("other", MULTISPORT):
            return f"{workout.sport} is not among your sports"
        return None

    def slots_on(self, day: date) -> tuple[Span, ...]:
        slots = [slot for slot in self.slots if slot.weekday == day.weekday()]
        starts = ((self.timetable.at(day, slot.start), slot.minutes) for slot in slots)
        return tuple(sorted(Span(start, start + length * MINUTE) for start, length in starts))


@attrs.frozen
class Person:
    """Whom a brick works for. A brick that has a field called `person` is given this."""

    name: str
    folder: Path | None  # None for a coach in memory
    settings: Settings
    readers: Callable[[], Sequence[Reader]] = tuple  # every installed one, loaded on demand

    def resolve(self, path: Path) -> Path:
        """A relative path in the settings starts from the person's folder."""
        return (self.folder or Path()) / path
