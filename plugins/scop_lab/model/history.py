"""Real workouts, counted into the hours of a calendar."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np

from scop_core import Coach, ScopError, count
from scop_lab.arrays import Floats, Ints
from scop_lab.model.context import Calendar
from scop_lab.model.fit import ContextFit, fit_context
from scop_lab.model.scenarios import default_ratio
from scop_lab.weather.hourly import Weather, hour_of, hour_text

FEWEST_WORKOUTS = 10
FEWEST_WEEKS = 4


def timed_starts(coach: Coach) -> list[datetime]:
    """Oldest first."""
    return [w.start for w in coach.workouts() if coach.settings.counts(w) and w.has_time_of_day]


def require_enough(starts: Sequence[datetime]) -> None:
    if len(starts) < FEWEST_WORKOUTS:
        raise ScopError(
            f"A fit needs {FEWEST_WORKOUTS} workouts with a time of day, and has {len(starts)}. "
            "Add your history with `scop import`."
        )


def fit_history(
    starts: Sequence[datetime], weather: Weather, calendar: Calendar
) -> tuple[ContextFit, int]:
    """Against the weather from the first workout's week to the last's. With how many were used."""
    require_enough(starts)
    if (
        covered := sum(weather.first <= hour_of(each) < weather.end for each in starts)
    ) < FEWEST_WORKOUTS:
        raise ScopError(
            f"{weather.source} runs from {hour_text(weather.first)} to {hour_text(weather.end)}, "
            f"which holds only {count(covered, 'workout')}. A fit needs {FEWEST_WORKOUTS}: "
            f"download the weather from {min(starts):%Y-%m-%d} to {max(starts):%Y-%m-%d}."
        )
    contexts, stamps = calendar.contexts(weather)
    runs = _counts(starts, stamps)
    if (joined := int(runs.sum())) < FEWEST_WORKOUTS:
        hours = f"{calendar.hours[0]:02}:00 to {calendar.hours[-1] % 24:02}:59"
        raise ScopError(
            f"A fit needs {FEWEST_WORKOUTS} workouts that start from {hours} ({calendar.zone}), in "
            f"the weather's whole weeks. There are {joined}."
        )
    active = np.flatnonzero(runs.any(axis=1))
    weeks = slice(max(min(active[0], active[-1] + 1 - FEWEST_WEEKS), 0), active[-1] + 1)
    lived = contexts.pick(weeks)
    return fit_context(lived, runs[weeks], default_ratio(lived)), joined


def _counts(starts: Iterable[datetime], stamps: Ints) -> Floats:
    """By hour in UTC. One that the clocks skip shares its stamp with the next, and counts once."""
    hours, flat = np.array(list(map(hour_of, starts))), stamps.ravel()
    places = flat.searchsorted(hours).clip(max=len(flat) - 1)
    counts = np.bincount(places[flat[places] == hours], minlength=len(flat))
    return counts.reshape(stamps.shape).astype(float)
