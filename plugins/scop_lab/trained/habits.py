"""When one person trains, as the ratio that the simulated runner goes by.

The paper's fit has one Gaussian over the hour, which puts someone who trains at 7:00 and at 19:00
at lunchtime. So the time comes from a table, and only the weather's part from that fit.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

import attrs
import numpy as np

from scop_lab.arrays import Floats
from scop_lab.model.context import Calendar, Contexts
from scop_lab.model.fit import MAX_RATIO, ContextFit, fit_context
from scop_lab.model.history import fit_history, require_enough
from scop_lab.model.scenarios import DEFAULT_TIMES, PAPER_HOURS, default_ratio
from scop_lab.weather.hourly import Weather

PRIOR_WORKOUTS = 10  # what each coarser guess is worth
HALF_LIFE = timedelta(days=365)
SPILL = 0.15  # of a workout, into the hour on each side
WEEKLY_TOTAL = 7 * len(PAPER_HOURS)  # so that a week offers as much as the paper's
WEATHER_BOUNDS = (0.1, 3.0)


@attrs.frozen(eq=False)
class Habits:
    times: Floats  # (weekday, hour)
    fit: ContextFit
    usual: Floats  # (weekday, hour): the fit's mean over all weather

    def ratio(self, contexts: Contexts) -> Floats:
        when = (contexts.weekday, contexts.hour)
        weather = self.fit.ratio(contexts) / self.usual[when]
        return _saturated(self.times[when] * weather.clip(*WEATHER_BOUNDS))

    def usual_week(self, calendar: Calendar) -> Floats:
        """By step."""
        hours = 24 * calendar.step_weekdays + calendar.step_hours
        return _saturated(self.times.take(hours, mode="wrap"))


def fit_habits(
    starts: Sequence[datetime], calendar: Calendar, weather: Weather, *, is_theirs: bool
) -> tuple[Habits, int]:
    """With how many workouts were joined to the weather: none, unless it `is_theirs`."""
    require_enough(starts)
    contexts, _ = calendar.contexts(weather)
    if is_theirs:
        fit, joined = fit_history(starts, weather, calendar)
    else:
        fit = fit_context(contexts, np.zeros(contexts.hour.shape), default_ratio(contexts))
        joined = 0
    usual = np.zeros((7, 24))
    usual[contexts.weekday[0], contexts.hour[0]] = fit.ratio(contexts).mean(axis=0)
    return Habits(WEEKLY_TOTAL * time_shares(starts), fit, usual.clip(1e-300)), joined


def time_shares(starts: Sequence[datetime]) -> Floats:
    """(weekday, hour), summing to 1. A day's hours are shrunk to those of weekdays or weekends,
    those to the whole week's, and those to the default. Old workouts fade."""
    counts, latest = np.zeros((7, 24)), max(starts)
    for start in starts:
        counts[start.weekday(), start.hour] += 0.5 ** ((latest - start) / HALF_LIFE)
    spread = (1 - 2 * SPILL) * counts + SPILL * (np.roll(counts, 1) + np.roll(counts, -1))
    week, hours = _shrunk(spread.sum(axis=0), DEFAULT_TIMES.sum(axis=0)), np.zeros((7, 24))
    for days in (slice(0, 5), slice(5, 7)):
        hours[days] = _shrunk(spread[days], _shrunk(spread[days].sum(axis=0), week))
    return hours * _shrunk(spread.sum(axis=1), DEFAULT_TIMES.sum(axis=1))[:, None]


def _saturated(rate: Floats) -> Floats:
    """From a rate to a chance, or a strong habit would make a run certain, whatever else held."""
    return -MAX_RATIO * np.expm1(-rate / MAX_RATIO)


def _shrunk(counts: Floats, prior: Floats) -> Floats:
    total: Floats = counts + PRIOR_WORKOUTS * prior / prior.sum()
    shares: Floats = total / total.sum(axis=-1, keepdims=True)
    return shares
