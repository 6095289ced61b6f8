"""From each person's year to an entrant's figures, with their intervals."""

import math
from typing import NamedTuple

import attrs
import numpy as np
from scipy.special import betaincinv

from scop_lab.arena.contest import Years
from scop_lab.arena.year import Year
from scop_lab.arrays import Floats
from scop_lab.intervals import interval

BASELINE, RIVAL, DEFAULT = "none", "well_set_alarm", "adaptive"
RESAMPLES = 1000


class Figure(NamedTuple):
    mean: float
    ci95: tuple[float, float] | None


@attrs.frozen
class Standing:
    """Counts are for a week. Each difference is taken within a person."""

    added_workouts: Figure
    reminders: Figure
    muted: Figure  # the share of people who ever did
    worst_tenth: Figure  # the workouts added for the tenth of people for whom it added least
    over_alarm: Figure  # added workouts, less the well-set alarm's
    unresponsive_reminders: Figure | None  # in the second half, for those who do not respond
    over_adaptive: Figure  # workouts, less the default coach's
    reminders_over_adaptive: Figure
    differs: Figure  # the share of people whose counts are not just the default coach's


def standings(years: Years) -> dict[str, Standing]:
    columns = {name: dict(zip(Year._fields, rows.T, strict=True)) for name, rows in years.items()}

    def standing(own: dict[str, Floats]) -> Standing:
        added = own["workouts"] - columns[BASELINE]["workouts"]
        unresponsive = own["late_reminders"][own["responds"] == 0]
        gaps = [own[count] - columns[DEFAULT][count] for count in ("workouts", "reminders")]
        return Standing(
            _mean(added),
            _mean(own["reminders"]),
            _share(own["muted"]),
            _worst_tenth(added),
            _mean(own["workouts"] - columns[RIVAL]["workouts"]),
            _mean(unresponsive) if len(unresponsive) else None,
            _mean(gaps[0]),
            _mean(gaps[1]),
            _share(np.any(gaps, axis=0)),
        )

    return {name: standing(own) for name, own in columns.items()}


def baseline(years: Years) -> float:
    """Workouts a week with no reminders."""
    return float(years[BASELINE][:, Year._fields.index("workouts")].mean())


def _mean(samples: Floats) -> Figure:
    return Figure(float(samples.mean()), interval(samples))


def _share(flags: Floats) -> Figure:
    """With the exact interval of Clopper and Pearson, which holds near 0 too."""
    some, others = flags.sum(), len(flags) - flags.sum()
    low, high = betaincinv((some, some + 1), (others + 1, others), (0.025, 0.975)).tolist()
    return Figure(float(flags.mean()), (low if some else 0, high if others else 1))


def _worst_tenth(added: Floats) -> Figure:
    """With a percentile bootstrap, since who is in it is itself uncertain."""
    tenth, generator = math.ceil(len(added) / 10), np.random.default_rng(0)
    again = [np.sort(generator.choice(added, len(added)))[:tenth].mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(again, (0.025, 0.975)).tolist()
    return Figure(float(np.sort(added)[:tenth].mean()), (low, high) if tenth > 2 else None)
