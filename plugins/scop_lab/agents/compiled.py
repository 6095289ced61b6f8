"""The only module that knows numba. The functions that it compiles are plain Python."""

import hashlib
import inspect
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from scop_lab.agents import network, reinforce, rivals
from scop_lab.agents.reinforce import Life, Restriction
from scop_lab.arrays import Bools, Floats, Ints
from scop_lab.model import person, world
from scop_lab.model.world import World

_MODULES = (person, world, network, reinforce, rivals)


def _compile() -> tuple[Callable[..., Any], Callable[..., Any]]:
    for module in _MODULES:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                # Counting references to each array that is passed would take most of the time.
                counts = function is reinforce.train
                register_jitable(_nrt=counts, error_model="numpy", forceinline=not counts)(function)
    # numba's cache watches only this file, and the variables that a function closes over.
    sources = hashlib.sha256("".join(map(inspect.getsource, _MODULES)).encode()).digest()[:7]
    version = int.from_bytes(sources)

    def train(
        world: World, life: Life, restriction: Restriction, weights: Floats, record: Ints
    ) -> int:
        reinforce.train(world, life, restriction, weights, record)
        return version

    def follow(world: World, life: Life, plans: Bools, record: Ints) -> int:
        rivals.follow(world, life, plans, record)
        return version

    compiled = numba.njit(cache=True, nogil=True)
    return compiled(train), compiled(follow)


_train, _follow = _compile()


def life_of(world: World, seed: int, run: int) -> Life:
    luck, choices = map(np.random.default_rng, np.random.SeedSequence([seed, run]).spawn(2))
    return Life(int(luck.integers(len(world.ratio))), luck, choices)


def learn(world: World, life: Life, restriction: Restriction, weeks: int) -> tuple[Floats, Ints]:
    """The weights, and the record of each step."""
    weights, record = network.initial_weights(life.choices), _empty_record(world, weeks)
    _train(world, life, restriction, weights, record)
    return weights, record


def follow(world: World, life: Life, plans: Bools) -> Ints:
    _follow(world, life, plans, record := _empty_record(world, len(plans)))
    return record


def _empty_record(world: World, weeks: int) -> Ints:
    return np.zeros((weeks, world.ratio.shape[1]), np.uint8)
