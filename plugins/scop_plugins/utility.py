"""What each dose is worth today."""

import math

import attrs

from scop_core import Morning
from scop_plugins.constants import chosen, published

TYPICAL_RECEPTIVITY = 0.5


@attrs.frozen(kw_only=True)
class SaturatingUtility:
    """A benefit that saturates with the dose, less its costs.

    U(n) = α_b·(E[R] / 0.5)·p⁰·(1 - e^(-γ_b·n)) - λ₁n - λ₂n² - λ_B·E[B]·n - λ_V·Var[effect of n]
    """

    benefit: float = chosen(0.30, 0, 10)
    saturation: float = chosen(1.4, 0.01, 10)
    linear_cost: float = published(0.018, 0, 10)
    convex_cost: float = published(0.006, 0, 10)
    weariness_cost: float = published(0.045, 0, 10)
    variance_cost: float = published(0.08, 0, 10)

    def score(self, morning: Morning, dose: int) -> float:
        belief, forecast = morning.today.belief, morning.forecast
        benefit = self.benefit * belief.mean("receptivity") / TYPICAL_RECEPTIVITY
        return (
            benefit * forecast.p0 * (1 - math.exp(-self.saturation * dose))
            - self.linear_cost * dose
            - self.convex_cost * dose**2
            - self.weariness_cost * belief.mean("weariness") * dose
            - self.variance_cost * forecast.effect_variance(dose)
        )
