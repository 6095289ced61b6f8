"""All that a simulation needs, in the form that compiled code takes."""

from typing import Any, NamedTuple

import numpy as np

from scop_lab.arrays import Floats, Ints
from scop_lab.model.context import WEATHER_CLASSES, Calendar, Contexts
from scop_lab.model.person import Rules, Runner

# What an agent sees: three numbers of the state, two of the context, and four one-hot groups.
STATE_NUMBERS, NUMBERS = 3, 5
GROUPS = (7, *WEATHER_CLASSES)
INPUTS = NUMBERS + sum(GROUPS)
LONGEST_SEEN = 83  # hours
PAPER_BUDGET = 14


class Seen(NamedTuple):
    """The context's part of the inputs."""

    numbers: Floats  # (..., 2)
    ones: Ints  # (..., 4): the inputs that are 1

    @classmethod
    def of(cls, contexts: Contexts) -> "Seen":
        numbers = [contexts.hour / 24, (contexts.temperature + 10) / 46]
        classes = [contexts.weekday, contexts.sky, contexts.wind, contexts.humidity]
        starts = np.cumsum([NUMBERS, *GROUPS[:-1]])
        return cls(
            np.stack(numbers, axis=-1), (np.stack(classes, axis=-1) + starts).astype(np.uint8)
        )


class World(NamedTuple):
    runner: Runner
    rules: Rules
    ratio: Floats  # (weeks, steps); after the last week comes the first
    seen: Seen


def state_numbers(
    rules: Rules, left: Any, since_reminder: Any, since_run: Any
) -> tuple[Any, Any, Any]:
    return (
        left / rules.budget,
        np.minimum(since_run, LONGEST_SEEN) / LONGEST_SEEN,
        np.minimum(since_reminder, LONGEST_SEEN) / LONGEST_SEEN,
    )


def inputs(state: tuple[Any, Any, Any], numbers: Floats, ones: Ints) -> Floats:
    """(..., INPUTS), for one hour and any grid of `state_numbers`."""
    dense = np.zeros((*np.broadcast(*state).shape, INPUTS))
    dense[..., 0], dense[..., 1], dense[..., 2] = state
    dense[..., STATE_NUMBERS:NUMBERS] = numbers
    dense[..., ones] = 1
    return dense


def rules_of(calendar: Calendar, budget: int = PAPER_BUDGET) -> Rules:
    """The paper's, in which the week's budget is the only limit."""
    into_day = calendar.step_hours - calendar.hours.start
    return Rules(calendar.gaps, into_day, np.ones(len(into_day), bool), budget, budget, 0, False)
