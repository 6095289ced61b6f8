"""Mostly the best dose, and always a chance of the opposite."""

import math

import attrs

from scop_core import Morning, Proposal, Today
from scop_plugins.constants import chosen

NEGLIGIBLE = 0.02  # of the best dose's weight


@attrs.frozen(kw_only=True)
class BoundedPolicy:
    """A softmax over the utilities, in which silence and reminding both keep a fair chance."""

    max_dose: int = chosen(3, 1, 24)
    temperature: float = chosen(0.001, 0.0001, 100)
    least_chance: float = chosen(0.1, 0.01, 0.5)
    drift_days: int = chosen(10, 2, 35)

    def propose(self, morning: Morning) -> Proposal:
        if not morning.room.max_dose:
            return Proposal({0: 1.0})
        utilities = {0: morning.utility(0)}
        for dose in range(1, min(self.max_dose, morning.room.max_dose) + 1):
            utilities[dose] = morning.utility(dose)
            if utilities[dose] < utilities[dose - 1]:  # and more would be worse still
                break
        best = max(utility for dose, utility in utilities.items() if dose)
        weights = {n: math.exp((u - best) / self.temperature) for n, u in utilities.items() if n}
        weights = {dose: weight for dose, weight in weights.items() if weight >= NEGLIGIBLE}
        total = sum(weights.values())
        log_odds = (best - utilities[0]) / self.temperature + math.log(total)
        wish = max(0.5 + 0.5 * math.tanh(log_odds / 2), self._urgency(morning.today))
        least = self.least_chance + 1e-12  # so that it holds after rounding
        silence = min(max(1 - wish, least), 1 - least)
        reminded = {n: (1 - silence) * weight / total for n, weight in weights.items()}
        return Proposal({0: silence} | reminded, utilities)

    def _urgency(self, today: Today) -> float:
        """From 0, half way into `drift_days` with no workout and no reminder, to 1 at their end."""
        recent = reversed(today.past[-self.drift_days :])
        quiet = next(
            (n for n, d in enumerate(recent) if d.trained or d.claimed or d.pause), self.drift_days
        )
        return 2 * quiet / self.drift_days - 1
