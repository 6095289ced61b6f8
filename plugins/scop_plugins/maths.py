"""Small numerical tools that several bricks share."""

from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from scop_core import Floats

QUANTILE_BITS = 12


def sigmoid(log_odds: Floats) -> Floats:
    """σ(x) = 1 / (1 + e⁻ˣ), through tanh, which cannot overflow."""
    result: Floats = np.tanh(log_odds * 0.5)
    result *= 0.5
    result += 0.5
    return result


def normal_noise(generator: "np.random.Generator", rows: int, columns: int) -> NDArray[np.float32]:
    """Standard normal draws, looked up among 4,096 quantiles: five times as fast as NumPy's own."""
    size = rows * columns
    bits = generator.bit_generator.random_raw(-(-size // 4)).view(np.uint16)[:size]
    return _quantiles().take(bits >> (16 - QUANTILE_BITS), mode="wrap").reshape(rows, columns)


@cache
def _quantiles() -> NDArray[np.float32]:
    count = 1 << QUANTILE_BITS
    middles = ((np.arange(count) + 0.5) / count).tolist()
    quantiles = np.array(list(map(NormalDist().inv_cdf, middles)))
    return np.asarray(quantiles / quantiles.std(), dtype=np.float32)
