"""Dynamic programming over the runner's states, in NumPy, so that the live coach can run it too.

A value is the expected number of runs to come, by (budget left, sent today, hours since a reminder,
hours since a run). Beyond the grid, a reminder is forgotten and the urge is whole.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import attrs
import numpy as np

from scop_lab.arrays import Bools, Floats, Ints
from scop_lab.model.person import (
    LONG_AGO,
    Rules,
    Runner,
    ends_day,
    ends_week,
    hours_on,
    may_send,
    run_chance,
)
from scop_lab.model.world import World

FORGOTTEN = 1e-3  # of memory
SETTLING_WEEKS = 3  # after which an average week's values repeat, but for a constant


@attrs.frozen(eq=False)
class Grid:
    runner: Runner
    rules: Rules

    @cached_property
    def shape(self) -> tuple[int, int, int, int]:
        rules, runner = self.rules, self.runner
        counts = rules.daily_cap + 1 if rules.daily_cap < rules.budget else 1
        remembered = math.ceil(math.log(FORGOTTEN) / math.log(runner.retention))
        recovered = math.ceil(1 / runner.recovery) + 1
        rested = int(rules.into_day.max()) + 1 if rules.rests_after_run else 0
        return rules.budget + 1, counts, remembered + 1, max(recovered, rested) + 1

    @cached_property
    def _axes(self) -> tuple[Ints, Ints, Ints, Ints]:
        left, sent, since_reminder, since_run = np.ix_(*map(np.arange, self.shape))
        since_reminder[:, :, -1] = LONG_AGO
        return left, sent, since_reminder, since_run.clip(1)  # 0 is never reached

    def zeros(self) -> Floats:
        return np.zeros(self.shape, np.float32)

    def choices(self, after: Floats, t: int, ratio: float) -> tuple[Floats, Floats]:
        """The values of waiting and of sending at step t, from those of the step `after` it."""
        rules, (_, _, since_reminder, since_run) = self.rules, self._axes
        if ends_day(rules, t):
            after = after[-1:, :1] if ends_week(rules, t) else after[:, :1]

        def expected(values: Floats, since: Ints) -> Floats:
            values = values.take(hours_on(rules, t, since).ravel(), axis=2, mode="clip")
            idle: Floats = values.take(hours_on(rules, t, since_run).ravel(), axis=3, mode="clip")
            ran = values.take([hours_on(rules, t, 0)], axis=3, mode="clip")
            chance = run_chance(self.runner, since, since_run, ratio).astype(np.float32)
            idle += chance * (ran + 1 - idle)
            return idle

        spent = after.take(np.arange(self.shape[0]) - 1, axis=0, mode="clip")
        spent = spent.take(np.arange(self.shape[1]) + 1, axis=1, mode="clip")
        return expected(after, since_reminder), expected(spent, np.zeros(1, int))

    def allowed(self, t: int) -> Bools:
        is_allowed: Bools = may_send(self.rules, t, self._axes)
        return is_allowed

    def best(
        self, after: Floats, steps: range, ratio: Floats
    ) -> Iterator[tuple[int, Floats, Floats]]:
        """From the last step back: each step, what sending gains there, and its values."""
        for t in reversed(steps):
            wait, send = self.choices(after, t, ratio[t])
            gain = np.where(self.allowed(t), send, -np.inf) - wait
            after = wait + np.maximum(gain, 0)
            yield t, gain, after

    def follow(self, policy: Iterable[tuple[int, Bools]], after: Floats, ratio: Floats) -> Floats:
        """The values of sending where `policy` says. It gives its steps from the last back."""
        for t, sends in policy:
            wait, send = self.choices(after, t, ratio[t])
            after = np.where(sends, send, wait)
        return after

    def look_up(self, table: Floats, state: tuple[Any, ...]) -> Floats:
        """At a State, whose fields may be arrays."""
        index = np.ravel_multi_index(np.broadcast_arrays(*state), table.shape, mode="clip")
        return table.take(index)

    def days(self) -> list[range]:
        starts = np.flatnonzero(self.rules.into_day == 0).tolist()
        return list(map(range, starts, [*starts[1:], len(self.rules.gaps)]))

    def mornings(self, usual_ratio: Floats) -> list[Floats]:
        """For each day, the values on the next morning, if all weeks to come are the usual one."""
        values, week = {0: self.zeros()}, range(len(usual_ratio))
        for _ in range(SETTLING_WEEKS):
            after = values[0] - values[0][-1, 0].min()
            solved = self.best(after, week, usual_ratio)
            values = {t: each for t, _, each in solved if self.rules.into_day[t] == 0}
        return [values.get(day.stop, after)[:, :1] for day in self.days()]


def optimum(world: World) -> float:
    """The most runs a week that any agent can expect, even knowing all the weather to come."""
    grid = Grid(world.runner, world.rules)

    def week(after: Floats, ratio: Floats) -> Floats:
        for _, _, after in grid.best(after, range(len(ratio)), ratio):  # noqa: B007, B020
            pass
        return after

    return _runs_a_week(grid, world, week)


def average_week(world: World) -> float:
    """What an agent expects that sees no weather, and plans each week as the average one."""
    grid, usual = Grid(world.runner, world.rules), world.ratio.mean(axis=0)
    solved = grid.best(grid.mornings(usual)[-1], range(len(usual)), usual)
    policy = [(t, gain > 0) for t, gain, _ in solved]
    return _runs_a_week(grid, world, partial(grid.follow, policy))


def planner(world: World) -> float:
    """What an agent expects that knows today's weather, and only the average of the days after."""
    grid = Grid(world.runner, world.rules)
    days = list(zip(grid.days(), grid.mornings(world.ratio.mean(axis=0)), strict=True))

    def week(after: Floats, ratio: Floats) -> Floats:
        solved = (each for day, later in reversed(days) for each in grid.best(later, day, ratio))
        return grid.follow(((t, gain > 0) for t, gain, _ in solved), after, ratio)

    return _runs_a_week(grid, world, week)


def _runs_a_week(grid: Grid, world: World, week: Callable[[Floats, Floats], Floats]) -> float:
    """With no sampling. The weeks are a ring, so the first ones settle the last one's values."""
    values, gains = grid.zeros(), []
    for number in reversed(range(len(world.ratio) + SETTLING_WEEKS)):
        values = week(values, world.ratio[number % len(world.ratio)])
        gains.append(float(values[-1, 0, -1, -1]))
        values = values - gains[-1]  # which keeps single precision enough
    return float(np.mean(gains[SETTLING_WEEKS:]))
