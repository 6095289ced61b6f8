"""What sources know besides workouts: which days they cover, and each day's context."""

from collections.abc import Iterable
from datetime import date, datetime

from scop_core.records import Context, as_utc
from scop_core.store import codec
from scop_core.store.database import Database
from scop_core.timetable import Timetable

DaySpan = tuple[date, date]  # both included


class Surroundings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def cover(self, source: str, span: DaySpan | None, now: datetime) -> None:
        """Say on which days the source would have had any workout."""
        before = self.covered_by(source)
        if span == before:
            return
        sql = "update coverage set removed_at = ? where source = ? and removed_at is null"
        self._db.execute(sql, now, source)
        if span:
            self._db.execute("insert into coverage values (?, ?, ?, ?, null)", source, *span, now)
        if span and before and span[0] == before[0]:
            self._db.fact_changed(min(span[1], before[1]), now)
        else:
            self._db.fact_changed(min(each[0] for each in (span, before) if each), now)

    def cover_logs(
        self, logs: Iterable[tuple[datetime, datetime]], timetable: Timetable, now: datetime
    ) -> None:
        """Each is the first and the last workout of a whole log."""
        for log in logs:
            first, last = (timetable.day_of(as_utc(edge)) for edge in log)
            self.cover(f"log {first} {last}", (first, last), now)

    def uncover_logs(self, covered_at: datetime, now: datetime) -> None:
        sql = "select source from coverage where source like 'log %' and recorded_at = ?"
        for (source,) in self._db.execute(sql, covered_at).fetchall():
            self.cover(source, None, now)

    def covered_by(self, source: str) -> DaySpan | None:
        return next(iter(self._spans("source = ?", source)), None)

    def covered(self, first: date, last: date) -> list[DaySpan]:
        return self._spans("last >= ? and first <= ?", first, last)

    def was_covered(self, day: date, instant: datetime) -> bool:
        sql = "select 1 from coverage where ?1 between first and last and recorded_at <= ?2"
        return bool(self._db.value(f"{sql} and coalesce(removed_at > ?2, 1)", day, instant))

    def set_context(self, source: str, day: date, context: Context, now: datetime) -> None:
        current = "day = ? and source = ? and removed_at is null"
        body = None if context == Context() else codec.encode(context)
        if body == self._db.value(f"select body from context where {current}", day, source):
            return
        # A forecast that no decision ever saw is not worth its room.
        if not self._db.value("select 1 from decisions where day >= ? and voided_at is null", day):
            self._db.execute(f"delete from context where {current}", day, source)
        self._db.execute(f"update context set removed_at = ? where {current}", now, day, source)
        if body:
            self._db.execute(
                "insert into context values (?, ?, ?, ?, null)", day, source, body, now
            )
        self._db.fact_changed(day, now)

    def keep_only(self, sources: list[str], first: date, now: datetime) -> None:
        """From that day on, forget what sources that are no longer used have said."""
        sql = "select source, day from context where day >= ? and removed_at is null"
        for source, day in self._db.execute(sql, first).fetchall():
            if source not in sources:
                self.set_context(source, date.fromisoformat(day), Context(), now)

    def contexts(self, first: date, last: date) -> dict[date, Context]:
        sql = "select day, body from context where day between ? and ? and removed_at is null"
        merged: dict[date, Context] = {}
        for text, body in self._db.execute(f"{sql} order by day, source", first, last):
            day, context = date.fromisoformat(text), codec.decode(body, Context)
            merged[day] = merged[day].merged(context) if day in merged else context
        return merged

    def _spans(self, condition: str, *values: object) -> list[DaySpan]:
        sql = f"select first, last from coverage where removed_at is null and {condition}"
        rows = self._db.execute(sql, *values)
        return [(date.fromisoformat(first), date.fromisoformat(last)) for first, last in rows]
