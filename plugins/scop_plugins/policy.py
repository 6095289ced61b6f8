"""From utilities to the chance of each dose."""

import math

import attrs

from scop_core import Morning, Proposal
from scop_plugins.constants import published


@attrs.frozen(kw_only=True)
class SoftmaxPolicy:
    """A softmax over the utilities, above a floor that rises with the risk.

    Pr(n) ∝ 1[n ∈ N]·exp(U(n) / T), and every dose in N keeps the minimum propensity.
    """

    max_dose: int = published(6, 0, 24)
    temperature: float = published(0.05, 0.0001, 100)
    floor_one_at: float = published(0.55, 0, 1)
    floor_two_at: float = published(0.75, 0, 1)
    min_propensity: float = published(0.02, 0, 1)

    def __attrs_post_init__(self) -> None:
        if self.min_propensity * (self.max_dose + 1) > 1:
            raise ValueError(
                f"min_propensity: {self.max_dose + 1} doses cannot each have a chance of "
                f"{self.min_propensity}. Lower it, or max_dose."
            )

    def propose(self, morning: Morning) -> Proposal:
        utilities = {dose: morning.utility(dose) for dose in range(self.max_dose + 1)}
        risk, highest = morning.forecast.p0, min(self.max_dose, morning.room.max_dose)
        floor = min((risk >= self.floor_one_at) + (risk >= self.floor_two_at), highest)
        admissible = range(floor, highest + 1)
        best = max(utilities[dose] for dose in admissible)
        weights = {n: math.exp((utilities[n] - best) / self.temperature) for n in admissible}
        return Proposal(self._with_minimum(weights), utilities, floor)

    def _with_minimum(self, weights: dict[int, float]) -> dict[int, float]:
        """Raise the rarest doses to the minimum. The rest share what is left, in proportion."""
        chances, left = {}, 1.0
        doses = sorted(weights, key=weights.__getitem__)
        for rank, dose in enumerate(doses):
            share = weights[dose] / sum(weights[other] for other in doses[rank:])
            chances[dose] = max(left * share, self.min_propensity)
            left -= chances[dose]
        return chances
