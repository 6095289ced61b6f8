"""When a person trains, and how a reminder moves that, learnt together.

Until the day's first workout, one starts in hour h at the rate

    max(routine(weekday, h), slots(h)) · conditions(h) · (1 + s · e^(-w·load) · memory(h))

where memory is 1 in a reminder's hour, and fades. Each hypothesis fixes the response s, the wear w,
and a style of routine. It learns its own routine, since a peak that reminders made must
not be taken for a habit, and is weighed by how well it has foretold each day.
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property

import attrs
import numpy as np

from scop_core import Day, Floats, Person
from scop_plugins.adaptive.hours import CONDITIONS, HOURS, Hours
from scop_plugins.adaptive.hypotheses import (
    COUNT,
    LASTINGS,
    RESPONSE_PRIORS,
    STRENGTHS,
    STYLES,
    WEARS,
)
from scop_plugins.adaptive.tally import Tally
from scop_plugins.adaptive.week import RETENTION, first_guess, weekly_rates
from scop_plugins.constants import chosen

USUAL_FACTORS = np.array([0.8, 0.15, 0.8])  # of CONDITIONS
USUAL_SLOT_RATE = 0.7  # which keeps every other slot
PRIOR_SLOTS = 2


@attrs.frozen(eq=False)
class Experience:
    """Old days fade from each sum. K is the number of hypotheses."""

    weights: Floats  # (K,)
    workouts: Floats  # (K, 7, HOURS)
    exposure: Floats  # likewise: the hours lived before the day's workout, times their multipliers
    rates: Floats  # likewise: the routine that those two show
    met: Floats  # (CONDITIONS,): the workouts under each
    due: Floats  # likewise: those that would have come without it
    slots: Floats  # (2, K): the workouts near a slot, and the exposure to slots
    earned: Floats  # (K,): the workouts that recent reminders are thought to have added
    tally: Tally = attrs.field(factory=Tally)
    load: float = 0.0  # of reminders
    days: int = 0  # whose outcome is known
    reminded_days: int = 0
    trained_yesterday: bool = False


@attrs.frozen(kw_only=True)
class Routine:
    person: Person

    memory: float = chosen(0.61, 0.1, 0.99)
    load_memory: float = chosen(0.86, 0, 0.99)
    lead_minutes: int = chosen(10, 0, 120)
    condition_workouts: float = chosen(3.0, 0.1, 1e6)
    strict_share: float = chosen(0.15, 0.0001, 0.49)
    changing_share: float = chosen(0.15, 0.0001, 0.49)
    switching: float = chosen(0.003, 0, 1)
    evidence_memory: float = chosen(0.999, 0, 1)

    def start(self) -> Experience:
        table, sums = np.zeros((COUNT, 7, HOURS), np.float32), np.zeros(len(CONDITIONS))
        rates = weekly_rates(table, table, self._first_guess)
        return Experience(
            self._prior, table, table, rates, sums, sums, np.zeros((2, COUNT)), np.zeros(COUNT)
        )

    def update(self, state: Experience, day: Day) -> Experience:
        learnt = state if day.outcome is None else self._learn(state, day)
        return attrs.evolve(
            learnt,
            earned=self.load_memory * learnt.earned,
            load=self.load_memory * (state.load + len(day.delivered)),
            trained_yesterday=day.trained,
        )

    def rates(self, state: Experience, day: Day, trained_yesterday: bool) -> Floats:
        """(K, HOURS): that day's, with no reminder."""
        holds = self.hours.conditions(day, trained_yesterday)
        rates: Floats = self._with_slots(state, day)[0] * self._product(state, holds)
        return rates

    def starts(self, state: Experience) -> Floats:
        """(7, HOURS): the chance that the day's first workout starts then, with no reminder."""
        rates = np.tensordot(state.weights, state.rates, 1)
        starts: Floats = np.exp(rates - rates.cumsum(axis=1)) * -np.expm1(-rates)
        return starts

    def strengths(self, state: Experience, dose: int) -> Floats:
        """(K, 1): s · e^(-w·load), with these reminders in the load."""
        strengths: Floats = (STRENGTHS * np.exp(-WEARS * (state.load + dose)))[:, None]
        return strengths

    def memory_of(self, places: Sequence[int]) -> Floats:
        """(K, HOURS), for reminders in these."""
        memory: Floats = self.fading[:, list(places)].max(axis=1, initial=0)
        return memory

    def factors(self, state: Experience) -> Floats:
        """What each of CONDITIONS multiplies the rate by."""
        prior = self.condition_workouts
        factors: Floats = (state.met + prior * USUAL_FACTORS) / (state.due + prior)
        return factors

    @cached_property
    def hours(self) -> Hours:
        return Hours(self.person.settings, timedelta(minutes=self.lead_minutes))

    @cached_property
    def fading(self) -> Floats:
        """(K, a reminder's hour, any hour)"""
        gaps = np.arange(HOURS) - np.arange(HOURS)[:, None]
        return np.where(gaps >= 0, self.memory ** (np.abs(gaps) / LASTINGS[:, None, None]), 0)

    def _learn(self, state: Experience, day: Day) -> Experience:
        """From the times that were drawn, since a workout cancels those that follow it."""
        weights, weekday, keep = state.weights, day.date.weekday(), self.evidence_memory
        holds = self.hours.conditions(day, state.trained_yesterday)
        (usual, slots), conditions = self._with_slots(state, day), self._product(state, holds)
        drawn = self.hours.drawn(day)
        multipliers = conditions * (1 + self.strengths(state, len(drawn)) * self.memory_of(drawn))
        foretold = usual * multipliers

        first = next((each.start for each in day.workouts if each.has_time_of_day), None)
        place = self.hours.of_start(first) if first else None
        started, lived, evidence = _course(day, place, foretold, weights)
        exposed = multipliers * lived

        workouts, exposure = state.workouts * RETENTION, state.exposure * RETENTION
        workouts[:, weekday] += started * state.rates[:, weekday] / usual  # the rest is a slot's
        exposure[:, weekday] += exposed
        near_slots = state.slots
        if day.context.slots:
            near_slots = keep * near_slots + np.broadcast_arrays(
                started @ (slots > 0), exposed @ slots
            )
        return attrs.evolve(
            state,
            weights=self._reweighed(weights, evidence),
            workouts=workouts,
            exposure=exposure,
            rates=weekly_rates(workouts, exposure, self._first_guess),
            met=keep * state.met + holds @ started,
            due=keep * state.due + holds @ (weights @ (foretold * lived)) / self.factors(state),
            slots=near_slots,
            tally=state.tally.after(day.date, first, self.hours) if first else state.tally,
            earned=state.earned + np.exp(-usual @ conditions) - np.exp(-foretold.sum(axis=1)),
            days=state.days + 1,
            reminded_days=state.reminded_days + bool(drawn),
        )

    def _with_slots(self, state: Experience, day: Day) -> tuple[Floats, Floats]:
        """The rates, and the slots. A slot only tops up, as it may be in the routine already."""
        usual = state.rates[:, day.date.weekday()]
        slots = self.hours.slots(day, state.weights @ usual)
        if not day.context.slots:
            return usual, slots
        kept = (state.slots[0] + PRIOR_SLOTS * USUAL_SLOT_RATE) / (state.slots[1] + PRIOR_SLOTS)
        return np.maximum(usual, kept[:, None] * slots), slots

    def _product(self, state: Experience, holds: Floats) -> Floats:
        product: Floats = np.exp(np.log(self.factors(state)) @ holds)
        return product

    def _reweighed(self, weights: Floats, evidence: Floats) -> Floats:
        """Old evidence fades to the prior, and a routine may change its style on any day."""
        keep = self.evidence_memory
        scores = keep * (np.log(weights) + evidence) + (1 - keep) * np.log(self._prior)
        table = np.exp(scores - scores.max()).reshape(-1, len(STYLES)) + 1e-30
        table += self.switching * (table.sum(axis=1, keepdims=True) * self._styles - table)
        reweighed: Floats = table.ravel() / table.sum()
        return reweighed

    @cached_property
    def _styles(self) -> Floats:
        return np.array(
            [1 - self.strict_share - self.changing_share, self.strict_share, self.changing_share]
        )

    @cached_property
    def _prior(self) -> Floats:
        prior: Floats = RESPONSE_PRIORS * np.resize(self._styles, COUNT)
        return prior

    @cached_property
    def _first_guess(self) -> Floats:
        return first_guess(self.hours.place(0))


def _course(
    day: Day, place: int | None, rates: Floats, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """By hour, the workout, and the time lived without it. Then each hypothesis's log chance."""
    started, lived = np.zeros(HOURS), np.ones(rates.shape)
    if not day.outcome:
        return started, lived, -rates.sum(axis=1)
    if place is None:
        started = weights @ rates / (weights @ rates).sum()
        return (
            started,
            lived - started.cumsum() + started / 2,
            np.log(-np.expm1(-rates.sum(axis=1))),
        )
    rate = rates[:, place].clip(1e-4, 50)
    started[place], lived[:, place + 1 :] = 1, 0
    lived[:, place] = 1 / rate - 1 / np.expm1(rate)  # a half, or less for someone who never misses
    return started, lived, np.log(-np.expm1(-rates[:, place])) - rates[:, :place].sum(axis=1)
