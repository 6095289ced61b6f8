"""Reads workouts, which are merged from each source's records as they are read."""

from collections import defaultdict
from datetime import date, datetime, timedelta, timezone
from typing import Any

import attrs

from scop_core import merging
from scop_core.errors import ScopError
from scop_core.settings.model import Settings
from scop_core.store.database import Database
from scop_core.store.grouping import by_day
from scop_core.workout import BY_HAND, Workout

AS_STORED = (
    *("minutes", "sport", "load", "source", "source_id"),
    *("heart_rate", "elapsed_minutes", "precision", "activity"),
)  # in the order of Workout's fields
COLUMNS = ", ".join(("deleted_at", "start", "utc_offset", "day", *AS_STORED, "id"))
Row = tuple[Any, ...]


class Workouts:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._settings = settings

    def between(self, first: date, last: date) -> list[Workout]:
        """Oldest first. What Done logged gives way to a real workout of the same day."""
        return self._merged(self._groups(first, last), first, last)

    def revisions(self, after_days: int) -> dict[date, list[Row]]:
        """For each day with a record that changed that long after it, all its rows, for `as_of`."""
        rows, days = defaultdict(list), set()
        latest = "max(recorded_at, coalesce(removed_at, ''), coalesce(deleted_at, ''))"
        sql = (
            f"select day, {latest} > date(day, ?), recorded_at, removed_at, {COLUMNS} from workouts"
        )
        for text, is_late, *row in self._db.execute(sql, f"+{after_days} days"):
            day = date.fromisoformat(text)
            for near in (*around(day, day), day):
                rows[near].append(tuple(row))
                days |= {near} if is_late else set()
        return {day: rows[day] for day in days}

    def as_of(self, rows: list[Row], day: date, instant: datetime) -> list[Workout]:
        """That day's workouts, as they were known then."""
        then = instant.isoformat()
        standing = [
            (deleted_at and deleted_at <= then, *row)
            for recorded_at, removed_at, deleted_at, *row in rows
            if recorded_at <= then and not (removed_at and removed_at <= then)
        ]
        return self._merged(_grouped(standing), day, day)

    def _merged(self, groups: list[merging.Group], first: date, last: date) -> list[Workout]:
        merged = (each for group in groups for each in self._listed(group))
        workouts = [each for each in merged if first <= (each.day or first) <= last]
        recorded = {w.day for w in workouts if w.source != "reply" and self._settings.counts(w)}
        kept = (w for w in workouts if w.source != "reply" or w.day not in recorded)
        return sorted(kept, key=lambda workout: (workout.day, workout.start))

    def get(self, workout_id: int) -> Workout:
        workout, *duplicates = self._listed(self._group_of(workout_id))
        if workout_id in (each.id for each in duplicates):
            raise ScopError(f"Workout {workout_id} only repeats {workout.id}, and does not count.")
        return workout

    def logged_by(self, reply_id: int) -> list[Workout]:
        return self._live("identity = ?", f"reply|{reply_id}")

    def last_by_hand(self) -> Workout | None:
        return next(iter(self._live(f"source in {BY_HAND} order by id desc limit 1")), None)

    def day_of_last(self, count: int, until: date) -> date:
        """A day from which there are at least `count` workouts, if there are that many."""
        rows, first = count, until
        while first > date.min and len(self.between(first, until)) < count:
            first = self._db.day_of_last("workouts where removed_at is null", rows, until)
            rows *= 2
        return first

    def manual_span(self, before: date) -> tuple[date, date] | None:
        manual = "from workouts where source = 'manual' and removed_at is null"
        manual += " and deleted_at is null and day < ?1"
        sql = f"select (select min(day) {manual}), (select max(day) {manual})"
        first, last = self._db.execute(sql, before).fetchone()
        return (date.fromisoformat(first), date.fromisoformat(last)) if first else None

    def _listed(self, group: merging.Group) -> list[Workout]:
        """The workout, then any duplicates of it."""
        if not (again := merging.duplicates(group)):
            return [merging.combine(group, self._settings)]
        workout = merging.combine([each for each in group if each not in again], self._settings)
        copies = (merging.combine([each], self._settings) for each in again)
        return [workout, *(attrs.evolve(each, duplicate_of=workout.id) for each in copies)]

    def _groups(self, first: date, last: date) -> list[merging.Group]:
        """With a day's margin, since one workout's records can fall either side of day_start."""
        sql = f"select {COLUMNS} from workouts where removed_at is null and day between ? and ?"
        return _grouped(self._db.execute(sql, *around(first, last)).fetchall())

    def _group_of(self, record_id: int) -> merging.Group:
        for record in self._live("id = ?", record_id):
            for group in self._groups(record.day or date.min, record.day or date.max):
                if record in group:
                    return group
        raise ScopError(f"There is no workout {record_id}. `scop workouts` lists them.")

    def _live(self, condition: str, *values: object) -> list[Workout]:
        sql = f"select {COLUMNS} from workouts where removed_at is null and deleted_at is null"
        return [from_row(row) for row in self._db.execute(f"{sql} and {condition}", *values)]


def _grouped(rows: list[Row]) -> list[merging.Group]:
    if not rows:
        return []
    deleted = by_day(from_row(row) for row in rows if row[0])
    live = [each for row in rows if not row[0] and not is_hidden(each := from_row(row), deleted)]
    replies = [[each] for each in live if each.source == "reply"]
    return merging.group(each for each in live if each.source != "reply") + replies


def is_hidden(record: Workout, deleted: dict[date | None, list[Workout]]) -> bool:
    others = deleted.get(record.day, ()) if record.source != "reply" else ()
    return any(merging.is_copy_of(record, each) for each in others if each.source != "reply")


def around(first: date, last: date) -> tuple[date, date]:
    earlier, later = max(first.toordinal() - 1, 1), min(last.toordinal() + 1, date.max.toordinal())
    return date.fromordinal(earlier), date.fromordinal(later)


def from_row(row: Row) -> Workout:
    _, start, offset, day, *fields = row
    local = datetime.fromisoformat(start).astimezone(timezone(timedelta(seconds=offset)))
    return Workout(local, *fields, day=date.fromisoformat(day))  # type: ignore[misc]
