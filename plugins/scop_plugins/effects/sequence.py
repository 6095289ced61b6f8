"""A confidence sequence for the running mean of an effect, with bounds for missing outcomes.

Each day gives a score ψ = W·(Y - m) + c. The weight W comes from the logged probabilities and has
mean 0 before the draw, and m and c are fixed before it. So ψ, less that day's effect, is a
martingale difference under any policy. The boundary is the normal mixture of Howard et al. (2021),
as Ham et al. (arXiv 2210.08639) use it, and its guarantee is asymptotic.
"""

import math
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

import attrs
import numpy as np

from scop_core import Floats

ALPHA = 0.05
TUNED_VARIANCE = 500  # V* at which the boundary is tightest: about a year of a trial
RHO = TUNED_VARIANCE / (2 * math.log(1 / ALPHA) + math.log(1 + 2 * math.log(1 / ALPHA)))


class Term(NamedTuple):
    day: date
    weight: float  # W
    prediction: float  # m
    outcome: bool | None  # Y
    weight_variance: float  # E[W²], before the draw
    offset: float = 0.0  # c
    doubt: float = 0.0  # a part of the effect that no outcome can tell, as a bound either way


@attrs.frozen
class Interval:
    days: int
    missing: int
    estimate: float  # with each missing outcome at its prediction
    bounds: tuple[float, float]  # of the estimate, over all that the missing outcomes could be
    ci95: tuple[float, float]

    @property
    def says_nothing(self) -> bool:
        """Its estimate can then be anything."""
        return self.ci95[0] <= -1 and self.ci95[1] >= 1

    @property
    def sign(self) -> int:
        """0 while the interval holds 0."""
        return (self.ci95[0] > 0) - (self.ci95[1] < 0)


def boundary(variance: Floats | float) -> Floats:
    """How far the sum of the scores strays from the sum of the effects, ever, 19 times in 20."""
    radius: Floats = np.sqrt((variance + RHO) * np.log((variance + RHO) / (RHO * ALPHA**2)))
    return radius


@attrs.frozen
class ConfidenceSequence:
    """Each array has an entry after each term, which are in the order of their days."""

    terms: Sequence[Term]

    @cached_property
    def _columns(self) -> Floats:
        """(5, terms + 1): running sums of ψ, its least, its most, ψ², and E[W²]/4."""
        table = np.array([term[1:] for term in self.terms], dtype=float).reshape(-1, 6)
        weight, prediction, outcome, weight_variance, offset, doubt = table.T
        is_missing = np.isnan(outcome)

        def score(if_missing: Floats | float) -> Floats:
            psi: Floats = weight * (np.where(is_missing, if_missing, outcome) - prediction) + offset
            return psi

        low, high = np.minimum(score(0), score(1)), np.maximum(score(0), score(1))
        each = [
            score(prediction),
            low - doubt,
            high + doubt,
            np.maximum(low**2, high**2),
            weight_variance / 4,
        ]
        return np.pad(np.cumsum(each, axis=1), ((0, 0), (1, 0)))

    def sums(self, start: int, stop: int) -> tuple[float, float, float, float]:
        """Of the scores, their least and their most, and V, over these terms."""
        total, low, high, *variances = (self._columns[:, stop] - self._columns[:, start]).tolist()
        return total, low, high, max(variances)

    @cached_property
    def paths(self) -> Floats:
        """(5, terms): the estimate, its two bounds, and the interval's two ends."""
        total, low, high, squares, ceiling = self._columns[:, 1:]
        # Σψ² alone is too small until a rare action has come up, so V has a floor.
        radius = boundary(np.maximum(squares, ceiling))
        means: Floats = np.array([total, low, high, low - radius, high + radius]) / np.arange(
            1, len(total) + 1
        )
        means[3:] = means[3:].clip(-1, 1)
        return means

    @property
    def interval(self) -> Interval | None:
        if not self.terms:
            return None
        estimate, low, high, *ends = self.paths[:, -1].clip(-1, 1).tolist()
        missing = sum(term.outcome is None for term in self.terms)
        return Interval(len(self.terms), missing, estimate, (low, high), (ends[0], ends[1]))


def terms_needed(half_width: float, variance_each: float, done: int, so_far: float) -> int:
    """How many more, after `done` terms whose V is `so_far`, until the boundary is that near."""
    more = 0.0
    for _ in range(50):
        more = max(float(boundary(so_far + more * variance_each)) / half_width - done, 0)
    return math.ceil(more)
