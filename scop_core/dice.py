"""Chance as an argument. Each stream derives from the person's seed, the day and the stage."""

from datetime import date
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike


class Dice:
    def __init__(self, seed: int, day: date, stage: str) -> None:
        self._key = f"{seed} {day} {stage}"
        self.rolls: list[float] = []

    @cached_property
    def generator(self) -> "np.random.Generator":
        """For draws in bulk. They repeat with the seed, but the log does not list them."""
        return np.random.Generator(np.random.SFC64(self._bits("bulk")))

    def uniform(self) -> float:
        """A number in [0, 1), which the decision logs. It is the same on any NumPy."""
        self.rolls.append((self._bits(len(self.rolls)) >> 11) / 2**53)
        return self.rolls[-1]

    def pick(self, weights: ArrayLike) -> int:
        """An index, with a chance proportional to its weight. Weight 0 is never picked."""
        running = np.asarray(weights, dtype=float).cumsum()
        if not 0 < running[-1] < np.inf:
            raise ValueError(f"cannot pick from weights that sum to {running[-1]}")
        return int(running.searchsorted(self.uniform() * running[-1], side="right"))

    def _bits(self, counter: object) -> int:
        return int.from_bytes(blake2b(f"{self._key} {counter}".encode(), digest_size=8).digest())
