"""The people of the two publications that SCOP builds on."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

import numpy as np

from scop_core import Answer, Coach, Day, Message, Tone, Waking, Workout
from scop_lab.arena.sides import WORKOUT_MINUTES
from scop_lab.arrays import Floats
from scop_lab.model.person import LONG_AGO, Runner, run_chance
from scop_lab.model.scenarios import PAPER_HOURS, load_weather, scenario_world


@cache
def _peaks() -> Floats:
    """(days, hour of the clock)"""
    ratio = scenario_world("peaks", load_weather(None)).ratio.reshape(-1, len(PAPER_HOURS))
    return np.pad(ratio, ((0, 0), (PAPER_HOURS.start, 24 - PAPER_HOURS.stop)))


@cache
def _best_hour() -> int:
    """For one reminder a day, from Monday to Saturday."""
    usual = _peaks().reshape(-1, 7, 24)[:, :6].mean(axis=(0, 1))
    return max(
        PAPER_HOURS, key=lambda hour: usual[hour:] @ Runner().retention ** np.arange(24 - hour)
    )


class PapersPerson:
    history_weeks, responds = 0, True

    def __init__(self, generator: np.random.Generator) -> None:
        self.luck, self.first_day = generator, 7 * int(generator.integers(len(_peaks()) // 7))
        self.alarm_hour, self.settings = _best_hour(), dict[str, Any]()
        self.now, self.reminded_at, self.ran_at = 0, -LONG_AGO, -LONG_AGO

    def wake(self, day: int) -> Waking:
        self.now, self.ratio = 24 * day, _peaks()[(self.first_day + day) % len(_peaks())].tolist()
        self.rolls, self.minute = self.luck.random(24).tolist(), int(self.luck.integers(60))
        return Waking()

    def remind(self, hour: int, tone: Tone) -> None:
        self.reminded_at = self.now + hour

    def start(self, hour: int) -> int | None:
        now, runner = self.now + hour, Runner()
        if self.rolls[hour] >= runner.base_chance * self.ratio[hour]:  # most hours, and quickly
            return None
        if self.rolls[hour] >= run_chance(
            runner, now - self.reminded_at, now - self.ran_at, self.ratio[hour]
        ):
            return None
        self.ran_at = now
        return self.minute

    def sleep(self) -> list[Answer | None]:
        return []


class ArticlesPerson:
    """The classic transition is true of them, and reminders add b·R·(1 - e^(-1.4n))."""

    history_weeks, alarm_hour, responds, workout_hour = 26, 17, True, 18

    def __init__(self, generator: np.random.Generator) -> None:
        self.luck, self.model, self.settings = generator, _classic_model(), dict[str, Any]()
        self.state = self._scatter(self.model.prior_mean, self.model.prior_std)
        self.gain = generator.random()

    def wake(self, day: int) -> Waking:
        self.roll, self.has_trained = self.luck.logistic(), False
        self.dose = self.early_dose = 0
        return Waking()

    def remind(self, hour: int, tone: Tone) -> None:
        self.dose += 1
        self.early_dose += hour < self.workout_hour

    def start(self, hour: int) -> int | None:
        if hour != self.workout_hour:
            return None
        effect = self.gain * self.state[2] * self.model.strength(self.early_dose)
        self.has_trained = bool(self.roll < self.model.drive(self.state) + effect)
        return 0 if self.has_trained else None

    def sleep(self) -> list[Answer | None]:
        matrix, shift = self.model.transition(_day_with(self.has_trained, self.dose))
        self.state = self._scatter(matrix @ self.state + shift, self.model.noise_std)
        return []

    def _scatter(self, mean: Floats, std: Floats) -> Floats:
        return np.clip(self.luck.normal(mean, std), 0, 1)


@cache
def _classic_model() -> Any:
    return Coach.in_memory(
        {"timezone": "UTC", "preset": "classic"}, listeners=False
    ).setup.bricks.filter


@cache
def _day_with(has_trained: bool, reminders: int) -> Day:
    """They never reply, so with no workout each reminder is ignored."""
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC)
    sent = Message(0, noon.date(), "reminder", "sent", noon, "neutral", attempts=1, answerable=True)
    workouts = (Workout(noon, WORKOUT_MINUTES),) * has_trained
    return Day(noon.date(), known=True, workouts=workouts, messages=(sent,) * reminders)


class PapersFamily:
    """Wang et al.'s runner, on peaks, with no history. More always helps, and nothing wears."""

    person = PapersPerson


class ArticlesFamily:
    """The person whom the classic preset assumes, who trains at 18:00."""

    person = ArticlesPerson
