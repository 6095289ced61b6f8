"""What the coach believes about the person: a cloud of weighted hypotheses."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

DIMENSIONS = ("motivation", "habit", "receptivity", "weariness", "fatigue", "reliability")


@attrs.frozen
class Estimate:
    mean: float
    std: float


@attrs.frozen(eq=False)
class Belief:
    states: Floats  # (6, particles), rows in the order of DIMENSIONS, each in [0, 1]
    weights: Floats  # (particles,), summing to 1
    log_odds: Floats  # (doses, particles): of a workout today, for dose 0, 1, 2...
    parameters: Mapping[str, Floats] = attrs.field(factory=dict)  # learnt beside the state

    @cached_property
    def summary(self) -> Mapping[str, Estimate]:
        """The mean and spread of each dimension, then of each parameter."""
        rows = np.vstack([self.states, *self.parameters.values()])
        means = rows @ self.weights
        stds = np.sqrt(np.square(rows - means[:, None]) @ self.weights)
        estimates = map(Estimate, means.tolist(), stds.tolist())
        return dict(zip((*DIMENSIONS, *self.parameters), estimates, strict=True))

    @property
    def state(self) -> dict[str, Estimate]:
        return {name: self.summary[name] for name in DIMENSIONS}

    def mean(self, name: str) -> float:
        return self.summary[name].mean
