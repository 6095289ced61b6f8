"""What the person tells the coach, and what each telling does. Any of it can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any

import attrs

from scop_core.errors import ScopError
from scop_core.records import ANSWERS, PAUSE_REASONS, Message, Pause, Reply
from scop_core.second_look import OUTSIDE_WINDOW
from scop_core.settings.model import Settings
from scop_core.settings.values import one_of
from scop_core.store import Store
from scop_core.store.workout_book import Tally
from scop_core.timetable import DAY, MINUTE
from scop_core.workout import Workout

DONE_MINUTES = 30  # Done does not say how long the workout was
MAX_PAUSE_DAYS = 3653


@attrs.frozen
class Diary:
    _store: Store
    _settings: Settings

    def log(self, record: Workout, now: datetime) -> Workout:
        record.refuse_if_after(now, self._settings.timezone)
        self._store.workouts.add([record], now)
        self._store.db.set_mark("last delete", None)
        self._cover_history(now)
        return self._store.workouts.containing(record)

    def add_history(
        self, records: Sequence[Workout], logs: Iterable[tuple[datetime, datetime]], now: datetime
    ) -> Tally:
        """Within each log's span, a day without a workout is known to have had none."""
        for record in records:
            record.refuse_if_after(now, self._settings.timezone)
        tally = self._store.workouts.add(records, now)
        self._store.surroundings.cover_logs(logs, self._settings.timetable, now)
        if tally.added or tally.merged or tally.corrected:
            self._store.db.set_mark("last import", now)
        return tally

    def undo_import(self, now: datetime) -> None:
        imported_at = self._store.db.mark("last import")
        if imported_at is None:
            raise ScopError("There is no import to take back.")
        self._store.workouts.undo_add(imported_at, now)
        self._store.surroundings.uncover_logs(imported_at, now)
        self._store.trackers.forget_files()
        self._store.db.set_mark("last import", None)

    def correct(self, workout_id: int, changes: Mapping[str, Any], now: datetime) -> Workout:
        """A record of the person's own, which outranks every source's."""
        workout = self._store.workouts.get(workout_id)
        fields: dict[str, Any] = {
            "start": workout.start,
            "minutes": workout.minutes,
            "sport": workout.activity,
        }
        record = Workout(**{**fields, **changes}, source="correction")
        # It would not merge with the old records, so it takes their place.
        if record.start != workout.start or workout.precision == "rough":
            self._store.workouts.delete(workout_id, now)
            load = None if workout.load_is_estimated else workout.load
            record = attrs.evolve(record, load=load, heart_rate=workout.heart_rate)
        return self.log(record, now)

    def delete(self, workout_id: int, now: datetime) -> Workout:
        workout = self._store.workouts.get(workout_id)
        self._store.workouts.delete(workout_id, now)
        self._store.db.set_mark("last delete", now)
        self._cover_history(now)
        return workout

    def undo_log(self, now: datetime) -> Workout | None:
        """The workout that was taken back, or None if it was a deletion."""
        if deleted_at := self._store.db.mark("last delete"):
            self._store.workouts.undelete(deleted_at, now)
            self._store.db.set_mark("last delete", None)
            self._cover_history(now)
            return None
        last = self._store.workouts.last_by_hand()
        if last is None:
            raise ScopError("You have logged no workout by hand, so there is none to undo.")
        self._store.workouts.withdraw(last, now)
        self._cover_history(now)
        return last

    def reply(self, message_id: int | None, answer: str, day: date | None, now: datetime) -> Reply:
        """Answer a message, or else a day, through its last reminder if it had one."""
        answer = one_of(answer, ANSWERS)
        today = self._settings.timetable.day_of(now)
        message = self._answered(message_id, day or today)
        day = message.day if message else _not_after(day or today, today)
        for earlier in self._store.statements.replies(day, day):
            is_repeat = answer != "later" or (message and earlier.message_id == message.id)
            if earlier.answer == answer and is_repeat:
                return earlier
        if answer == "later" and not (message and message.kind == "reminder"):
            raise ScopError("Later moves a reminder, and there is none to move.")
        reply = self._store.statements.add_reply(day, answer, message.id if message else None, now)
        if answer == "done":
            self._log_done(reply, message)
        elif answer == "later" and message:
            self._repeat(reply, message)
        elif answer == "injured":
            last = max(day, today) + (self._settings.injury_days - 1) * DAY
            self._store.statements.add_pause(day, last, "injury", now, reply)
        return reply

    def undo_reply(self, now: datetime, *, resume: bool) -> Reply:
        store = self._store
        reply = store.statements.last_reply(resume=resume)
        if reply is None:
            raise ScopError(f"There is no {'resume' if resume else 'reply'} to undo.")
        store.statements.remove_reply(reply, now)
        for workout in store.workouts.logged_by(reply.id):
            store.workouts.withdraw(workout, now)
        self._drop_repeat(reply, "you took back Later", now)
        return reply

    def pause(self, first: date, last: date, reason: str, now: datetime) -> Pause:
        if last < first:
            raise ScopError(f"The pause would end on {last}, before it starts on {first}.")
        if (last - first).days >= MAX_PAUSE_DAYS:
            raise ScopError(f"A pause lasts at most {MAX_PAUSE_DAYS} days.")
        return self._store.statements.add_pause(
            first, last, one_of(reason, PAUSE_REASONS), now, None
        )

    def undo_pause(self, now: datetime) -> Pause:
        pause = self._store.statements.remove_last_pause(now)
        if pause is None:
            raise ScopError("There is no pause to undo.")
        return pause

    def resume(self, day: date, now: datetime) -> Reply:
        """End the pauses that hold on `day`. It also answers the question after an injury."""
        day = _not_after(day, self._settings.timetable.day_of(now))
        reply = self._store.statements.add_reply(day, "resume", None, now)
        self._store.statements.end_pauses(reply)
        return reply

    def _answered(self, message_id: int | None, day: date) -> Message | None:
        if message_id is None:
            sent = (m for m in self._store.messages.between(day, day) if _is_out(m))
            return next(reversed([m for m in sent if m.kind == "reminder"]), None)
        message = self._store.messages.get(message_id)
        if message is None or not _is_out(message):
            raise ScopError(f"No message {message_id} was sent. `scop today` shows their numbers.")
        return message

    def _log_done(self, reply: Reply, message: Message | None) -> None:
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
        self._store.workouts.add([workout], reply.at)

    def _repeat(self, reply: Reply, message: Message) -> None:
        timetable = self._settings.timetable
        due = reply.at + self._settings.later_minutes * MINUTE
        key = f"later {reply.id}"
        self._store.messages.plan("reminder", message.day, due, message.tone, reply.at, key=key)
        if not timetable.is_open(due) or timetable.day_of(due) != message.day:
            self._drop_repeat(reply, OUTSIDE_WINDOW, reply.at)

    def _drop_repeat(self, reply: Reply, reason: str, now: datetime) -> None:
        repeat = self._store.messages.with_key(f"later {reply.id}")
        if repeat and repeat.wake:
            self._store.messages.cancel(repeat, reason, now)

    def _cover_history(self, now: datetime) -> None:
        """Workouts logged by hand from before the coach started are a history too."""
        extent = self._store.decisions.extent()
        span = self._store.workouts.manual_span(before=extent.first if extent else date.max)
        self._store.surroundings.cover("manual", span, now)


def _is_out(message: Message) -> bool:
    return message.status in ("sent", "unknown")


def _not_after(day: date, today: date) -> date:
    if day > today:
        raise ScopError(f"{day} is in the future. Give today, or an earlier day.")
    return day
