"""Workouts, each stored once however often it is read."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

import attrs

from scop_core.errors import ScopError
from scop_core.records import Workout, as_utc
from scop_core.store.database import Database
from scop_core.timetable import Timetable

_COLUMNS = "start, utc_offset, minutes, sport, load, source, source_id, id, day"


@attrs.define
class Tally:
    added: int = 0
    corrected: int = 0
    known: int = 0  # stored already, or deleted by the person


class Workouts:
    def __init__(self, db: Database, min_minutes: int) -> None:
        self._db = db
        self.min_minutes = min_minutes

    def add(self, workouts: Iterable[Workout], timetable: Timetable, now: datetime) -> Tally:
        tally, days = Tally(), []
        # Of two versions in one batch the longer wins, so that their order does not matter.
        batch = {_identity(each): each for each in sorted(workouts, key=lambda w: w.minutes)}
        for workout in sorted(batch.values(), key=lambda each: as_utc(each.start)):
            wall = _wall(workout)
            row = self._db.execute(
                f"select removed_at, identity, {_COLUMNS} from workouts"
                " where identity = ? or wall = ? order by id desc",
                *(_identity(workout), wall),
            ).fetchone()
            stored = _workout(row[2:]) if row and not row[0] else None
            if stored and row[1] != _identity(workout):  # it keeps the zone that it was read in
                workout = attrs.evolve(workout, start=stored.start, day=stored.day)
            was_deleted = row and not stored and workout.source != "manual"
            if was_deleted or (stored and _substance(stored) == _substance(workout)):
                tally.known += 1
                continue
            if stored:
                self._db.execute("update workouts set removed_at = ? where id = ?", now, stored.id)
                days.append(stored.day or date.min)
            tally.corrected += bool(stored)
            tally.added += not stored
            if not workout.day:
                local = workout.start.astimezone(timetable.zone)
                workout = attrs.evolve(workout, start=local, day=timetable.day_of(local))
            days.append(workout.day or date.min)
            self._insert(workout, wall, stored.id if stored else None, now)
        if days:
            self._db.fact_changed(min(days), now)
        return tally

    def restore_replaced(self, workout: Workout, now: datetime) -> None:
        """Bring back the version that this workout corrected, if there was one."""
        sql = f"select wall, replaces, {_COLUMNS} from workouts"
        sql += " where id = (select replaces from workouts where id = ?)"
        for row in self._db.execute(sql, workout.id).fetchall():
            earlier = _workout(row[2:])
            self._insert(earlier, row[0], row[1], now)
            self._db.fact_changed(earlier.day or date.min, now)

    def stored(self, workout: Workout) -> Workout:
        return self._select("identity = ?", _identity(workout))[0]

    def remove(self, workout_id: int, now: datetime) -> Workout:
        for workout in self._select("id = ?", workout_id):
            self._db.execute("update workouts set removed_at = ? where id = ?", now, workout_id)
            self._db.fact_changed(workout.day or date.min, now)
            return workout
        raise ScopError(f"There is no workout {workout_id}. `scop workouts` lists them.")

    def between(self, first: date, last: date) -> list[Workout]:
        """Oldest first. What Done logged gives way to a real record of the same day."""
        workouts = self._select("day between ? and ? order by day, start", first, last)
        recorded = {w.day for w in workouts if w.source != "reply" and self.counts(w)}
        return [w for w in workouts if w.source != "reply" or w.day not in recorded]

    def counts(self, workout: Workout) -> bool:
        return workout.minutes >= self.min_minutes or workout.source == "reply"

    def logged_by(self, reply_id: int) -> list[Workout]:
        return self._select("identity = ?", f"reply|{reply_id}")

    def last_manual(self) -> Workout | None:
        return next(iter(self._select("source = 'manual' order by id desc limit 1")), None)

    def manual_span(self, before: date) -> tuple[date, date] | None:
        manual = "from workouts where source = 'manual' and removed_at is null and day < ?1"
        sql = f"select (select min(day) {manual}), (select max(day) {manual})"
        first, last = self._db.execute(sql, before).fetchone()
        return (date.fromisoformat(first), date.fromisoformat(last)) if first else None

    def day_of_last(self, count: int, until: date) -> date:
        return self._db.day_of_last(
            "workouts where removed_at is null and source != 'reply'", count, until
        )

    def _insert(
        self, workout: Workout, wall: str | None, replaces: int | None, now: datetime
    ) -> None:
        offset = (workout.start.utcoffset() or timedelta()).total_seconds()
        self._db.execute(
            "insert into workouts values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null)",
            *(_identity(workout), wall, replaces, workout.day, as_utc(workout.start), offset),
            *(workout.minutes, workout.sport, workout.load, workout.source, workout.source_id, now),
        )

    def _select(self, condition: str, *values: object) -> list[Workout]:
        sql = f"select {_COLUMNS} from workouts where removed_at is null and {condition}"
        return [_workout(row) for row in self._db.execute(sql, *values)]


def _identity(workout: Workout) -> str:
    if workout.source_id is not None:
        return f"{workout.source}|{workout.source_id}"
    return f"{as_utc(workout.start).isoformat()}|{workout.sport}"


def _wall(workout: Workout) -> str | None:
    is_wall_time = isinstance(workout.start.tzinfo, ZoneInfo)
    if workout.source == "manual" or workout.source_id is not None or not is_wall_time:
        return None
    return f"{workout.start.replace(tzinfo=None).isoformat()}|{workout.sport}"


def _substance(workout: Workout) -> tuple[object, ...]:
    return as_utc(workout.start), workout.minutes, workout.sport, workout.load


def _workout(row: tuple[Any, ...]) -> Workout:
    start, offset, minutes, sport, load, source, source_id, workout_id, day = row
    local = datetime.fromisoformat(start).astimezone(timezone(timedelta(seconds=offset)))
    return Workout(
        local, minutes, sport, load, source, source_id, workout_id, date.fromisoformat(day)
    )
