"""Workouts, each stored once however often it is read."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from typing import Any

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
        for identity, workout in sorted(batch.items(), key=lambda item: as_utc(item[1].start)):
            start = as_utc(workout.start)
            stored = self._db.execute(
                "select id, day, removed_at, start, minutes, sport, load from workouts"
                " where identity = ? order by id desc",
                identity,
            ).fetchone()
            if stored and not stored[2]:
                if stored[3:] == (start.isoformat(), workout.minutes, workout.sport, workout.load):
                    tally.known += 1
                    continue
                self._db.execute("update workouts set removed_at = ? where id = ?", now, stored[0])
                days.append(date.fromisoformat(stored[1]))
                tally.corrected += 1
            elif stored and workout.source != "manual":
                tally.known += 1
                continue
            else:
                tally.added += 1
            days.append(workout.day or timetable.day_of(start))
            offset = start.astimezone(timetable.zone).utcoffset() or timedelta()
            self._db.execute(
                "insert into workouts values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null)",
                *(identity, days[-1], start, offset.total_seconds(), workout.minutes),
                *(workout.sport, workout.load, workout.source, workout.source_id, now),
            )
        if days:
            self._db.fact_changed(min(days), now)
        return tally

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

    def first_day(self) -> date | None:
        day = self._db.value("select min(day) from workouts where removed_at is null")
        return date.fromisoformat(day) if day else None

    def _select(self, condition: str, *values: object) -> list[Workout]:
        sql = f"select {_COLUMNS} from workouts where removed_at is null and {condition}"
        return [_workout(row) for row in self._db.execute(sql, *values)]


def _identity(workout: Workout) -> str:
    if workout.source_id is not None:
        return f"{workout.source}|{workout.source_id}"
    return f"{as_utc(workout.start).isoformat()}|{workout.sport}"


def _workout(row: tuple[Any, ...]) -> Workout:
    start, offset, minutes, sport, load, source, source_id, workout_id, day = row
    local = datetime.fromisoformat(start).astimezone(timezone(timedelta(seconds=offset)))
    return Workout(
        local, minutes, sport, load, source, source_id, workout_id, date.fromisoformat(day)
    )
