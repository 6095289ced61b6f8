"""Runs the morning on the stored facts, once a day, and queues its reminders."""

from datetime import date, datetime

import attrs

from scop_core import events
from scop_core.decision import Decision
from scop_core.engine.memory import Memory
from scop_core.engine.reporter import Reporter
from scop_core.errors import BrickFailure
from scop_core.morning import decide
from scop_core.records import Context
from scop_core.settings.setup import Setup
from scop_core.store import Store
from scop_core.timetable import DAY


@attrs.frozen
class Planner:
    _store: Store
    _setup: Setup
    _memory: Memory
    _reporter: Reporter

    def next_day(self, now: datetime) -> date:
        """The first day still to plan. Days only go forward, even for someone flying west."""
        today = self._setup.settings.timetable.day_of(now)
        extent = self._store.decisions.extent()
        return max(today, extent.last + DAY) if extent else today

    def next_morning(self, now: datetime) -> datetime:
        return self._setup.settings.timetable.times(self.next_day(now)).plan_at

    def plan(self, now: datetime) -> list[events.Event]:
        """Plan today, unless that is done. The events are for after the commit."""
        store, settings = self._store, self._setup.settings
        day = settings.timetable.day_of(now)
        if day != self.next_day(now):
            return []
        if slots := settings.slots_on(day):
            store.surroundings.set_context("settings", day, Context(slots), now)
        store.db.set_mark("replay", None)
        try:
            morning, decision = decide(self._setup.bricks, self._memory.today(now))
        except BrickFailure as failure:
            self._reporter.brick_failed(failure, now)
            reason = f"No reminder, because the {failure.brick} failed."
            silence = self._log(Decision(day=day, made_at=now, reason=reason))
            return [events.DoseDrawn(self._setup.person.name, day, silence)]
        store.problems.resolve_bricks()
        for cap in morning.room.caps.values():
            if cap.notice:
                self._reporter.notice(cap.notice, now, from_rule=True)
        person = self._setup.person.name
        return [
            events.ObservationReceived(person, day, morning.today.yesterday),
            events.BeliefUpdated(person, day, morning.today.belief),
            events.RiskComputed(person, day, morning.forecast),
            events.DoseDrawn(person, day, self._log(decision)),
        ]

    def replay(self, now: datetime) -> list[events.Event]:
        """After a fact about an earlier day changed: one event, with the final belief."""
        if not self._store.db.mark("replay"):
            return []
        self._store.db.set_mark("replay", None)
        try:
            today = self._memory.today(now)
        except BrickFailure as failure:
            self._reporter.brick_failed(failure, now)
            return []
        return [events.BeliefUpdated(self._setup.person.name, today.date, today.belief)]

    def _log(self, decision: Decision) -> Decision:
        if self._setup.live_trackers:
            decision = attrs.evolve(decision, tracked=True)
        for due, tone in zip(decision.instants, decision.tone, strict=True):
            self._store.messages.plan("reminder", decision.day, due, tone, decision.made_at)
        return self._store.decisions.add(decision, self._setup.record)
