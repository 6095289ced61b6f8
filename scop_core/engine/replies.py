"""What each reply and pause does. A repeat changes nothing, and any of it can be undone."""

from datetime import date, datetime, timedelta

import attrs

from scop_core.engine.second_look import OUTSIDE_WINDOW
from scop_core.errors import ScopError
from scop_core.phrases import day_name
from scop_core.records import ANSWERS, FOLLOW_UP, PAUSE_REASONS, Message, Pause, Reply, Wish
from scop_core.settings.model import Settings
from scop_core.settings.values import one_of
from scop_core.store import Store
from scop_core.timetable import DAY, MINUTE
from scop_core.workout import Workout

DONE_MINUTES = 30  # Done does not say how long the workout was
BREAK_DAYS = 28  # of the pause that answers the coach's question
MAX_PAUSE_DAYS = 3653
QUESTION_LIFE = timedelta(days=90)
ENDS_THE_DAY = {
    "skip": "you said not today",
    "too_much": "you said that it was too much",
    "injured": "you said that you are injured",
}


@attrs.frozen
class Replies:
    _store: Store
    _settings: Settings

    def reply(
        self,
        message_id: int | None,
        answer: str,
        day: date | None,
        now: datetime,
        said_at: datetime | None,
    ) -> Reply:
        """Answer a message, or else a day, through its last reminder if it had one."""
        answer, at = one_of(answer, ANSWERS), min(said_at or now, now)
        today = self._settings.timetable.day_of(at)
        message = self._answered(message_id, day or today)
        if said_at and message_id and message and message.day < today - DAY:
            raise ScopError(
                f"That message is too old to answer: it is from {day_name(message.day)}."
            )
        is_tied = message_id is not None
        message_id, at = message.id if message else None, _not_before(message, at, now)
        day = message.day if message else _not_after(day or today, today)
        for earlier in reversed(self._store.statements.replies(day, day)):
            is_repeat = answer != "later" or (message and earlier.message_id == message_id)
            # A button that is pressed again is never news.
            if earlier.answer == answer and is_repeat and (is_tied or self._still_holds(earlier)):
                return earlier
        if answer == "later" and not (message and message.kind == "reminder"):
            raise ScopError("Later moves a reminder, and there is none to move.")
        reply = self._store.statements.add_reply(day, answer, message_id, now, at)
        if answer == "done":
            self._log_done(reply, message, now)
        elif answer == "later" and message:
            self._repeat(reply, message, now)
        else:
            self._end_the_day(reply, now)
        if answer == "injured":
            last = max(day, today) + (self._settings.injury_days - 1) * DAY
            self._store.statements.add_pause(day, last, "injury", now, reply)
        return reply

    def grant(self, question: Message, wish: Wish, now: datetime, said_at: datetime) -> Reply:
        """A question's button works once, or an old Go on could end a new pause."""
        statements, at = self._store.statements, _not_before(question, min(said_at, now), now)
        for earlier in statements.replies_to(question.id):
            if earlier.answer == wish:
                return earlier
        if at - question.due > QUESTION_LIFE or statements.has_paused_since(question):
            raise ScopError("That question is out of date.")
        day = self._settings.timetable.day_of(at)
        reply = statements.add_reply(day, wish, question.id, now, at)
        if wish == "resume":
            statements.end_pauses(reply)
        else:
            statements.add_pause(day, day + (BREAK_DAYS - 1) * DAY, "break", now, reply)
        return reply

    def undo(self, now: datetime, *, resume: bool) -> Reply:
        store = self._store
        reply = store.statements.last_reply(resume=resume)
        if reply is None:
            raise ScopError(f"There is no {'resume' if resume else 'reply'} to undo.")
        store.statements.remove_reply(reply, now)
        for workout in store.workouts.logged_by(reply.id):
            store.workouts.withdraw(workout, now)
        self._drop_repeat(reply, "you took back Later", now)
        if reason := ENDS_THE_DAY.get(reply.answer):
            store.messages.revive(reply.day, reason, now)
        return reply

    def pause(self, first: date, last: date, reason: str, now: datetime) -> Pause:
        if last < first:
            raise ScopError(f"The pause would end on {last}, before it starts on {first}.")
        if (last - first).days >= MAX_PAUSE_DAYS:
            raise ScopError(f"A pause lasts at most {MAX_PAUSE_DAYS} days.")
        why = one_of(reason, PAUSE_REASONS)
        for earlier in self._store.statements.pauses(first, last):
            if (earlier.first, earlier.last, earlier.reason) == (first, last, why):
                return earlier
        return self._store.statements.add_pause(first, last, why, now, None)

    def undo_pause(self, now: datetime, pause_id: int | None) -> Pause:
        pause = self._store.statements.remove_pause(pause_id, now)
        if pause is None:
            raise ScopError("There is no pause to undo.")
        return pause

    def resume(self, day: date, now: datetime) -> Reply:
        """End the pauses that hold on `day`. It also answers the coach's questions."""
        statements = self._store.statements
        day = _not_after(day, self._settings.timetable.day_of(now))
        for earlier in statements.replies(day, day):
            if earlier.answer == "resume" and not statements.pauses(day, day):
                return earlier
        reply = statements.add_reply(day, "resume", None, now, now)
        statements.end_pauses(reply)
        return reply

    def _still_holds(self, reply: Reply) -> bool:
        """Not so if its workout was deleted since, or its pause ended."""
        if reply.answer == "done":
            return bool(self._store.workouts.logged_by(reply.id))
        pauses = self._store.statements.pauses(reply.day, reply.day)
        return reply.answer != "injured" or any(pause.reason == "injury" for pause in pauses)

    def _answered(self, message_id: int | None, day: date) -> Message | None:
        if message_id is None:
            sent = (m for m in self._store.messages.between(day, day) if m.is_out)
            return next(reversed([m for m in sent if m.kind == "reminder"]), None)
        message = self._store.messages.get(message_id)
        if message is None or not message.is_out:
            raise ScopError(f"No message {message_id} was sent. `scop today` shows their numbers.")
        return self._answered(None, message.day) if message.is_follow_up else message

    def _log_done(self, reply: Reply, message: Message | None, now: datetime) -> None:
        """The workout is taken to have just ended, within the reminder's day."""
        timetable = self._settings.timetable
        times = timetable.times(reply.day)
        earliest = (message and message.sent_at) or times.start
        start = max(earliest, min(reply.at, times.end) - DONE_MINUTES * MINUTE)
        start = start.astimezone(timetable.zone)
        workout = Workout(
            start,
            DONE_MINUTES,
            source="reply",
            precision="rough",
            source_id=str(reply.id),
            day=reply.day,
        )
        self._store.workouts.add([workout], now)

    def _repeat(self, reply: Reply, message: Message, now: datetime) -> None:
        timetable = self._settings.timetable
        due = reply.at + self._settings.later_minutes * MINUTE
        self._store.messages.plan(
            "reminder", message.day, due, message.tone, now, key=reply.repeat_key
        )
        if not timetable.is_open(due) or timetable.day_of(due) != message.day:
            self._drop_repeat(reply, OUTSIDE_WINDOW, now)

    def _drop_repeat(self, reply: Reply, reason: str, now: datetime) -> None:
        repeat = self._store.messages.with_key(reply.repeat_key)
        if repeat and repeat.wake:
            self._store.messages.cancel(repeat, reason, now)

    def _end_the_day(self, reply: Reply, now: datetime) -> None:
        """The second look would cancel these too, but the person should see it at once."""
        messages, reason = self._store.messages, ENDS_THE_DAY[reply.answer]
        for message in messages.between(reply.day, reply.day):
            if message.kind == "reminder" and message.status == "planned":
                messages.cancel(message, reason, now)
        messages.withdraw(FOLLOW_UP, "you had answered already", now)


def _not_before(message: Message | None, at: datetime, now: datetime) -> datetime:
    """A broker's clock may be behind, but no reply comes before its message."""
    return min(max(at, (message and message.sent_at) or at), now)


def _not_after(day: date, today: date) -> date:
    if day > today:
        raise ScopError(f"{day} is in the future. Give today, or an earlier day.")
    return day
