"""The bootstrap particle filter that tracks the article's model."""

from functools import cached_property

import attrs
import numpy as np
from numpy.typing import NDArray

from scop_core import Belief, Day, Dice, Floats
from scop_plugins.constants import chosen, published
from scop_plugins.maths import normal_noise
from scop_plugins.model import BETA, BETA_NAMES, RECEPTIVITY, STATE, Model

FORECAST_DOSES = 7  # the effect has saturated by the last of them


@attrs.frozen(eq=False)
class Cloud:
    values: Floats  # (9, particles)
    weights: Floats  # (particles,)


@attrs.frozen(kw_only=True)
class ParticleFilter(Model):
    """The article's six-dimensional belief, with the effect β learnt beside it."""

    particles: int = published(1000, 10, 100_000)
    resample_below: float = chosen(0.5, 0, 1)

    def start(self, dice: Dice) -> Cloud:
        return Cloud(self._scatter(self.prior_mean[:, None], self.prior_std, dice), self._equal)

    def update(self, state: Cloud, day: Day, dice: Dice) -> Cloud:
        """Correct the morning's cloud with what the day showed, then predict the next morning."""
        values, weights = state.values, state.weights
        likelihood = self.likelihood(values, day)
        if likelihood is not None:
            weights = weights * likelihood
            weights /= weights.sum()
            if 1 / (weights @ weights) < self.resample_below * self.particles:
                values, weights = values.take(_systematic(weights, dice), axis=1), self._equal
        matrix, shift = self.transition(day)
        expected = matrix @ values
        expected += shift[:, None]
        return Cloud(self._scatter(expected, self.noise_std, dice), weights)

    def belief(self, state: Cloud) -> Belief:
        """Its log-odds are α₀ + M + H - F + R·βᵀφ(n), at midday and in a neutral tone."""
        values = state.values
        log_odds = self._strengths * (values[RECEPTIVITY] * values[BETA.start])
        log_odds += self.drive(values)
        beta = dict(zip(BETA_NAMES, values[BETA], strict=True))
        return Belief(values[STATE], state.weights, log_odds, beta)

    def _scatter(self, mean: Floats, std: Floats, dice: Dice) -> Floats:
        values = normal_noise(dice.generator, len(std), self.particles)
        values *= std[:, None]
        values += mean
        values[STATE].clip(0, 1, out=values[STATE])
        return values

    @cached_property
    def _equal(self) -> Floats:
        return np.full(self.particles, 1 / self.particles, dtype=np.float32)

    @cached_property
    def _strengths(self) -> Floats:
        return np.array([[self.strength(dose)] for dose in range(FORECAST_DOSES)], dtype=np.float32)


def _systematic(weights: Floats, dice: Dice) -> NDArray[np.intp]:
    """Evenly spaced picks along the running sum of the weights, from one random offset."""
    running = weights.cumsum(dtype=float)
    picks = (np.arange(len(weights)) + dice.uniform()) * (running[-1] / len(weights))
    indices: NDArray[np.intp] = running[:-1].searchsorted(picks, side="right")
    return indices
