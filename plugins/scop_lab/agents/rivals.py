"""The paper's three agents that are blind to context, and the loop that plays their plans."""

import numpy as np

from scop_lab.agents.reinforce import RAN, SENT, Life
from scop_lab.arrays import Bools, Ints
from scop_lab.model.person import fresh_state, step
from scop_lab.model.scenarios import PAPER_HOURS
from scop_lab.model.world import PAPER_BUDGET, World

RIVALS = ("random_week", "random_day", "fixed")
FIXED_HOURS = (12, 16)


def blind_plans(rival: str, weeks: int, generator: "np.random.Generator") -> Bools:
    """(weeks, steps): when it sends."""
    day = np.isin(PAPER_HOURS, FIXED_HOURS)
    assert 7 * day.sum() == PAPER_BUDGET
    plans = np.tile(day, (weeks, 7, 1))
    if rival == "random_day":
        plans = generator.permuted(plans, axis=2)
    plans = plans.reshape(weeks, -1)
    return generator.permuted(plans, axis=1) if rival == "random_week" else plans


def follow(world: World, life: Life, plans: Bools, record: Ints) -> None:
    state = fresh_state(world.rules)
    for number in range(len(plans)):
        ratio = world.ratio[(life.first_week + number) % len(world.ratio)]
        for t in range(len(ratio)):
            sends = plans[number, t]
            state, runs = step(
                world.runner, world.rules, t, state, sends, ratio[t], life.luck.random()
            )
            record[number, t] = SENT * sends + RAN * runs
