"""A ready-made schedule, for policies that choose dose and times together."""

from collections import defaultdict
from collections.abc import Mapping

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
        totals: dict[int, float] = defaultdict(float)
        for plan, weight in self._allowed().items():
            totals[len(plan)] += weight
        whole = sum(totals.values())
        propensity = {dose: total / whole for dose, total in totals.items()}
        return Proposal(propensity or {0: 1.0}, schedule=self)

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        chances = self._given(dose)
        plan = list(chances)[dice.pick(list(chances.values()))]
        return Draw(plan, chances[plan])

    def probability(self, minutes: tuple[int, ...]) -> float:
        return self._given(len(minutes)).get(minutes, 0.0)

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        starts = self.room.today.times.hour_starts
        hourly = np.zeros(len(starts))
        for dose, dose_chance in propensity.items():
            for plan, chance in self._given(dose).items():
                hours = np.unique(starts.searchsorted(plan, side="right") - 1)
                hourly[hours] += dose_chance * chance
        return hourly

    def _allowed(self) -> dict[tuple[int, ...], float]:
        return {p: w for p, w in self.weights.items() if w != 0 and self.room.allows(p)}

    def _given(self, dose: int) -> dict[tuple[int, ...], float]:
        weights = {plan: weight for plan, weight in self._allowed().items() if len(plan) == dose}
        total = sum(weights.values())
        return {plan: weight / total for plan, weight in weights.items()}
