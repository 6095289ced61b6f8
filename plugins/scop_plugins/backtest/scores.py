"""Forecasts each day of a log from the days before it, and scores that."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import attrs
import numpy as np

from scop_core import Coach, Day, Floats, Setup, forecasts

FORECASTERS = ("coach", "moving_average")
AVERAGE_START, AVERAGE_STEP, AVERAGE_BOUNDS = 0.35, 0.05, (0.02, 0.98)
SUREST = 1e-6  # or one certain mistake would cost infinitely much
BINS = 10


@attrs.frozen(eq=False)
class Record:
    """One log's days whose outcome is known."""

    name: str
    outcomes: Floats
    chances: dict[str, Floats]  # by forecaster

    def losses(self, forecaster: str) -> Floats:
        chances = self.chances[forecaster].clip(SUREST, 1 - SUREST)
        losses: Floats = -np.log(np.where(self.outcomes, chances, 1 - chances))
        return losses

    def log_loss(self, forecaster: str) -> float:
        return float(self.losses(forecaster).mean())


class Bin(NamedTuple):
    days: int
    forecast: float
    observed: float


@attrs.frozen
class Backtest:
    risk: str  # the brick's name
    records: Sequence[Record]

    @property
    def days(self) -> int:
        return sum(len(each.outcomes) for each in self.records)

    def log_loss(self, forecaster: str) -> float:
        """Each log weighs the same."""
        return float(np.mean([each.log_loss(forecaster) for each in self.records]))

    def calibration(self, forecaster: str) -> list[Bin]:
        """All days together, by tenths of the forecast."""
        chances = np.concatenate([each.chances[forecaster] for each in self.records])
        outcomes = np.concatenate([each.outcomes for each in self.records])
        places = np.minimum(chances * BINS, BINS - 1).astype(int)
        members = (places == place for place in np.unique(places))
        return [
            Bin(int(m.sum()), float(chances[m].mean()), float(outcomes[m].mean())) for m in members
        ]


def logged_days(coach: Coach) -> list[Day]:
    """From the first workout that counts to the last."""
    dates = [each.day for each in coach.workouts() if each.day and coach.settings.counts(each)]
    return coach.days(min(dates), max(dates)) if dates else []


def lived_days(coach: Coach, now: datetime) -> list[Day]:
    return coach.days(coach.first_day(now), coach.day_of(now) - timedelta(days=1))


def replay(name: str, setup: Setup, days: Sequence[Day]) -> Record:
    """On a day that was coached, the forecast is that for the dose which was drawn."""
    rows, average = [], AVERAGE_START
    for day, forecast in zip(days, forecasts(setup, days), strict=False):
        if day.outcome is not None:
            rows.append(
                (
                    day.outcome,
                    forecast.chance(day.decision.drawn_dose if day.decision else 0),
                    average,
                )
            )
            average += AVERAGE_STEP * (day.outcome - average)
    outcomes, own, averages = np.array(rows, dtype=float).reshape(-1, 3).T
    return Record(
        name, outcomes, dict(zip(FORECASTERS, (own, averages.clip(*AVERAGE_BOUNDS)), strict=True))
    )
