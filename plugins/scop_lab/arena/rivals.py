"""Rivals that need no filter. Each sends neutral reminders, under the arena's shield."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, Protocol

import numpy as np

from scop_core import Simulated
from scop_lab.arrays import Floats


class Rival(Protocol):
    def hours(self, is_open: bool) -> tuple[int, ...]:
        """Today's. They are not sent unless the day `is_open`."""

    def learn(self, trained: bool) -> None:
        """From today, as far as it is known."""


class Alarm:
    def __init__(self, *hours: int) -> None:
        self._hours = hours

    def hours(self, is_open: bool) -> tuple[int, ...]:
        return self._hours

    def learn(self, trained: bool) -> None:
        pass


class HeartSteps:
    """The Thompson sampler of HeartSteps V2 (Liao et al. 2020), for one decision a day.

    Its deployed priors are rescaled from log steps to a yes or no. The reward is
    gᵀα + π·fᵀα₂ + (A - π)·fᵀβ, with f = (1, dosage) and g = (f, trained yesterday).
    """

    NOISE, DECAY, DISCOUNT, OPEN_SHARE = 0.45, 0.77, 0.59, 6 / 7
    SCALE = NOISE / 2.51
    DOSAGES = np.linspace(0, 1, 21)  # as shares of the most that can build up
    PRIOR_COST = SCALE * np.interp(20 * DOSAGES, (0, 5, 10, 19), (0.24, 0.22, 0.17, 0.16))

    def __init__(self, hour: int, generator: np.random.Generator) -> None:
        self._hour, self._luck = hour, generator
        means = np.array([0.3, 0, 0, *[0.47 * self.SCALE, 0] * 2])
        variances = self.SCALE**2 * np.array([14.24, 19.0, 3.24, *[4.93, 24.56] * 2])
        self._precision, self._evidence = np.diag(1 / variances), means / variances
        self._values, self._row = np.zeros(len(self.DOSAGES)), np.zeros(7)
        self._dosage, self._has_trained, self._days = 0.0, False, 0

    def hours(self, is_open: bool) -> tuple[int, ...]:
        chance = 0.25 if self._days < 7 else self._chance()
        sends, own = self._luck.random() < chance and is_open, np.array([1, self._dosage])
        self._row = is_open * np.array(
            [*own, self._has_trained, *chance * own, *(sends - chance) * own]
        )
        self._dosage = self._after(self._dosage, sends)
        return (self._hour,) * sends

    def learn(self, trained: bool) -> None:
        self._precision += np.outer(self._row, self._row) / self.NOISE**2
        self._evidence += self._row * trained / self.NOISE**2
        self._has_trained, self._days = trained, self._days + 1

    def _chance(self) -> float:
        covariance = np.linalg.inv(self._precision)
        means, own = covariance @ self._evidence, np.array([1, self._dosage])
        cost = np.interp(self._dosage, self.DOSAGES, self._delayed_costs(means))
        spread = math.sqrt(own @ covariance[5:, 5:] @ own)
        helps = NormalDist().cdf(float(own @ means[5:] - cost) / spread)
        return min(0.8, 0.2 + 1.6 * max(helps - 0.5, 0))

    def _delayed_costs(self, means: Floats) -> Floats:
        """One more sweep of value iteration each night, which is enough at this discount."""
        dosages = self.DOSAGES
        waits, sends = (np.interp(self._after(dosages, a), dosages, self._values) for a in (0, 1))
        gains = means[5] + means[6] * dosages + self.DISCOUNT * (sends - waits)
        self._values = (
            means[1] * dosages + self.DISCOUNT * waits + self.OPEN_SHARE * np.maximum(gains, 0)
        )
        costs: Floats = 0.25 * self.DISCOUNT * (waits - sends) + 0.75 * self.PRIOR_COST
        return costs

    def _after(self, dosage: Any, sends: int) -> Any:
        return self.DECAY * dosage + (1 - self.DECAY) * sends


RIVALS: dict[str, Callable[[Simulated, np.random.Generator], Rival]] = {
    "none": lambda person, _: Alarm(),
    "fixed": lambda person, _: Alarm(12, 16),
    "alarm_18": lambda person, _: Alarm(18),
    "well_set_alarm": lambda person, _: Alarm(person.alarm_hour),
    "heartsteps": lambda person, generator: HeartSteps(person.alarm_hour, generator),
}
