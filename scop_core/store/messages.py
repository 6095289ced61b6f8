"""The schedule, and the log of what became of each message."""

from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import attrs

from scop_core.records import Message, MessageKind, Tone
from scop_core.store.database import Database, instant

_COLUMNS = ", ".join(attrs.fields_dict(Message))
_OUT = "status in ('sent', 'unknown') and kind != 'notice'"


class Messages:
    def __init__(self, db: Database) -> None:
        self._db = db
        # Both are asked at every tick, and change only with a message.
        self.next_wake = lru_cache(maxsize=1)(self._next_wake)
        self.last_sent_at = lru_cache(maxsize=1)(self._last_sent_at)
        db.watchers.append(self._forget)

    def plan(
        self,
        kind: MessageKind,
        day: date,
        due: datetime,
        tone: Tone,
        now: datetime,
        text: str = "",
        key: str | None = None,
        answers: Sequence[str] = (),
        channel: str = "",
    ) -> None:
        """Queue a message, unless one with the same `key` was ever queued."""
        added = self._db.execute(
            "insert or ignore into messages (day, kind, status, due, tone, text, wake, key,"
            " updated_at, answers, channel) values (?, ?, 'planned', ?, ?, ?, ?3, ?, ?, ?, ?)",
            *(day, kind, due, tone, text, key, now, " ".join(answers), channel),
        ).rowcount
        if added:
            self._db.changed(day)

    def save(self, message: Message, now: datetime) -> Message:
        self._db.execute(
            "update messages set kind = ?, status = ?, tone = ?, text = ?, template = ?,"
            " reason = ?, wake = ?, attempts = ?, sent_at = ?, channel = ?, answerable = ?,"
            " key = ?, updated_at = ? where id = ?",
            *(message.kind, message.status, message.tone, message.text, message.template),
            *(message.reason, message.wake, message.attempts, message.sent_at, message.channel),
            *(message.answerable, message.key, now, message.id),
        )
        self._db.changed(message.day)
        return message

    def get(self, message_id: int) -> Message | None:
        return next(iter(self._select("id = ?", message_id)), None)

    def with_key(self, key: str) -> Message | None:
        return next(iter(self._select("key = ?", key)), None)

    def between(self, first: date, last: date) -> list[Message]:
        condition = "day between ? and ? and status != 'voided' order by day, due, id"
        return self._select(condition, first, last)

    def any_due(self, now: datetime) -> bool:
        wake = self.next_wake()
        return wake is not None and wake <= now

    def due(self, now: datetime) -> list[Message]:
        if not self.any_due(now):
            return []
        return sorted(self._select("wake <= ?", now), key=lambda message: message.due)

    def _next_wake(self) -> datetime | None:
        return instant(self._db.value("select min(wake) from messages where wake is not null"))

    def _last_sent_at(self) -> datetime | None:
        """When a reminder or congratulation last went out, or may have."""
        sql = f"select sent_at from messages where {_OUT} order by sent_at desc limit 1"
        return instant(self._db.value(sql))

    def recent_templates(self, count: int) -> tuple[str, ...]:
        sql = f"select template from messages where {_OUT} order by sent_at desc limit ?"
        return tuple(template for (template,) in self._db.execute(sql, count))

    def withdraw(self, topic: str, reason: str, now: datetime) -> None:
        """Cancel the notices on this topic that still wait."""
        for notice in self._select("wake is not null and instr(key, ?) = 1", f"{topic} "):
            self.cancel(notice, reason, now)

    def cancel(self, message: Message, reason: str, now: datetime) -> None:
        self.save(attrs.evolve(message, status="cancelled", reason=reason, wake=None), now)

    def revive(self, day: date, reason: str, now: datetime) -> None:
        """Plan again the day's reminders that were cancelled for this reason."""
        for message in self._select("day = ? and status = 'cancelled' and reason = ?", day, reason):
            self.save(attrs.evolve(message, status="planned", reason="", wake=message.due), now)

    def undo_future(self, day: date, now: datetime) -> None:
        """Void the messages from `day` on, and revive those that only a wrong clock expired."""
        self._db.execute(
            "update messages set status = 'voided', wake = null, key = null where day >= ?", day
        )
        self._db.execute(
            "update messages set status = 'planned', reason = '', wake = due, updated_at = ?1"
            " where status = 'expired' and updated_at > ?1",
            now,
        )
        self._db.changed(date.min)

    def _forget(self, _: date) -> None:
        self.next_wake.cache_clear()
        self.last_sent_at.cache_clear()

    def _select(self, condition: str, *values: object) -> list[Message]:
        rows = self._db.execute(f"select {_COLUMNS} from messages where {condition}", *values)
        return [_message(row) for row in rows]


def _message(row: tuple[Any, ...]) -> Message:
    number, day, kind, status, due, tone, text, template, reason, wake = row[:10]
    attempts, sent_at, channel, answerable, key, answers = row[10:]
    return Message(
        *(number, date.fromisoformat(day), kind, status, datetime.fromisoformat(due), tone),
        *(text, template, reason, instant(wake), attempts, instant(sent_at)),
        *(channel, bool(answerable), key, tuple(answers.split())),
    )
