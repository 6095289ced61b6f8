"""From the workouts seen in each hour of the week to its rate, for each hypothesis."""

import numpy as np

from scop_core import Floats
from scop_plugins.adaptive.hours import blur
from scop_plugins.adaptive.hypotheses import STRENGTHS, STYLES, by_style

# For someone of whom nothing is known: the workouts in each hour from midnight, and in a day
USUAL_HOURS = np.array(
    [1, 1, 1, 1, 2, 8, 40, 60, 50, 55, 50, 45, 60, 40, 35, 40, 65, 90, 110, 85, 50, 20, 5, 2]
)
USUAL_RATE = 0.3
REMINDED_SHARE = 0.2  # of a routine, that reminders reach

_HALF_LIVES, _SPILLS, _TOTALS, _SHAPES = (by_style(*values) for values in zip(*STYLES, strict=True))
RETENTION = 0.5 ** (1 / _HALF_LIVES)
_BLURS = blur(_SPILLS)
_IS_WEEKEND = np.arange(7) >= 5
# The whole week, the days of each one's kind, and each weekday: which days count, and how many
# workouts the level before is worth, as a guess at the total and at the hours.
_LEVELS = (
    (np.ones((1, 7), np.float32), 3.5, 3.6),
    (np.equal.outer(_IS_WEEKEND, _IS_WEEKEND).astype(np.float32), 3.5, 2.4),
    (np.eye(7, dtype=np.float32), _TOTALS, _SHAPES),
)


def first_guess(midnight: int) -> Floats:
    """Each hypothesis expects as many workouts of someone who is reminded."""
    rates = USUAL_RATE / (1 + REMINDED_SHARE * STRENGTHS) / USUAL_HOURS.sum()
    guess: Floats = (rates[:, None, None] * np.roll(USUAL_HOURS, midnight)).astype(np.float32)
    return guess


def weekly_rates(workouts: Floats, exposure: Floats, guess: Floats) -> Floats:
    """(hypotheses, 7, HOURS). Each level is shrunk to the one before, in total and then by hour."""
    rates, near_workouts, near_exposure = guess, workouts @ _BLURS, exposure @ _BLURS
    for days, total_worth, hours_worth in _LEVELS:
        seen, lived = days @ near_workouts, days @ near_exposure
        due = (lived * rates).sum(axis=2, keepdims=True)
        rates = rates * ((seen.sum(axis=2, keepdims=True) + total_worth) / (due + total_worth))
        worth = hours_worth / rates.sum(axis=2, keepdims=True)  # in days
        rates = (seen + worth * rates) / (lived + worth)
    return rates
