"""The workouts that the person logs, imports, corrects and deletes. Any of it can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any

import attrs

from scop_core.errors import ScopError
from scop_core.settings.model import Settings
from scop_core.store import Store
from scop_core.store.workout_book import Tally
from scop_core.workout import Workout


@attrs.frozen
class Diary:
    _store: Store
    _settings: Settings

    def log(self, record: Workout, now: datetime) -> Workout:
        record.refuse_if_after(now, self._settings.timezone)
        self._store.workouts.add([record], now)
        self._store.db.set_mark("last delete", None)
        self._cover_history(now)
        return self._store.workouts.containing(record)

    def add_history(
        self, records: Sequence[Workout], logs: Iterable[tuple[datetime, datetime]], now: datetime
    ) -> Tally:
        """Within each log's span, a day without a workout is known to have had none."""
        for record in records:
            record.refuse_if_after(now, self._settings.timezone)
        tally = self._store.workouts.add(records, now)
        self._store.surroundings.cover_logs(logs, self._settings.timetable, now)
        if tally.added or tally.merged or tally.corrected:
            self._store.db.set_mark("last import", now)
        return tally

    def undo_import(self, now: datetime) -> None:
        imported_at = self._store.db.mark("last import")
        if imported_at is None:
            raise ScopError("There is no import to take back.")
        self._store.workouts.undo_add(imported_at, now)
        self._store.surroundings.uncover_logs(imported_at, now)
        self._store.trackers.forget_files()
        self._store.db.set_mark("last import", None)

    def correct(self, workout_id: int, changes: Mapping[str, Any], now: datetime) -> Workout:
        """A record of the person's own, which outranks every source's."""
        workout = self._store.workouts.get(workout_id)
        fields: dict[str, Any] = {
            "start": workout.start,
            "minutes": workout.minutes,
            "sport": workout.activity,
        }
        record = Workout(**{**fields, **changes}, source="correction")
        # It would not merge with the old records, so it takes their place.
        if record.start != workout.start or workout.precision == "rough":
            self._store.workouts.delete(workout_id, now)
            load = None if workout.load_is_estimated else workout.load
            record = attrs.evolve(record, load=load, heart_rate=workout.heart_rate)
        return self.log(record, now)

    def delete(self, workout_id: int, now: datetime) -> Workout:
        workout = self._store.workouts.get(workout_id)
        self._store.workouts.delete(workout_id, now)
        self._store.db.set_mark("last delete", now)
        self._cover_history(now)
        return workout

    def undo_log(self, now: datetime) -> Workout | None:
        """The workout that was taken back, or None if it was a deletion."""
        if deleted_at := self._store.db.mark("last delete"):
            self._store.workouts.undelete(deleted_at, now)
            self._store.db.set_mark("last delete", None)
            self._cover_history(now)
            return None
        last = self._store.workouts.last_by_hand()
        if last is None:
            raise ScopError("You have logged no workout by hand, so there is none to undo.")
        self._store.workouts.withdraw(last, now)
        self._cover_history(now)
        return last

    def _cover_history(self, now: datetime) -> None:
        """Workouts logged by hand from before the coach started are a history too."""
        extent = self._store.decisions.extent()
        span = self._store.workouts.manual_span(before=extent.first if extent else date.max)
        self._store.surroundings.cover("manual", span, now)
