"""Whether the effect is wearing off: its mean over the later half of the days, less the earlier.

The halves move as days come, so no one sequence covers them. They are compared only at twelve sizes
that are fixed in advance, which share the 5%.
"""

import math
from statistics import NormalDist

from scop_plugins.effects.sequence import ALPHA, ConfidenceSequence, Interval

SIZES = tuple(2 * round(30 * 1.5**look) for look in range(12))  # 60, 90, 136, ... 5,190 days
Z = NormalDist().inv_cdf(1 - ALPHA / len(SIZES) / 2)


def wear(sequence: ConfidenceSequence) -> Interval | None:
    size = max((each for each in SIZES if each <= len(sequence.terms)), default=0)
    if not size:
        return None
    half = size // 2
    early, early_low, early_high, early_variance = sequence.sums(0, half)
    late, late_low, late_high, late_variance = sequence.sums(half, size)
    low, high = (late_low - early_high) / half, (late_high - early_low) / half
    radius = Z * math.sqrt(early_variance + late_variance) / half
    missing = sum(term.outcome is None for term in sequence.terms[:size])
    ends = (max(low - radius, -2), min(high + radius, 2))
    return Interval(size, missing, (late - early) / half, (max(low, -2), min(high, 2)), ends)
