"""How the bricks' states move from one morning to the next. Pure, like the morning."""

import math
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import attrs

from scop_core.belief import Belief
from scop_core.bricks import Bricks
from scop_core.day import Day, Sight, Today
from scop_core.dice import Dice
from scop_core.errors import Blame
from scop_core.settings.model import Settings

States = Mapping[str, Any]  # by the brick's label


@attrs.frozen
class Learning:
    bricks: Bricks
    settings: Settings

    def start(self) -> States:
        """Each state before any day is known."""
        with self.bricks.blame("filter"):
            prior = self.bricks.filter.start(Dice(self.settings.seed, date.min, "prior"))
        states = {self.bricks.labels["filter"]: prior}
        for label, learner in self.bricks.learners.items():
            with Blame(label):
                states[label] = learner.start()
        return states

    def observe(self, states: States, day: Day) -> States:
        """The same states, a day later."""
        updated = {}
        for label, state in states.items():
            with Blame(label):
                if label in self.bricks.learners:
                    updated[label] = self.bricks.learners[label].update(state, day)
                else:
                    dice = Dice(self.settings.seed, day.date, "filter")
                    updated[label] = self.bricks.filter.update(state, day, dice)
                if type(updated[label]) is not type(state):
                    raise TypeError(f"update() must return a new {type(state).__name__}")
        return updated

    def outlook(self, states: States) -> "Outlook":
        with self.bricks.blame("filter"):
            belief = self.bricks.filter.belief(states[self.bricks.labels["filter"]])
            if not all(math.isfinite(each.mean + each.std) for each in belief.summary.values()):
                raise ValueError("its belief is not a number")
        by_brick = {id(brick): states[label] for label, brick in self.bricks.learners.items()}
        return Outlook(self.settings, belief, by_brick)


@attrs.frozen
class Outlook:
    """All that was learnt up to one morning. It holds for the whole of that day."""

    settings: Settings
    belief: Belief
    states: Mapping[int, Any]

    def today(
        self,
        now: datetime,
        day: Day,
        past: tuple[Day, ...],
        days_coached: int,
        trackers: tuple[Sight, ...] = (),
    ) -> Today:
        return Today(
            now, self.settings, day, past, self.belief, days_coached, trackers, self.states
        )
