"""How sure a mean is."""

import numpy as np
from scipy.special import stdtrit

from scop_lab.arrays import Floats


def interval(samples: Floats) -> tuple[float, float] | None:
    """95%, for the mean, by Student's t."""
    if len(samples) < 2:
        return None
    half = stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples))
    return float(samples.mean() - half), float(samples.mean() + half)
