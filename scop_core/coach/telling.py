"""The calls that tell a coach something."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from scop_core.channels import Letter, Notifier
from scop_core.coach.parts import DayLike, Parts
from scop_core.errors import ScopError
from scop_core.records import Notice, Pause, Reply, as_utc
from scop_core.store.workout_book import Tally
from scop_core.workout import Precision, Workout


class Telling(Parts):
    def log_workout(
        self,
        start: datetime,
        minutes: float,
        sport: str = "other",
        *,
        load: float | None = None,
        heart_rate: float | None = None,
        is_rough: bool = False,
        now: datetime | None = None,
    ) -> Workout:
        """The same start and sport again corrects the workout. `now` defaults to its end.

        If the start `is_rough`, a like workout that a source records on that day is the same one.
        """
        precision: Precision = "rough" if is_rough else "instant"
        workout = Workout(start, minutes, sport, load, heart_rate=heart_rate, precision=precision)
        with self._transaction():
            return self._diary.log(workout, as_utc(now or workout.end))

    def import_workouts(
        self,
        workouts: Sequence[Workout],
        now: datetime,
        *,
        logs: Iterable[tuple[datetime, datetime]] | None = None,
        files: Mapping[str, str] | None = None,
    ) -> Tally:
        """Add records. In each of the `logs`, by default their whole span, an empty day had none.

        `files` are notes on what they were read from, which `read_files` gives back.
        """
        starts = [workout.start for workout in workouts]
        whole = [(min(starts), max(starts))] if starts else []
        with self._transaction():
            self._store.trackers.note_files(files or {})
            return self._diary.add_history(workouts, whole if logs is None else logs, as_utc(now))

    def read_files(self) -> dict[str, str]:
        with self._transaction():
            return self._store.trackers.read_files()

    def correct_workout(self, workout_id: int, now: datetime, **changes: Any) -> Workout:
        """Change its `start`, `minutes` or `sport`, whatever its sources go on saying."""
        with self._transaction():
            return self._diary.correct(workout_id, changes, as_utc(now))

    def delete_workout(self, workout_id: int, now: datetime) -> Workout:
        """Importing it again does not bring it back."""
        with self._transaction():
            return self._diary.delete(workout_id, as_utc(now))

    def reply(
        self,
        message_id: int | None,
        answer: str,
        now: datetime,
        *,
        day: DayLike | None = None,
        said_at: datetime | None = None,
    ) -> Reply:
        """done, later, skip, too_much or injured. With no message, it is about `day`, or today.

        `said_at` is for a reply from a channel, which is refused if its message was stale then.
        """
        about, said_at = self._day(day) if day else None, said_at and as_utc(said_at)
        with self._transaction():
            return self._replies.reply(message_id, answer, about, as_utc(now), said_at)

    def press(self, token: str, now: datetime, *, said_at: datetime | None = None) -> Reply:
        """The reply that a button's token stands for. A forged or stale one is refused."""
        now, said_at = as_utc(now), as_utc(said_at or now)
        with self._transaction():
            message, answer = self._letters.read(token)
            if answer == "resume" or answer == "pause":
                return self._replies.grant(message, answer, now, said_at)
            reply = self._replies.reply(message.id, answer, None, now, said_at)
            if answer == "skip":
                self._letters.follow_up(reply, message, self.setup.senders, now)
            return reply

    def trial_letter(self, notifier: Notifier, now: datetime) -> Letter:
        """A test message for the caller to send."""
        return self._letters.trial(notifier, now)

    def confirm_trial(self, token: str, now: datetime) -> bool:
        """Whether the token is a test message's. If so, a notice says that it was heard."""
        with self._transaction():
            return self._letters.confirm_trial(token, as_utc(now))

    def is_new(self, receipt: str, now: datetime) -> bool:
        """True once for each receipt. Ask it `at_one_moment` with what the receipt is for."""
        with self._transaction():
            return self._store.receipts.add(receipt, as_utc(now))

    def pause(self, first: DayLike, last: DayLike, now: datetime, reason: str = "break") -> Pause:
        """Both days are included, and may be past."""
        with self._transaction():
            return self._replies.pause(self._day(first), self._day(last), reason, as_utc(now))

    def resume(self, now: datetime, *, day: DayLike | None = None) -> Reply:
        with self._transaction():
            return self._replies.resume(self._day(day or now), as_utc(now))

    def undo_import(self, now: datetime) -> None:
        with self._transaction():
            self._diary.undo_import(as_utc(now))

    def undo_log(self, now: datetime) -> Workout | None:
        with self._transaction():
            return self._diary.undo_log(as_utc(now))

    def undo_reply(self, now: datetime) -> Reply:
        with self._transaction():
            return self._replies.undo(as_utc(now), resume=False)

    def undo_resume(self, now: datetime) -> Reply:
        with self._transaction():
            return self._replies.undo(as_utc(now), resume=True)

    def undo_pause(self, now: datetime, pause_id: int | None = None) -> Pause:
        with self._transaction():
            return self._replies.undo_pause(as_utc(now), pause_id)

    def undo_last(self, now: datetime, kind: str | None = None) -> Workout | Reply | Pause | None:
        """The latest workout, reply, pause or resume, or of that `kind`. None for a deletion."""
        undos: dict[str | None, Callable[[datetime], Workout | Reply | Pause | None]] = {
            "workout": self.undo_log,
            "reply": self.undo_reply,
            "resume": self.undo_resume,
            "pause": self.undo_pause,
        }
        with self._transaction():
            if undo := undos.get(kind or self._store.statements.last_told()):
                return undo(now)
        raise ScopError("There is nothing to undo.")

    def report(self, source: str, trouble: str | None, now: datetime) -> None:
        """For a host: what is wrong with something that it runs, or None once that works."""
        with self._transaction():
            if trouble is None:
                self._store.problems.resolve(source)
            else:
                self._reporter.problem(source, trouble, as_utc(now))

    def report_settings(self, error: str | None, now: datetime) -> None:
        """For a host that runs on older settings: why the new ones failed, or None once fixed."""
        with self._transaction():
            if error is None:
                self._store.problems.resolve("settings")
                self._store.messages.withdraw("settings", "it was put right", as_utc(now))
            elif self._reporter.problem("settings", error, as_utc(now)):
                text = "Your settings have a mistake, so any earlier ones hold. Run `scop status`."
                self._reporter.notice(Notice("settings", str(now), text), as_utc(now))
