"""The runner's dynamics, and the limits on reminding them. They are written only here.

Each function runs as plain Python in the Gymnasium environment, compiled in the trainer, and, but
for `step`, on whole grids of states in the planner.
"""

from typing import Any, NamedTuple

import numpy as np

from scop_lab.arrays import Bools, Ints

LONG_AGO = 10_000  # hours


class Runner(NamedTuple):
    """The paper's values."""

    retention: float = 0.8  # of memory, each hour
    recovery: float = 0.05  # of the urge, each hour
    base_chance: float = 0.1
    least_urge: float = 0.001


class Rules(NamedTuple):
    """The steps of a week, with an entry in each array for each."""

    gaps: Ints  # hours to the next step
    into_day: Ints  # hours since its day's first step
    is_open: Bools
    budget: int  # reminders a week
    daily_cap: int
    least_gap: int  # hours between reminders
    rests_after_run: bool  # no reminder for the rest of that day


class State(NamedTuple):
    left: int  # of the week's budget
    sent_today: int
    since_reminder: int  # hours
    since_run: int


def fresh_state(rules: Rules) -> State:
    return State(rules.budget, 0, LONG_AGO, LONG_AGO)


def run_chance(runner: Runner, since_reminder: Any, since_run: Any, ratio: float) -> Any:
    """P(run) = min(1, 0.1 · memory · urge · ratio), with ratio = P(context | run) / P(context)."""
    memory = runner.retention**since_reminder
    urge = np.minimum(1.0, runner.least_urge + runner.recovery * (since_run - 1))
    return np.minimum(1.0, runner.base_chance * memory * urge * ratio)


def may_send(rules: Rules, t: int, state: tuple[Any, Any, Any, Any]) -> Any:
    """`state` has the fields of a State."""
    left, sent_today, since_reminder, since_run = state
    has_room = (left > 0) & (sent_today < rules.daily_cap) & (since_reminder >= rules.least_gap)
    is_resting = rules.rests_after_run & (since_run <= rules.into_day[t])
    return rules.is_open[t] & has_room & np.logical_not(is_resting)


def hours_on(rules: Rules, t: int, since: Any) -> Any:
    """At the next step. What happened in this one was 0 hours ago."""
    return np.minimum(since + rules.gaps[t], LONG_AGO)


def ends_week(rules: Rules, t: int) -> bool:
    return t == len(rules.gaps) - 1


def ends_day(rules: Rules, t: int) -> bool:
    return ends_week(rules, t) or bool(rules.into_day[t + 1] == 0)


def step(
    runner: Runner, rules: Rules, t: int, state: State, sends: bool, ratio: float, roll: float
) -> tuple[State, bool]:
    """One hour: the next state, and whether they ran. The caller keeps to `may_send`."""
    since_reminder = 0 if sends else state.since_reminder
    runs = bool(roll < run_chance(runner, since_reminder, state.since_run, ratio))
    after = State(
        rules.budget if ends_week(rules, t) else max(state.left - sends, 0),
        0 if ends_day(rules, t) else state.sent_today + sends,
        hours_on(rules, t, since_reminder),
        hours_on(rules, t, 0 if runs else state.since_run),
    )
    return after, runs
