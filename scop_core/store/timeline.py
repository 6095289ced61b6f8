"""Plays a store's facts into an empty one, in the order in which they were recorded."""

from collections import defaultdict, deque
from datetime import date, datetime
from typing import Any, NamedTuple

import attrs

from scop_core.decision import Decision
from scop_core.settings.model import Settings
from scop_core.store import Store
from scop_core.store.database import Database
from scop_core.timetable import DAY

# Each table of facts, with the column of the first day that a row is about
FACTS = {
    "workouts": "day",
    "replies": "day",
    "pauses": "first",
    "context": "day",
    "coverage": "first",
}
ENDINGS = ("deleted_at", "removed_at")
Row = dict[str, Any]


class _Event(NamedTuple):
    at: str
    table: str
    rowid: int
    ending: str  # "" where the row begins
    row: Row


class Timeline:
    def __init__(self, source: Store) -> None:
        """Call it inside a transaction of the source, which it does not need afterwards."""
        events = [
            _Event(row[column], table, row["rowid"], column * (column in ENDINGS), row)
            for table in FACTS
            for row in _rows(source.db, table)
            for column in ("recorded_at", *ENDINGS)
            if row.get(column)
        ]
        self._events = deque(sorted(events, key=lambda event: event[:4]))
        self._messages: dict[str, list[Row]] = defaultdict(list)
        for row in _rows(source.db, "messages"):
            self._messages[row["day"]].append(row)
        self._db = Database(None)
        with self._db.transaction():  # a caller may have dated a correction before its original
            self._db.execute("drop index workouts_by_identity")
        self.store = Store(self._db, source.settings)

    def use(self, settings: Settings) -> None:
        self._db.watchers.clear()
        self.store = Store(self._db, settings)

    def advance(self, until: datetime) -> None:
        """Inside a transaction of `store`, as is `log`."""
        covered, days = self._covered(), []
        while self._events and self._events[0].at <= until.isoformat():
            _, table, rowid, ending, row = self._events.popleft()
            if ending:
                self._db.execute(
                    f"update {table} set {ending} = ? where rowid = ?", row[ending], rowid
                )
            else:
                self._insert(
                    table, {key: value for key, value in row.items() if key not in ENDINGS}
                )
            if table != "coverage":  # a record may merge with one of the day before
                days.append(date.fromisoformat(row[FACTS[table]]) - DAY * (table == "workouts"))
        if days := days + _differences(covered, self._covered()):
            self._db.fact_changed(min(days), until)

    def log(self, decision: Decision) -> None:
        """With what became of its messages."""
        for row in self._messages.pop(decision.day.isoformat(), ()):
            self._insert("messages", row)
        self.store.decisions.add(attrs.evolve(decision, settings={}), decision.settings)

    def _covered(self) -> list[tuple[date, date]]:
        return self.store.surroundings.covered(date.min, date.max)

    def _insert(self, table: str, row: Row) -> None:
        marks = ", ".join("?" * len(row))
        self._db.execute(f"insert into {table} ({', '.join(row)}) values ({marks})", *row.values())


def _rows(db: Database, table: str) -> list[Row]:
    cursor = db.execute(f"select rowid as rowid, * from {table}")
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _differences(one: list[tuple[date, date]], other: list[tuple[date, date]]) -> list[date]:
    """Days at which the two start to differ. Trackers rewrite their whole span at every sync."""
    edges = {edge for first, last in set(one) ^ set(other) for edge in (first, last + DAY)}

    def holds(spans: list[tuple[date, date]], day: date) -> bool:
        return any(first <= day <= last for first, last in spans)

    return [day for day in edges if holds(one, day) != holds(other, day)]
