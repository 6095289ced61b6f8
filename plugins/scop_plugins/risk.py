"""The risk of drift: what happens if the coach stays silent."""

import attrs
import numpy as np

from scop_core import Forecast, Today
from scop_plugins.maths import sigmoid


@attrs.frozen
class DriftRisk:
    """The chance of no workout under do(A=0): p⁰ = 1 - E[σ(α₀ + M + H - F)]."""

    def forecast(self, today: Today) -> Forecast:
        belief = today.belief
        chances = sigmoid(belief.log_odds)  # (doses, particles)
        means = chances @ belief.weights
        effects = chances - chances[0]
        effects -= (means - means[0])[:, None]
        return Forecast(
            np.minimum(means, 1).tolist(), (np.square(effects) @ belief.weights).tolist()
        )
