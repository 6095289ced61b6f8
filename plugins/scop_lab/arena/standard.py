"""The standard family: people with routines, whom reminders nudge and tire, until they mute.

Every number is an assumption. In each hour, until the day's one workout, it starts with the chance
1 - exp(-hazard), where hazard = routine · rest · (0.7 + habit) · (1 + s · exp(-w · load) · memory).
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from scop_core import Answer, Tone, Waking
from scop_lab.arrays import Floats

HOURS = range(6, 22)
WEEKDAY_PEAKS, PEAK_CHANCES, WEEKEND_PEAKS = (7, 12, 18, 20), (0.3, 0.12, 0.38, 0.2), (9, 11, 16)
MUTED_DAYS = 60


def routine(rate: float, day_weights: Floats, weekday_peak: int, weekend_peak: int) -> Floats:
    """(weekday, hour of the clock), summing to the rate."""
    peaks = np.array([weekday_peak] * 5 + [weekend_peak] * 2)[:, None]
    bells = (np.exp(-0.5 * ((np.arange(24) - peaks) / 1.3) ** 2) + 0.06) * np.isin(range(24), HOURS)
    shares: Floats = (
        bells / bells.sum(axis=1, keepdims=True) * (day_weights / day_weights.sum())[:, None]
    )
    return rate * shares


class Standard:
    history_weeks = 26

    def __init__(self, generator: np.random.Generator) -> None:
        self.luck = generator
        self.rate = float(np.clip(generator.lognormal(math.log(2), 0.6), 0.4, 6))
        self.day_weights = generator.gamma(3, size=7)
        self.peak = int(generator.choice(WEEKDAY_PEAKS, p=PEAK_CHANCES))
        self.weekend_peak = int(generator.choice(WEEKEND_PEAKS))
        self.response = float(generator.gamma(3, 0.5)) * (generator.random() >= 0.2)  # s
        self.wear = generator.uniform(0.02, 0.16)  # w
        self.tolerance = generator.lognormal(math.log(14), 0.45)
        self.routine = routine(self.rate, self.day_weights, self.peak, self.weekend_peak)
        self.alarm_hour, self.responds = self.peak - 1, self.response > 0
        self.settings: Mapping[str, Any] = {}
        self.habit, self.load, self.nudge = 0.3, 0.0, 0.0
        self.day, self.has_trained, self.muted_until = 0, False, -math.inf

    def wake(self, day: int) -> Waking:
        rest = 0.55 if self.has_trained else 1
        self.day, self.has_trained, self.nudge = day, False, 0.0
        self.hazards = (self.routine[day % 7] * rest * (0.7 + self.habit)).tolist()
        self.rolls = self.luck.exponential(size=24).tolist()
        self.minute = int(self.luck.integers(60))
        if (
            self.luck.random() < 0.02 * (self.load / self.tolerance) ** 3
            and day >= self.muted_until
        ):
            self.muted_until = day + MUTED_DAYS
        return Waking(is_muted=day < self.muted_until)

    def remind(self, hour: int, tone: Tone) -> None:
        if self.day >= self.muted_until:
            self.load += self.load_of(tone)
            self.nudge = self.response_to(tone)  # s · memory

    def start(self, hour: int) -> int | None:
        hazard = self.hazards[hour] * (1 + self.nudge * math.exp(-self.wear * self.load))
        self.nudge *= 0.7
        if self.has_trained or self.rolls[hour] >= hazard:
            return None
        self.has_trained = True
        return self.minute

    def sleep(self) -> list[Answer | None]:
        self.habit += 0.02 * (self.has_trained - self.habit)
        self.load *= 6 / 7
        return []

    def response_to(self, tone: Tone) -> float:
        return self.response

    def load_of(self, tone: Tone) -> float:
        return 1
