"""Runs past mornings again, on what was known at the time, as they were or with other settings."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any

import attrs

from scop_core import draws
from scop_core.bricks import Bricks, Draw, Morning
from scop_core.day import Today
from scop_core.decision import Decision
from scop_core.dice import Dice
from scop_core.engine.memory import Memory
from scop_core.errors import BrickFailure, ScopError
from scop_core.host import Host
from scop_core.morning import decide
from scop_core.records import Span
from scop_core.settings.model import Person, Settings
from scop_core.settings.recorded import set_up_again
from scop_core.shield import Cap
from scop_core.store.timeline import Timeline

ON_TIME = timedelta(minutes=10)
STALE_RULE = "stale_tracker"  # how far a tracker had synced is not kept, so its word is replayed


@attrs.frozen(eq=False)
class Rerun:
    decision: Decision
    _morning: Morning
    _bricks: Bricks

    def chance_of(self, other: Decision) -> float:
        """That of drawing just the dose, times and tones of another decision of the same day."""
        morning, room, dose = self._morning, self._morning.room, other.drawn_dose
        chance = self.decision.propensity.get(dose, 0.0)
        minutes = tuple(map(morning.today.times.minute, other.instants))
        if not (chance and dose):
            return chance
        if not (room.allows(minutes) and set(other.tone) <= set(room.tones)):
            return 0.0
        schedule = draws.propose(self._bricks, morning).schedule or morning.schedule
        chance *= _chance(schedule, (), dose, minutes, self._dice("times"))
        tone = self._bricks.tone
        return chance and chance * _chance(
            tone, (morning,), minutes, other.tone, self._dice("tone")
        )

    def _dice(self, stage: str) -> Dice:
        return Dice(self._morning.today.settings.seed, self.decision.day, stage)


def _chance(
    brick: Any, context: tuple[Any, ...], given: Any, values: tuple[Any, ...], dice: Dice
) -> float:
    """A brick that draws the same again gives the chance itself. Otherwise it must be asked."""
    drawn: Draw[Any] = brick.draw(*context, given, dice)
    if tuple(drawn.values) == values:
        return drawn.probability
    if not hasattr(brick, "probability"):
        raise ScopError(
            f"{type(brick).__name__} has no probability() method, so it cannot "
            "be compared with the log."
        )
    return float(brick.probability(*context, *([given] if context else []), values))


@attrs.frozen
class Replayed:
    logged: Decision
    again: Rerun | None
    why_not: str = ""


@attrs.frozen
class _Said:
    """A shield rule that repeats what the log has of it."""

    cap: Cap

    def limit(self, today: Today) -> Cap:
        return self.cap


def replay(
    timeline: Timeline,
    decisions: Sequence[Decision],
    first: date,
    changes: Mapping[str, Any] | None,
    host: Host,
    person: Person,
) -> Iterator[Replayed]:
    """Each morning follows the real days before it, whatever it would itself have drawn."""
    record: object = None
    for logged in decisions:
        with timeline.store.db.transaction():
            timeline.advance(logged.made_at)
            replayed = None
            try:
                if logged.day >= first and logged.settings != record:
                    setup = set_up_again(logged.settings, changes, host, person)
                    usual = set_up_again(logged.settings, None, host, person).settings
                    timeline.use(setup.settings)
                    record, memory = logged.settings, Memory(timeline.store, setup)
                if logged.day >= first:
                    today = memory.today(_planned_at(logged, usual, setup.settings))
                    bricks = with_logged_rules(setup.bricks, logged, today, all_of_them=not changes)
                    morning, decision = decide(bricks, today)
                    replayed = Replayed(logged, Rerun(decision, morning, bricks))
            except (BrickFailure, ScopError) as error:
                replayed = Replayed(logged, None, str(error))
            timeline.log(logged)
        if replayed:
            yield replayed


def _planned_at(logged: Decision, usual: Settings, changed: Settings) -> datetime:
    """Another window or plan_at moves the morning, but not to before a coach that was late."""
    was, would_be = (each.timetable.times(logged.day).plan_at for each in (usual, changed))
    if would_be == was:
        return logged.made_at
    return would_be if logged.made_at - was < ON_TIME else max(would_be, logged.made_at)


def with_logged_rules(
    bricks: Bricks, logged: Decision, today: Today, *, all_of_them: bool
) -> Bricks:
    edges = [
        today.times.start,
        *(edge for span in logged.open_spans for edge in span),
        today.times.end,
    ]
    closed = tuple(map(Span, edges[::2], edges[1::2])) * all_of_them
    said = {
        each.rule: _Said(
            Cap(
                each.dose,
                reason=each.reason,
                ceiling=each.ceiling,
                blocked=closed,
                excuses=logged.excused,
            )
        )
        for each in logged.limits
        if all_of_them or each.rule == STALE_RULE
    }
    return attrs.evolve(bricks, shield={**bricks.shield, **said})
