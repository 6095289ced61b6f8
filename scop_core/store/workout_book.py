"""Writes each source's records of workouts: once, however often they are read."""

from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta

import attrs

from scop_core.records import as_utc
from scop_core.store.grouping import by_day
from scop_core.store.workouts import (
    AS_STORED,
    COLUMNS,
    Workouts,
    around,
    from_row,
    is_hidden,
)
from scop_core.workout import BY_HAND, TYPED, Workout

_INSERT = (
    f"insert into workouts (identity, replaces, recorded_at, start, utc_offset, day,"
    f" {', '.join(AS_STORED)}) values ({', '.join('?' * (6 + len(AS_STORED)))})"
)

# An identity, its record, and the one that it replaces
Change = tuple[str, Workout, Workout | None]


@attrs.define
class Tally:
    """What became of some records."""

    added: int = 0
    merged: int = 0  # into a workout that another record describes too
    corrected: int = 0
    known: int = 0  # stored already
    deleted: int = 0  # by the person, earlier

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(attrs.astuple(self), attrs.astuple(other), strict=True)))


class WorkoutBook(Workouts):
    def add(self, records: Iterable[Workout], now: datetime, *, trust_ids: bool = False) -> Tally:
        """With `trust_ids`, a source_id alone names a record, so its start can be corrected too."""
        tally, changes, batch = Tally(), [], {}
        # Of two versions in one batch the longer wins, so that their order does not matter.
        for record in sorted(records, key=lambda each: (each.minutes, each.heart_rate or 0)):
            tally.known += (identity := _identity(record, trust_ids)) in batch
            batch[identity] = record
        for identity, record in sorted(batch.items(), key=lambda item: as_utc(item[1].start)):
            sql = f"select {COLUMNS} from workouts where identity = ? and removed_at is null"
            row = self._db.execute(sql, identity).fetchone()
            stored = from_row(row) if row else None
            record = self._placed(record, stored)
            if row and row[0] and record.source not in BY_HAND:
                tally.deleted += 1
            elif stored and not row[0] and _same(record, stored):
                tally.known += 1
            else:
                changes.append((identity, record, stored))
        if changes:
            self._apply(self._as_edits(changes, batch.keys()), tally, now)
        return tally

    def undo_add(self, added_at: datetime, now: datetime) -> None:
        """Withdraw the records that files gave at that instant, and restore what each replaced."""
        added = f"recorded_at = ? and removed_at is null and source not in {(*BY_HAND, 'reply')}"
        rows = self._db.execute(
            f"select id, replaces, day from workouts where {added}", added_at
        ).fetchall()
        for record_id, replaced, _ in rows:
            self._db.execute("update workouts set removed_at = ? where id = ?", now, record_id)
            self._restore(replaced, now)
        self._changed_from(min((day for _, _, day in rows), default=None), now)

    def undelete(self, deleted_at: datetime, now: datetime) -> None:
        first = self._db.value("select min(day) from workouts where deleted_at = ?", deleted_at)
        self._db.execute("update workouts set deleted_at = null where deleted_at = ?", deleted_at)
        self._changed_from(first, now)

    def containing(self, record: Workout) -> Workout:
        """The workout that a stored record is part of."""
        sql = "select id from workouts where identity = ? and removed_at is null"
        return self.get(self._db.value(sql, _identity(record, trust_ids=False)))

    def delete(self, workout_id: int, now: datetime) -> None:
        """Its records stay, marked, so that no source brings it back."""
        records = self._group_of(workout_id)
        days = [record.day or date.min for record in records]
        before = self.between(*(span := around(min(days), max(days))))
        self._set("deleted_at", now, records)
        self._note_changes(before, span, now)

    def withdraw(self, record: Workout, now: datetime) -> None:
        """As if it had never been recorded. What it replaced or deleted comes back."""
        span = around(record.day or date.min, record.day or date.max)
        before = self.between(*span)
        sql = "select replaces, recorded_at from workouts where id = ?"
        replaced, recorded_at = self._db.execute(sql, record.id).fetchone()
        self._set("removed_at", now, [record])
        self._restore(replaced, now)
        if record.source == "correction":
            self.undelete(datetime.fromisoformat(recorded_at), now)
        self._note_changes(before, span, now)

    def _as_edits(self, changes: list[Change], read: Collection[str]) -> list[Change]:
        """A typed table's new row corrects one of the same day that the table no longer has."""
        sql = f"select identity, {COLUMNS} from workouts where day = ? and removed_at is null"
        sql += " and deleted_at is null and source = ? and source_id = ? order by start"
        gone: dict[tuple[date | None, str | None], list[Workout]] = {}
        edits = []
        for identity, record, stored in changes:
            if record.source == TYPED and stored is None:
                if (key := (record.day, record.source_id)) not in gone:
                    rows = self._db.execute(sql, record.day, TYPED, record.source_id)
                    gone[key] = [from_row(row[1:]) for row in rows if row[0] not in read]
                stored = gone[key].pop(0) if gone[key] else None
            edits.append((identity, record, stored))
        return edits

    def _apply(self, changes: list[Change], tally: Tally, now: datetime) -> None:
        days = [each.day or date.min for _, new, old in changes for each in (new, old) if each]
        before = self.between(*(span := around(min(days), max(days))))
        for identity, record, stored in changes:
            self._set("removed_at", now, [stored] if stored else [])
            self._insert(identity, record, stored.id if stored else None, now)
        grown = self._note_changes(before, span, now)
        sql = f"select {COLUMNS} from workouts where day between ? and ? and removed_at is null"
        deleted = by_day(
            map(from_row, self._db.execute(f"{sql} and deleted_at is not null", *span))
        )
        fresh = [record for _, record, stored in changes if stored is None]
        tally.corrected = len(changes) - len(fresh)
        tally.deleted += (hidden := sum(is_hidden(record, deleted) for record in fresh))
        tally.added = min(max(grown, 0), len(fresh) - hidden)
        tally.merged = len(fresh) - hidden - tally.added

    def _restore(self, record_id: int | None, now: datetime) -> None:
        sql = f"select identity, replaces, {COLUMNS} from workouts"
        sql += " where id = ? and deleted_at is null"
        for row in self._db.execute(sql, record_id).fetchall():
            self._insert(row[0], from_row(row[2:]), row[1], now)

    def _changed_from(self, day: str | None, now: datetime) -> None:
        if day:
            self._db.fact_changed(around(date.fromisoformat(day), date.max)[0], now)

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
        fields = (getattr(record, name) for name in AS_STORED)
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
    names = ("start", *AS_STORED)
    return all(getattr(record, name) == getattr(stored, name) for name in names)
