"""The arena's families of people. Their constants were fixed before any coach was tuned."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Self

import attrs
import numpy as np

from scop_core import TONES, WEEKDAYS, Answer, Tone, Waking
from scop_lab.arena.standard import HOURS, WEEKDAY_PEAKS, Standard, routine
from scop_lab.arrays import Floats
from scop_lab.trained.habits import time_shares

MOST_A_DAY = 24


class Talkative(Standard):
    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__(generator)
        self.favourite = TONES.index(str(generator.choice(["firm", "neutral", "encouraging"])))
        days = np.argsort(-self.day_weights)[:2].tolist()
        self.settings = {
            "slots": [f"{WEEKDAYS[day]} {self.routine[day].argmax()}:00" for day in days]
        }

    def wake(self, day: int) -> Waking:
        self.moods, self.loads = self.luck.random((MOST_A_DAY, 2)).tolist(), list[float]()
        return super().wake(day)

    def remind(self, hour: int, tone: Tone) -> None:
        super().remind(hour, tone)
        self.loads += [self.load] if self.day >= self.muted_until else []

    def sleep(self) -> list[Answer | None]:
        answers: list[Answer | None] = []
        for load, (to_complain, to_answer) in zip(self.loads, self.moods, strict=False):
            if to_complain < 0.05 * (load / self.tolerance) ** 2:
                answers.append("too_much")
            elif to_answer < 0.4 * math.exp(-self.wear * load):
                answers.append("done" if self.has_trained else "skip")
            else:
                answers.append(None)
        super().sleep()
        return answers

    def response_to(self, tone: Tone) -> float:
        return self.response * (1 - 0.2 * abs(TONES.index(tone) - self.favourite))

    def load_of(self, tone: Tone) -> float:
        return 2 if tone == "hard" else 1


class Changing(Standard):
    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__(generator)
        self.new_peak = int(generator.choice([hour for hour in WEEKDAY_PEAKS if hour != self.peak]))
        first_ill = int(generator.integers(350))
        self.ill, self.says_so = range(first_ill, first_ill + 14), generator.random() < 0.5

    def wake(self, day: int) -> Waking:
        if day == 26 * 7:
            self.routine = routine(self.rate, self.day_weights, self.new_peak, self.weekend_peak)
        is_muted, roll = super().wake(day).is_muted, self.luck.random()
        if day in self.ill:
            self.hazards = [0.0] * 24
        return Waking(
            self.says_so and day in self.ill,
            sum(roll > edge for edge in (0.7, 0.85, 0.95)),
            is_muted,
        )


class RealRoutine(Standard):
    def __init__(self, generator: np.random.Generator, routines: Sequence[Floats]) -> None:
        super().__init__(generator)
        self.routine = routines[int(generator.integers(len(routines)))]
        self.alarm_hour = max(int(self.routine[:5].sum(axis=0).argmax()) - 1, HOURS.start)


class StandardFamily:
    """Routines, a response that wears with load, and muting. A fifth never respond."""

    person = Standard


class TalkativeFamily:
    """The standard person, with slots, replies, and a favourite tone."""

    person = Talkative


class ChangingFamily:
    """The standard person, whose hour moves, who falls ill, and whose workouts come in late."""

    person = Changing


@attrs.frozen
class RealRoutines:
    """The standard response, on the routines of real logs."""

    routines: Sequence[Floats]

    @classmethod
    def of(cls, logs: Iterable[Sequence[datetime]]) -> Self:
        """Each log is its workouts' starts. Its rate is clipped as the standard one is."""
        routines = []
        for starts in logs:
            table = time_shares(starts) * np.isin(range(24), HOURS)
            rate = (
                len({each.date() for each in starts}) * 7 / max((max(starts) - min(starts)).days, 7)
            )
            routines.append(np.clip(rate, 0.4, 6) * table / table.sum())
        return cls(routines)

    def person(self, generator: np.random.Generator, /) -> RealRoutine:
        return RealRoutine(generator, self.routines)
