"""REINFORCE with a baseline and a budget: the paper's Algorithm 1. `compiled.py` makes it fast."""

import math
from typing import NamedTuple

import numpy as np

from scop_lab.agents.network import HIDDEN, SHAPE, add_gradient, forward
from scop_lab.arrays import Floats, Ints
from scop_lab.model.person import State, fresh_state, may_send, step
from scop_lab.model.world import NUMBERS, World, state_numbers

SENT, RAN = 1, 2  # the bits of a step's record
LEARNING_RATE = 0.001
BASELINE_WEEKS = 100
MOMENTUM, SQUARE_MOMENTUM, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual


class Restriction(NamedTuple):
    """In the agent, a step on which it may not send has no choice and no gradient. Otherwise it
    chooses and learns, but nothing is sent."""

    is_in_agent: bool
    from_week: int = 0  # before this there is none


class Life(NamedTuple):
    """One run's chance. Agents that are given the same live the same weeks, with the same luck."""

    first_week: int
    luck: "np.random.Generator"  # the runner's
    choices: "np.random.Generator"  # the agent's


class Episode(NamedTuple):
    """What a week's gradient needs, by step."""

    numbers: Floats
    hidden: Floats
    surprise: Floats  # a - π(send), or 0 where there was no choice


def train(
    world: World, life: Life, restriction: Restriction, weights: Floats, record: Ints
) -> None:
    """Learn for `len(record)` weeks. It changes `weights`, and fills in `record` (weeks, steps)."""
    weeks, steps = record.shape
    episode = Episode(np.zeros((steps, NUMBERS)), np.zeros((steps, HIDDEN)), np.zeros(steps))
    recent, totals = np.zeros((BASELINE_WEEKS, steps)), np.zeros(steps)  # of each step's return
    gradient, means, squares = np.zeros(SHAPE), np.zeros(SHAPE), np.zeros(SHAPE)
    state = fresh_state(world.rules)
    for number in range(weeks):
        week = (life.first_week + number) % len(world.ratio)
        is_free = number < restriction.from_week
        state = play(
            world,
            life,
            week,
            state,
            is_free,
            restriction.is_in_agent,
            weights,
            episode,
            record[number],
        )
        gradient.fill(0)
        runs_to_come, seen_weeks = 0, max(min(number, BASELINE_WEEKS), 1)
        for t in range(steps - 1, -1, -1):
            runs_to_come += record[number, t] >= RAN
            if episode.surprise[t]:
                push = (runs_to_come - totals[t] / seen_weeks) * episode.surprise[t]
                ones = world.seen.ones[week, t]
                add_gradient(gradient, weights, episode.numbers[t], ones, episode.hidden[t], push)
            totals[t] += runs_to_come - recent[number % BASELINE_WEEKS, t]
            recent[number % BASELINE_WEEKS, t] = runs_to_come
        climb(weights, gradient, means, squares, number + 1)


def play(
    world: World,
    life: Life,
    week: int,
    state: State,
    is_free: bool,
    is_in_agent: bool,
    weights: Floats,
    episode: Episode,
    record: Ints,
) -> State:
    rules = world.rules
    for t in range(len(record)):
        is_allowed = is_free or may_send(rules, t, state)
        wants, episode.surprise[t] = False, 0
        if is_allowed or not is_in_agent:
            numbers = episode.numbers[t]
            own = state_numbers(rules, state.left, state.since_reminder, state.since_run)
            numbers[0], numbers[1], numbers[2] = own
            numbers[3], numbers[4] = world.seen.numbers[week, t, 0], world.seen.numbers[week, t, 1]
            chance = forward(weights, numbers, world.seen.ones[week, t], episode.hidden[t])
            wants = life.choices.random() < chance
            episode.surprise[t] = wants - chance
        sends = wants and is_allowed
        state, runs = step(
            world.runner, rules, t, state, sends, world.ratio[week, t], life.luck.random()
        )
        record[t] = SENT * sends + RAN * runs
    return state


def climb(weights: Floats, gradient: Floats, means: Floats, squares: Floats, updates: int) -> None:
    """One step of Adam, uphill."""
    rate = LEARNING_RATE / (1 - MOMENTUM**updates)
    unbias = 1 / (1 - SQUARE_MOMENTUM**updates)
    for row in range(SHAPE[0]):
        for unit in range(HIDDEN):
            slope = gradient[row, unit]
            mean = MOMENTUM * means[row, unit] + (1 - MOMENTUM) * slope
            square = SQUARE_MOMENTUM * squares[row, unit] + (1 - SQUARE_MOMENTUM) * slope * slope
            # A dead unit's mean would decay into subnormal numbers, which are very slow.
            means[row, unit], squares[row, unit] = mean if abs(mean) > 1e-100 else 0.0, square
            weights[row, unit] += rate * mean / (math.sqrt(square * unbias) + EPSILON)
