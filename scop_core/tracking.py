"""Brings in what the live trackers know, and works out how far it reaches."""

from datetime import date, datetime, timedelta

import attrs

from scop_core.errors import PLUGIN_ERRORS, ScopError, describe
from scop_core.records import Sync, as_utc
from scop_core.reporter import Reporter
from scop_core.settings.setup import Setup
from scop_core.store import Store
from scop_core.timetable import DAY

OVERLAP = timedelta(days=14)  # asked for again, to catch late and corrected workouts


@attrs.frozen
class Tracking:
    _store: Store
    _setup: Setup
    _reporter: Reporter

    def refresh(self, now: datetime) -> None:
        """Ask each tracker. No transaction is open while one answers."""
        store = self._store
        for label, tracker in self._setup.trackers.items():
            with store.db.transaction():
                reach = store.db.mark(label)
                store.db.set_mark("tracking", min(store.db.mark("tracking") or now, now))
            try:
                if label in self._setup.broken:
                    raise ScopError(self._setup.broken[label].cause)
                sync = tracker.fetch(reach and min(reach, now) - OVERLAP, now)
                with store.db.transaction():
                    self._take(label, sync, now)
            except PLUGIN_ERRORS as error:
                self._reporter.problem(label, describe(error), now)

    def _take(self, label: str, sync: Sync, now: datetime) -> None:
        """Only adds and corrects, so an empty or partial answer loses nothing."""
        store, timetable = self._store, self._setup.settings.timetable
        name = label.partition(" ")[2].strip('"')
        workouts = [attrs.evolve(w, source=name, day=None) for w in sync.workouts if w.start <= now]
        store.workouts.add(workouts, timetable, now)
        for day, context in sync.context.items():
            store.surroundings.set_context(label, day, context, now)
        if sync.synced_until:
            reach = min(as_utc(sync.synced_until), now)
            earlier = store.db.mark(label)
            store.db.set_mark(label, earlier if earlier and reach < earlier <= now else reach)
        self._cover(min((timetable.day_of(w.start) for w in workouts), default=date.max), now)
        store.problems.resolve(label)

    def _cover(self, oldest: date, now: datetime) -> None:
        """A day is known once every tracker has synced after its window."""
        store, timetable = self._store, self._setup.settings.timetable
        marks = [store.db.mark(label) for label in self._setup.trackers]
        reach = min(filter(None, marks), default=None)
        if reach is None or None in marks:
            return
        last = timetable.day_of(reach)
        times = timetable.times(last)
        if reach < (times.open[-1].end if times.open else times.end):
            last -= DAY
        today = timetable.day_of(now)
        first, known_until = store.surroundings.covered_by("trackers") or (today, last)
        if known_until <= today:  # else a clock that was ahead wrote it
            last = max(last, known_until)
        first_asked = timetable.day_of(store.db.mark("tracking") or now)
        store.surroundings.cover("trackers", (min(first, oldest, first_asked), last), now)
