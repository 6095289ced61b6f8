"""What the person told the coach: replies and pauses."""

from datetime import date, datetime

from scop_core.records import Message, Pause, PauseReason, Reply
from scop_core.store.database import Database, instant
from scop_core.timetable import DAY
from scop_core.workout import BY_HAND


class Statements:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add_reply(
        self, day: date, answer: str, message_id: int | None, now: datetime, said_at: datetime
    ) -> Reply:
        sql = "insert into replies values (null, ?, ?, ?, ?4, null, nullif(?5, ?4))"
        reply_id = self._db.insert(sql, day, answer, message_id, now, said_at)
        self._db.fact_changed(day, now)
        return self._replies("id = ?", reply_id)[0]

    def remove_reply(self, reply: Reply, now: datetime) -> None:
        self._db.execute("update replies set removed_at = ? where id = ?", now, reply.id)
        self._db.execute("update pauses set removed_at = ? where started_by = ?", now, reply.id)
        self._db.fact_changed(reply.day, now)

    def replies(self, first: date, last: date) -> list[Reply]:
        return self._replies("day between ? and ? order by day, id", first, last)

    def replies_to(self, message_id: int) -> list[Reply]:
        return self._replies("message_id = ?", message_id)

    def last_reply(self, *, resume: bool) -> Reply | None:
        newest = self._replies("(answer = 'resume') = ? order by id desc limit 1", resume)
        return next(iter(newest), None)

    def last_told(self) -> str | None:
        """Which the person's last act was: a "workout" by hand, "reply", "resume" or "pause"."""
        kind: str | None = self._db.value(
            f"""select kind from (
                select 'workout' as kind, recorded_at from workouts
                    where source in {BY_HAND} and removed_at is null and deleted_at is null
                union all select 'workout', at from marks where name = 'last delete'
                union all select iif(answer = 'resume', answer, 'reply'), recorded_at from replies
                    where removed_at is null
                union all select 'pause', recorded_at from pauses
                    where started_by is null and removed_at is null
            ) order by recorded_at desc limit 1"""
        )
        return kind

    def last_told_at(self) -> datetime | None:
        """When they last told the coach anything, or took it back."""
        told = self._db.value(
            f"""select max(at) from (
                select max(coalesce(removed_at, recorded_at)) as at from workouts
                    where source in {BY_HAND}
                union all select max(deleted_at) from workouts
                union all select max(coalesce(removed_at, recorded_at)) from replies
                union all select max(coalesce(removed_at, recorded_at)) from pauses
            )"""
        )
        return max(filter(None, (instant(told), self._db.mark("last import"))), default=None)

    def add_pause(
        self, first: date, last: date, reason: PauseReason, now: datetime, reply: Reply | None
    ) -> Pause:
        sql = "insert into pauses values (null, ?, ?, ?, ?, null, ?, null)"
        pause_id = self._db.insert(sql, first, last, reason, reply and reply.id, now)
        self._db.fact_changed(first, now)
        return Pause(pause_id, first, last, reason)

    def has_paused_since(self, question: Message) -> bool:
        """Other than in answer to it."""
        return bool(
            self._pauses(
                "pauses.recorded_at > ? and not exists"
                " (select 1 from replies r where r.id = started_by and r.message_id = ?)",
                *(question.sent_at, question.id),
            )
        )

    def remove_pause(self, pause_id: int | None, now: datetime) -> Pause | None:
        """With no id, the last one."""
        condition = "pauses.id = coalesce(?, pauses.id) order by pauses.id desc limit 1"
        for pause in self._pauses(condition, pause_id):
            self._db.execute("update pauses set removed_at = ? where id = ?", now, pause.id)
            self._db.fact_changed(pause.first, now)
            return pause
        return None

    def end_pauses(self, resume: Reply) -> None:
        """End the pauses that hold on the day of the reply. Later ones stand."""
        for pause in self.pauses(resume.day, resume.day):
            self._db.execute("update pauses set resumed_by = ? where id = ?", resume.id, pause.id)

    def pauses(self, first: date, last: date) -> list[Pause]:
        pauses = self._pauses("last >= ? and first <= ?", first, last)
        return [pause for pause in pauses if pause.last >= max(first, pause.first)]

    def _replies(self, condition: str, *values: object) -> list[Reply]:
        rows = self._db.execute(
            "select id, day, answer, coalesce(said_at, recorded_at), message_id from replies"
            f" where removed_at is null and {condition}",
            *values,
        )
        return [
            Reply(reply_id, date.fromisoformat(day), answer, datetime.fromisoformat(at), message)
            for reply_id, day, answer, at, message in rows
        ]

    def _pauses(self, condition: str, *values: object) -> list[Pause]:
        rows = self._db.execute(
            "select pauses.id, first, last, reason, resume.day from pauses left join replies resume"
            " on resume.id = resumed_by and resume.removed_at is null"
            f" where pauses.removed_at is null and {condition}",
            *values,
        )
        return [
            Pause(
                pause_id,
                date.fromisoformat(first),
                date.fromisoformat(resumed) - DAY if resumed else date.fromisoformat(last),
                reason,
            )
            for pause_id, first, last, reason, resumed in rows
        ]
