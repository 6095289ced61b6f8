"""What reminders could do today, hour by hour, and the plans that follow."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property

import attrs
import numpy as np

from scop_core import Context, Day, Dice, Draw, Floats, Plans, Room
from scop_plugins.adaptive.hypotheses import WEARS
from scop_plugins.adaptive.routine import Experience, Routine

FEWEST_WORKOUTS = 3
NEGLIGIBLE = 0.02  # of the best hour's weight


@attrs.frozen
class Step:
    """A dose: the best plan for one fewer, with one more hour."""

    plans: Mapping[tuple[int, ...], float]  # the weight of each
    best: tuple[int, ...]  # as places
    rescue: float  # the share of the days with no workout that the best plan would turn


@attrs.define(slots=False)
class Prospects:
    """A Schedule that also knows what its plans are worth."""

    routine: Routine
    state: Experience
    room: Room
    novelty: float  # how much a reminder teaches: 1 for a stranger, and near 0 after a year
    temperature: float
    _steps: list[Step] = attrs.field(init=False, factory=lambda: [Step({(): 1.0}, (), 0.0)])
    _later: dict[date, float] = attrs.field(init=False, factory=dict)

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        return self._plans(dose).draw(dose, dice)

    def probability(self, minutes: tuple[int, ...]) -> float:
        plans = self._step(len(minutes)).plans
        return plans.get(minutes, 0.0) / sum(plans.values())

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        return self._plans(*(dose for dose, chance in propensity.items() if chance)).hourly(
            propensity
        )

    def rescue(self, dose: int) -> float:
        """Until some of their hours are known, a further reminder would be a shot in the dark."""
        return self._step(
            dose if self.state.tally.workouts >= FEWEST_WORKOUTS else min(dose, 1)
        ).rescue

    def sent(self, dose: int) -> float:
        """How many would go out, as a workout cancels those after it."""
        best = self._step(dose).best
        return float(self._untrained[list(best)].sum()) + dose - len(best)

    def rescue_on(self, later: date) -> float:
        """Of one reminder on a later day, scaled by that day's risk over today's."""
        if later not in self._later:
            self._later[later] = self._rescue_on(later)
        return self._later[later]

    @cached_property
    def wear(self) -> float:
        """The workouts that one more reminder costs, by weakening those to come."""
        return float(self.state.weights @ (WEARS * self.state.earned))

    @cached_property
    def habit(self) -> float:
        """The rate of workouts in reach of one reminder, at the best hour of an average day."""
        usual = self.state.rates.sum(axis=1) / 7
        return float((self.state.weights @ _in_reach(self.routine.fading, usual)).max())

    @cached_property
    def _rates(self) -> Floats:
        return self.routine.rates(self.state, self.room.today.day, self.state.trained_yesterday)

    @cached_property
    def _untrained(self) -> Floats:
        """The chance of no workout before each hour."""
        chances: Floats = self.state.weights @ np.exp(self._rates - self._rates.cumsum(axis=1))
        return chances

    def _rescue_on(self, later: date) -> float:
        settings, hours = self.room.today.settings, self.routine.hours
        day = Day(later, context=Context(settings.slots_on(later)))
        rates = self.routine.rates(self.state, day, trained_yesterday=False)
        window = (
            self.routine.fading * hours.within(settings.timetable.times(later).open, day)[:, None]
        )
        risks = np.exp(self._rates.sum(axis=1) - rates.sum(axis=1))
        return float((self.state.weights * risks @ self._rescues(rates, window, 1)).max())

    def _rescues(self, rates: Floats, memories: Floats, dose: int) -> Floats:
        """(K, plans)"""
        rescues: Floats = -np.expm1(
            -self.routine.strengths(self.state, dose) * _in_reach(memories, rates)
        )
        return rescues

    def _plans(self, *doses: int) -> Plans:
        return Plans(
            self.room, {plan: p for dose in doses for plan, p in self._step(dose).plans.items()}
        )

    def _step(self, dose: int) -> Step:
        while len(self._steps) <= dose:
            self._steps.append(self._extend(self._steps[-1], len(self._steps)))
        return self._steps[dose]

    def _extend(self, last: Step, dose: int) -> Step:
        minutes, spacing = self.room.first_minutes, self.room.spacing
        kept = [minutes[place] for place in last.best]
        free = [place for place, m in minutes.items() if all(abs(m - k) >= spacing for k in kept)]
        if not free or len(kept) < dose - 1:  # they fit only if they are packed tight
            return Step({self.room.packed[:dose]: 1.0}, last.best, last.rescue)
        memories = np.maximum(
            self.routine.fading[:, free], self.routine.memory_of(last.best)[:, None]
        )
        rescues = self.state.weights @ self._rescues(self._rates, memories, dose)
        best = int(rescues.argmax())
        # With wear a further reminder may add nothing, so the scale has a floor.
        scale = self.temperature * max(rescues[best] - last.rescue, 0.1 * rescues[best], 1e-12)
        shares = np.exp((rescues - rescues[best]) / scale).tolist()
        plans = {
            tuple(sorted((*kept, minutes[place]))): share
            for place, share in zip(free, shares, strict=True)
            if share >= NEGLIGIBLE
        }
        return Step(plans, (*last.best, free[best]), max(float(rescues[best]), last.rescue))


def _in_reach(memories: Floats, rates: Floats) -> Floats:
    """(K, plans), from (K, plans, HOURS) and (K, HOURS)."""
    reached: Floats = (memories @ rates[:, :, None])[:, :, 0]
    return reached
