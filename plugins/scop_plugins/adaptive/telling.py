"""What the routine has learnt, in plain words."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from scop_core import WEEKDAYS, count, listed
from scop_plugins.adaptive.hours import CONDITIONS
from scop_plugins.adaptive.hypotheses import STRENGTHS, WEARS
from scop_plugins.adaptive.routine import Experience, Routine

FEWEST_WORKOUTS = 8
FEWEST_REMINDED_DAYS = 20
FAVOURITE_DAY = 0.6  # of the best day's chance
CLEAR_PEAK = 0.4  # of a day's workouts, within an hour of the peak
SURE = 0.8
GROUPS = {WEEKDAYS: "all days alike,", WEEKDAYS[:5]: "weekdays", WEEKDAYS[5:]: "weekends"}


def sentences(routine: Routine, state: Experience) -> Iterator[str]:
    if state.timed_workouts < FEWEST_WORKOUTS:
        yield (
            f"It does not know your hours yet. That takes {FEWEST_WORKOUTS} workouts with a time "
            f"of day, and it has {state.timed_workouts}."
        )
    else:
        yield _hours(routine, state)
        for name, factor, due in zip(CONDITIONS, routine.factors(state), state.due, strict=True):
            if due >= FEWEST_WORKOUTS and not 0.7 < factor < 1.4:
                when = f"on the day {name}" if name == CONDITIONS[0] else name
                yield f"You train {'less' if factor < 1 else 'more'} often {when}."
    yield from _response(state)


def _hours(routine: Routine, state: Experience) -> str:
    rates = np.tensordot(state.weights, state.rates, 1)
    # The day's first workout, which comes sooner than the rate's own peak
    starts = np.exp(rates - rates.cumsum(axis=1)) * -np.expm1(-rates)
    chances, days_by_peak = starts.sum(axis=1), defaultdict(list)
    for weekday in np.flatnonzero(chances >= FAVOURITE_DAY * chances.max()).tolist():
        peak = int(starts[weekday].argmax())
        is_clear = (
            starts[weekday, max(peak - 1, 0) : peak + 2].sum() >= CLEAR_PEAK * chances[weekday]
        )
        days_by_peak[peak if is_clear else None].append(WEEKDAYS[weekday])
    parts = []
    for place, days in days_by_peak.items():
        names = GROUPS.get(tuple(days)) or listed([f"{day.title()}s" for day in days])
        parts.append(
            f"on {names} "
            f"{'at no set hour' if place is None else 'around ' + _clock(routine, state, place)}"
        )
    return f"You mostly train {', and '.join(parts)}."


def _clock(routine: Routine, state: Experience, place: int) -> str:
    """The mean start in that hour, to the half hour."""
    starts, minutes = state.minutes[:, place]
    past = routine.lead_minutes + (minutes / starts if starts else 30)
    hour, minute = divmod(60 * routine.hours.clock_hour(place) + 30 * round(past / 30), 60)
    return f"{hour % 24:02}:{minute:02}"


def _response(state: Experience) -> Iterator[str]:
    reminded, weights = state.reminded_days, state.weights
    if reminded < FEWEST_REMINDED_DAYS:
        yield (
            f"After {count(reminded, 'reminded day')}, it cannot tell yet "
            "whether reminders move you."
        )
    elif weights @ (STRENGTHS < 1) >= SURE:
        yield "By its model, reminders move you little, so it sends fewer."
    elif weights @ (STRENGTHS > 1) >= SURE:
        yield "By its model, reminders do move you."
        if weights @ (WEARS.max() == WEARS) >= 0.9:
            yield "They seem to work less well when many have come lately."
    else:
        yield f"After {reminded} reminded days, it is still unsure how much reminders move you."
