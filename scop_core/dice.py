"""Chance as an argument. Each stream derives from the person's seed, the day and the stage."""

import zlib
from collections.abc import Sequence
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike


class Dice:
    def __init__(self, seed: int, day: date, stage: str) -> None:
        self._key: Sequence[int] = (day.toordinal(), zlib.crc32(stage.encode()), seed)
        self.rolls: list[float] = []

    @cached_property
    def generator(self) -> np.random.Generator:
        """For draws in bulk. They repeat with the seed, but the log does not list them."""
        return np.random.Generator(np.random.SFC64(self._key))

    def uniform(self) -> float:
        """A number in [0, 1), which the decision logs."""
        self.rolls.append(self.generator.random())
        return self.rolls[-1]

    def pick(self, weights: ArrayLike) -> int:
        """An index, with a chance proportional to its weight. Weight 0 is never picked."""
        running = np.asarray(weights, dtype=float).cumsum()
        if not 0 < running[-1] < np.inf:
            raise ValueError(f"cannot pick from weights that sum to {running[-1]}")
        return int(running.searchsorted(self.uniform() * running[-1], side="right"))
