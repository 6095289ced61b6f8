"""Places each reminder shortly before an hour at which the person trains."""

from collections.abc import Iterator

import attrs
import numpy as np

from scop_core import Floats, Morning, Today
from scop_plugins.adaptive import telling
from scop_plugins.adaptive.prospects import Prospects
from scop_plugins.adaptive.routine import Routine
from scop_plugins.constants import chosen

RESPONSE_NOVELTY = 0.5  # of someone whose hours are known, and who was never reminded


@attrs.frozen(kw_only=True)
class RoutineTiming(Routine):
    """Learns your hours and your response, and reminds shortly before you would train."""

    temperature: float = chosen(0.015, 0.001, 100)
    stranger_temperature: float = chosen(0.6, 0, 100)
    stranger_days: float = chosen(60.0, 0.1, 3650)

    def schedule(self, morning: Morning) -> Prospects:
        """With a stranger it tries many hours, or its first guess would confirm itself."""
        state = morning.today.learnt(self)
        novelty = 0.5 ** ((state.days / self.stranger_days) ** 2)
        temperature = self.temperature + self.stranger_temperature * novelty
        untried = RESPONSE_NOVELTY * 0.5 ** (state.reminded_days / self.stranger_days)
        return Prospects(self, state, morning.room, max(novelty, untried), temperature)

    def usual_week(self, today: Today) -> Floats | None:
        state = today.learnt(self)
        if state.tally.workouts < telling.FEWEST_WORKOUTS:
            return None
        return np.roll(self.starts(state), self.hours.clock_hour(0), axis=1)

    def describe(self, today: Today) -> Iterator[str]:
        return telling.sentences(self, today.learnt(self), today.date)
