"""The decision log: one row a day, never changed."""

import json
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import attrs

from scop_core.decision import Decision
from scop_core.store import codec
from scop_core.store.database import Database


@attrs.frozen
class Extent:
    first: date
    last: date
    last_made_at: datetime


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._newest: Decision | None = None  # read many times a day, and slow to decode
        self._extent: Extent | None = None
        self._settings: tuple[Mapping[str, Any], int] | None = None
        db.watchers.append(self._forget)

    def add(self, decision: Decision, settings: Mapping[str, Any]) -> Decision:
        self._db.execute(
            "insert into decisions values (null, ?, ?, ?, ?, null)",
            *(decision.day, decision.made_at, self._settings_id(settings), codec.encode(decision)),
        )
        self._db.changed(decision.day)
        self._extent = None
        self._newest = attrs.evolve(decision, settings=settings)
        return self._newest

    def between(self, first: date, last: date) -> list[Decision]:
        extent = self.extent()
        if extent is None or first > extent.last:
            return []
        if self._newest and first == self._newest.day <= last:
            return [self._newest]
        rows = self._db.execute(
            "select settings_id, body from decisions"
            " where day between ? and ? and voided_at is null order by day",
            *(first, last),
        ).fetchall()
        settings = {
            key: json.loads(self._db.value("select body from settings where id = ?", key))
            for key in {key for key, _ in rows}
        }
        decisions = [
            attrs.evolve(codec.decode(body, Decision), settings=settings[key]) for key, body in rows
        ]
        if decisions and decisions[-1].day == extent.last:
            self._newest = decisions[-1]
        return decisions

    def extent(self) -> Extent | None:
        """None until the coach has started."""
        if self._extent is None:
            row = self._db.execute(
                "select (select min(day) from decisions where voided_at is null), day, made_at"
                " from decisions where voided_at is null order by day desc limit 1"
            ).fetchone()
            if row:
                first, last = map(date.fromisoformat, row[:2])
                self._extent = Extent(first, last, datetime.fromisoformat(row[2]))
        return self._extent

    def day_of_last(self, count: int, until: date) -> date:
        return self._db.day_of_last("decisions where voided_at is null", count, until)

    def made_after(self, instant: datetime) -> list[tuple[date, datetime]]:
        sql = "select day, made_at from decisions where made_at > ? and voided_at is null"
        rows = self._db.execute(f"{sql} order by day", instant)
        return [(date.fromisoformat(day), datetime.fromisoformat(at)) for day, at in rows]

    def void_from(self, day: date, now: datetime) -> None:
        sql = "update decisions set voided_at = ? where day >= ? and voided_at is null"
        self._db.execute(sql, now, day)
        self._db.changed(date.min)

    def _settings_id(self, settings: Mapping[str, Any]) -> int:
        """Settings seldom change, so decisions share one copy."""
        if self._settings is None or self._settings[0] is not settings:
            body = codec.encode(settings)
            self._db.execute("insert or ignore into settings values (null, ?)", body)
            key = self._db.value("select id from settings where body = ?", body)
            self._settings = (settings, key)
        return self._settings[1]

    def _forget(self, day: date) -> None:
        if day == date.min:
            self._newest = self._extent = self._settings = None
