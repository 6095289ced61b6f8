"""A ready-made schedule, for policies that choose dose and times together."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import attrs
import numpy as np

from scop_core.belief import Floats
from scop_core.bricks import Draw, Proposal
from scop_core.dice import Dice
from scop_core.shield import Room


@attrs.frozen
class Plans:
    """A weight for each whole plan. A plan is a tuple of minutes, and () is silence."""

    room: Room
    weights: Mapping[tuple[int, ...], float]

    def proposal(self) -> Proposal:
        """Propose these plans, less any that the shield forbids. If none is left, silence."""
        whole = sum(self._totals.values())
        propensity = {dose: total / whole for dose, total in self._totals.items()}
        return Proposal(propensity or {0: 1.0}, schedule=self)

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        chances = self._given(dose)
        plan = list(chances)[dice.pick(list(chances.values()))]
        return Draw(plan, chances[plan])

    def probability(self, minutes: tuple[int, ...]) -> float:
        return self._given(len(minutes)).get(minutes, 0.0)

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        starts = self.room.today.times.hour_starts.tolist()
        hourly = np.zeros(len(starts))
        for plan, weight in self._allowed.items():
            chance = propensity.get(len(plan), 0) * weight / self._totals[len(plan)]
            for hour in {bisect(starts, minute) - 1 for minute in plan}:
                hourly[hour] += chance
        return hourly

    @cached_property
    def _allowed(self) -> dict[tuple[int, ...], float]:
        return {p: w for p, w in self.weights.items() if w != 0 and self.room.allows(p)}

    @cached_property
    def _totals(self) -> dict[int, float]:
        """By dose."""
        totals: dict[int, float] = defaultdict(float)
        for plan, weight in self._allowed.items():
            totals[len(plan)] += weight
        return dict(totals)

    def _given(self, dose: int) -> dict[tuple[int, ...], float]:
        return {p: w / self._totals[dose] for p, w in self._allowed.items() if len(p) == dose}
