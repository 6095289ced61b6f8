"""Each source's records of workouts: stored once, however often read, and merged on reading."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from typing import Any

import attrs

from scop_core import merging
from scop_core.errors import ScopError
from scop_core.records import as_utc
from scop_core.settings.model import Settings
from scop_core.store.database import Database
from scop_core.workout import BY_HAND, Workout

_AS_STORED = (
    *("minutes", "sport", "load", "source", "source_id"),
    *("heart_rate", "elapsed_minutes", "precision", "activity"),
)  # in the order of Workout's fields
_COLUMNS = ", ".join(("deleted_at", "start", "utc_offset", "day", *_AS_STORED, "id"))
_INSERT = (
    f"insert into workouts (identity, replaces, recorded_at, start, utc_offset, day,"
    f" {', '.join(_AS_STORED)}) values ({', '.join('?' * (6 + len(_AS_STORED)))})"
)


@attrs.define
class Tally:
    """What became of some records."""

    added: int = 0
    merged: int = 0  # into a workout that another record describes too
    corrected: int = 0
    known: int = 0  # stored already, or deleted by the person

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(attrs.astuple(self), attrs.astuple(other), strict=True)))


class Workouts:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._settings = settings

    def add(self, records: Iterable[Workout], now: datetime, *, trust_ids: bool = False) -> Tally:
        """With `trust_ids`, a source_id alone names a record, so its start can be corrected too."""
        tally, changes, batch = Tally(), [], {}
        # Of two versions in one batch the longer wins, so that their order does not matter.
        for record in sorted(records, key=lambda each: (each.minutes, each.heart_rate or 0)):
            tally.known += (identity := _identity(record, trust_ids)) in batch
            batch[identity] = record
        for identity, record in sorted(batch.items(), key=lambda item: as_utc(item[1].start)):
            sql = f"select {_COLUMNS} from workouts where identity = ? and removed_at is null"
            row = self._db.execute(sql, identity).fetchone()
            stored = _record(row) if row else None
            record = self._placed(record, stored)
            if row and (record.source not in BY_HAND if row[0] else _same(record, _record(row))):
                tally.known += 1
            else:
                changes.append((identity, record, stored))
        if changes:
            days = [each.day or date.min for _, new, old in changes for each in (new, old) if each]
            before = self.between(*(span := _around(min(days), max(days))))
            for identity, record, stored in changes:
                if stored:
                    self._set("removed_at", now, [stored])
                self._insert(identity, record, stored.id if stored else None, now)
            grown = self._note_changes(before, span, now)
            tally.corrected = sum(stored is not None for _, _, stored in changes)
            tally.added = min(max(grown, 0), len(changes) - tally.corrected)
            tally.merged = len(changes) - tally.corrected - tally.added
        return tally

    def containing(self, record: Workout) -> Workout:
        """The workout that a stored record is part of."""
        sql = "select id from workouts where identity = ? and removed_at is null"
        return self.get(self._db.value(sql, _identity(record, trust_ids=False)))

    def get(self, workout_id: int) -> Workout:
        workout, *duplicates = self._listed(self._group_of(workout_id))
        if workout_id in (each.id for each in duplicates):
            raise ScopError(f"Workout {workout_id} only repeats {workout.id}, and does not count.")
        return workout

    def delete(self, workout_id: int, now: datetime) -> None:
        """Its records stay, marked, so that no source brings it back."""
        records = self._group_of(workout_id)
        days = [record.day or date.min for record in records]
        before = self.between(*(span := _around(min(days), max(days))))
        self._set("deleted_at", now, records)
        self._note_changes(before, span, now)

    def withdraw(self, record: Workout, now: datetime) -> None:
        """As if it had never been recorded. What it replaced or deleted comes back."""
        span = _around(record.day or date.min, record.day or date.max)
        before = self.between(*span)
        sql = "select replaces, recorded_at, identity from workouts where id = ?"
        replaced, recorded_at, identity = self._db.execute(sql, record.id).fetchone()
        self._set("removed_at", now, [record])
        sql = f"select replaces, {_COLUMNS} from workouts where id = ? and deleted_at is null"
        for row in self._db.execute(sql, replaced).fetchall():
            self._insert(identity, _record(row[1:]), row[0], now)
        moved_from = self._db.value(
            "select min(day) from workouts where deleted_at = ?", recorded_at
        )
        if record.source == "correction" and moved_from:
            self._db.execute(
                "update workouts set deleted_at = null where deleted_at = ?", recorded_at
            )
            self._db.fact_changed(_around(date.fromisoformat(moved_from), date.max)[0], now)
        self._note_changes(before, span, now)

    def between(self, first: date, last: date) -> list[Workout]:
        """Oldest first. What Done logged gives way to a real workout of the same day."""
        merged = (each for group in self._groups(first, last) for each in self._listed(group))
        workouts = [each for each in merged if first <= (each.day or first) <= last]
        recorded = {w.day for w in workouts if w.source != "reply" and self._settings.counts(w)}
        kept = (w for w in workouts if w.source != "reply" or w.day not in recorded)
        return sorted(kept, key=lambda workout: (workout.day, workout.start))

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
        again = merging.duplicates(group)
        workout = merging.combine([each for each in group if each not in again], self._settings)
        copies = (merging.combine([each], self._settings) for each in again)
        return [workout, *(attrs.evolve(each, duplicate_of=workout.id) for each in copies)]

    def _groups(self, first: date, last: date) -> list[merging.Group]:
        """With a day's margin, since one workout's records can fall either side of day_start."""
        sql = f"select {_COLUMNS} from workouts where removed_at is null and day between ? and ?"
        live, replies, deleted = [], [], defaultdict(list)
        for row in self._db.execute(sql, *_around(first, last)):
            record = _record(row)
            if row[0]:
                deleted[record.day].append(record)
            elif record.source == "reply":
                replies.append([record])
            else:
                live.append(record)
        if deleted:
            live = [r for r in live if not any(merging.is_copy_of(r, d) for d in deleted[r.day])]
        return (merging.group(live) if live else []) + replies

    def _group_of(self, record_id: int) -> merging.Group:
        for record in self._live("id = ?", record_id):
            for group in self._groups(record.day or date.min, record.day or date.max):
                if record in group:
                    return group
        raise ScopError(f"There is no workout {record_id}. `scop workouts` lists them.")

    def _placed(self, record: Workout, stored: Workout | None) -> Workout:
        """With its day and clock, which it keeps wherever the person is when it is read again."""
        if stored and (record.precision != "instant" or as_utc(record.start) == stored.start):
            start, day = stored.start, stored.day
        else:
            timetable = self._settings.timetable
            start = (
                record.start
                if record.start.utcoffset()
                else record.start.astimezone(timetable.zone)
            )
            day = record.day or timetable.day_of(start)
        return attrs.evolve(record, start=start, day=day)

    def _insert(self, identity: str, record: Workout, replaces: int | None, now: datetime) -> None:
        offset = (record.start.utcoffset() or timedelta()).total_seconds()
        fields = (getattr(record, name) for name in _AS_STORED)
        self._db.execute(
            _INSERT, identity, replaces, now, as_utc(record.start), offset, record.day, *fields
        )

    def _set(self, column: str, now: datetime, records: list[Workout]) -> None:
        for record in records:
            self._db.execute(f"update workouts set {column} = ? where id = ?", now, record.id)

    def _note_changes(self, before: list[Workout], span: tuple[date, date], now: datetime) -> int:
        """Replay from the first day whose workouts differ. Returns how many more there are."""
        after = self.between(*span)
        self._db.facts_version += 1
        if changed := set(before) ^ set(after):
            self._db.fact_changed(min(each.day or date.min for each in changed), now)
        return sum(not w.duplicate_of for w in after) - sum(not w.duplicate_of for w in before)

    def _live(self, condition: str, *values: object) -> list[Workout]:
        sql = f"select {_COLUMNS} from workouts where removed_at is null and deleted_at is null"
        return [_record(row) for row in self._db.execute(f"{sql} and {condition}", *values)]


def _around(first: date, last: date) -> tuple[date, date]:
    earlier, later = max(first.toordinal() - 1, 1), min(last.toordinal() + 1, date.max.toordinal())
    return date.fromordinal(earlier), date.fromordinal(later)


def _identity(record: Workout, trust_ids: bool) -> str:
    """A file's ids may clash with another file's, so there the start is part of the name."""
    origin = f"{record.source}|{record.source_id or ''}"
    if record.source == "reply" or (trust_ids and record.source_id):
        return origin
    start = (
        as_utc(record.start) if record.precision == "instant" else record.start.replace(tzinfo=None)
    )
    return f"{origin}|{start.isoformat()}|{record.activity * (record.source != 'correction')}"


def _same(record: Workout, stored: Workout) -> bool:
    names = ("start", *_AS_STORED)
    return all(getattr(record, name) == getattr(stored, name) for name in names)


def _record(row: tuple[Any, ...]) -> Workout:
    _, start, offset, day, *fields = row
    local = datetime.fromisoformat(start).astimezone(timezone(timedelta(seconds=offset)))
    return Workout(local, *fields, day=date.fromisoformat(day))  # type: ignore[misc]
