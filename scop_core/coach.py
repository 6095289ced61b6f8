"""One person's coach: the public face of the store, the morning and the outbox."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Any, Self

from scop_core import clock_guard, draws
from scop_core.bricks import Forecast
from scop_core.day import Day, Today
from scop_core.decision import Decision
from scop_core.diary import Diary
from scop_core.errors import BrickFailure, ScopError
from scop_core.home import DATABASE_FILE, SETTINGS_FILE, Home, keep_private
from scop_core.host import Host
from scop_core.letters import Letters
from scop_core.memory import Memory
from scop_core.outbox import Clock, Outbox
from scop_core.planner import Planner
from scop_core.records import Message, Notice, Pause, Problem, Reply, as_utc
from scop_core.replay import Replayed, replay
from scop_core.replies import Replies
from scop_core.reporter import Reporter
from scop_core.scoring import Scored, score
from scop_core.second_look import SecondLook
from scop_core.settings.model import Settings
from scop_core.settings.setup import Setup, read_toml, set_up
from scop_core.settings.values import one_of
from scop_core.store import Store
from scop_core.store.database import Database
from scop_core.store.timeline import Timeline
from scop_core.store.workout_book import Tally
from scop_core.tracking import Refresh, Tracking
from scop_core.workout import Precision, Workout

DayLike = date | str  # or an aware datetime, for the day that it falls in

BRICK_FAILED = "a brick has failed"
SYNC_SECONDS = 600
SOON = timedelta(seconds=1)


class Coach:
    """It never reads the clock: every `now` is an aware datetime from the caller."""

    def __init__(self, setup: Setup, host: Host, *, listeners: bool = True) -> None:
        folder = setup.person.folder
        if folder:
            keep_private(folder)
        self.setup = setup
        self.host = host
        store = self._store = Store(Database(folder and folder / DATABASE_FILE), setup.settings)
        self._transaction = store.db.transaction
        self._memory = Memory(store, setup)
        self._reporter = Reporter(store, setup, host, listeners=listeners)
        self._diary = Diary(store, setup.settings)
        self._replies = Replies(store, setup.settings)
        self._letters = Letters(store, self._reporter)
        self._tracking = Tracking(store, setup, self._reporter)
        self._planner = Planner(store, setup, self._memory, self._reporter)
        second_look = self._second_look = SecondLook(store, setup, self._memory, self._reporter)
        self._outbox = Outbox(store, setup, second_look, self._letters, self._reporter)

    @classmethod
    def open(
        cls, folder: str | PathLike[str], *, plugins: Iterable[object] = (), listeners: bool = True
    ) -> Self:
        """The coach of a person's folder. `plugins` are loaded besides the installed ones."""
        folder = Path(folder).absolute()
        host = Host(Home(folder.parent).plugins, plugins)
        path = folder / SETTINGS_FILE
        return cls(
            set_up(read_toml(path), host, folder.name, folder, path), host, listeners=listeners
        )

    @classmethod
    def in_memory(
        cls, settings: Mapping[str, Any], *, plugins: Iterable[object] = (), listeners: bool = True
    ) -> Self:
        """A coach that stores nothing. Without `listeners`, only `plugins` hear its events."""
        host = Host(None, plugins)
        return cls(set_up(settings, host, "me", None, "settings"), host, listeners=listeners)

    def close(self) -> None:
        self._store.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    def at_one_moment(self) -> AbstractContextManager[None]:
        """A `with` block whose calls see no other writer, and are kept all or not at all."""
        return self._transaction()

    def day_of(self, instant: datetime) -> date:
        return self.settings.timetable.day_of(as_utc(instant))

    def _day(self, value: DayLike) -> date:
        if isinstance(value, datetime):
            return self.day_of(value)
        try:
            return value if isinstance(value, date) else date.fromisoformat(value)
        except (TypeError, ValueError):
            raise ScopError(
                f'{value!r} is not a day. Pass a date, or text like "2027-01-31".'
            ) from None

    # Running

    def tick(self, now: datetime, *, clock: Clock | None = None) -> list[Message]:
        """Do what is due, and return what was sent. It is safe twice, late, or from two processes.

        With a `clock`, the time that trackers and notifiers take counts too.
        """
        now = as_utc(now)
        with self._transaction():
            if not clock_guard.can_act(self._store, self._reporter, now):
                return []
            is_morning = now >= self._planner.next_morning(now)
            is_due = self._store.messages.any_due(now)
            is_stale = self._store.db.mark("replay") is not None

        def current() -> datetime:
            return as_utc(clock()) if clock else now

        if is_morning or is_due:
            self._refresh(now)
        else:
            self._tracking.poll(now)
        if is_morning or is_stale:
            self._think(current(), plan=is_morning)
        return self._outbox.flush(current) if is_morning or is_due or is_stale else []

    def plan(self, now: datetime) -> Decision | None:
        """Today's decision, made now if need be, even before `plan_at`. It sends nothing.

        None if the clock, or the time zone, has gone back to a day that had no decision.
        """
        now = as_utc(now)
        with self._transaction():
            can_act = clock_guard.can_act(self._store, self._reporter, now)
            is_needed = can_act and self._planner.next_day(now) == self.day_of(now)
        if is_needed:
            self._refresh(now)
            self._think(now, plan=True)
        return self.decision(self.day_of(now))

    def next_wake(self, now: datetime) -> datetime:
        """The next instant, after `now`, at which `tick` has work."""
        now = as_utc(now)
        with self._transaction():
            morning = self._planner.next_morning(now)
            wake = min(morning, self._store.messages.next_wake() or morning)
        return wake if wake > now else now + SOON

    def has_work(self, now: datetime) -> bool:
        """Whether `tick` would plan or send."""
        return self.next_wake(now) <= as_utc(now) + SOON

    def sync(self, now: datetime, tracker: str) -> Refresh:
        """Ask one tracker now, and wait for it. Repeat while `has_more`, for its whole history."""
        name = one_of(tracker, self.setup.trackers)
        return self._tracking.refresh(as_utc(now), [name], SYNC_SECONDS)[0]

    def _refresh(self, now: datetime) -> None:
        self._tracking.refresh(now, self.setup.trackers, self.settings.refresh_seconds)

    def _think(self, now: datetime, *, plan: bool) -> None:
        with self._transaction():
            events = (self._planner.plan(now) if plan else []) or self._planner.replay(now)
        self._reporter.emit(events, now)

    # Telling it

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

    def undo_pause(self, now: datetime) -> Pause:
        with self._transaction():
            return self._replies.undo_pause(as_utc(now))

    def undo_last(self, now: datetime) -> Workout | Reply | Pause | None:
        """Take back the latest log, reply, pause or resume. None if that was a deletion."""
        undos: dict[str | None, Callable[[datetime], Workout | Reply | Pause | None]] = {
            "workout": self.undo_log,
            "reply": self.undo_reply,
            "resume": self.undo_resume,
            "pause": self.undo_pause,
        }
        with self._transaction():
            if undo := undos.get(self._store.statements.last_told()):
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

    # Asking it

    def today(self, now: datetime) -> Today:
        """The belief, the week and the day so far. Raises BrickFailure if a brick cannot learn."""
        try:
            with self._transaction():
                return self._memory.today(as_utc(now))
        except BrickFailure as failure:
            raise BrickFailure(failure.brick, self._reporter.clean(failure.cause)) from None

    def forecast(self, now: datetime) -> Forecast:
        """Today's chance of a workout for each dose, as the bricks see it."""
        return draws.forecast(self.setup.bricks, self.today(now))

    def scored(self, now: datetime) -> list[Scored]:
        """Each decision that is a week old, with its outcome as it was known by then."""
        with self._transaction():
            return score(self._store, as_utc(now))

    def replay(
        self, changes: Mapping[str, Any] | None = None, first: DayLike = date.min
    ) -> Iterator[Replayed]:
        """Each logged morning again, under its own settings and any `changes` to them."""
        with self._transaction():
            timeline, decisions = Timeline(self._store), self.decisions()
        return replay(timeline, decisions, self._day(first), changes, self.host, self.setup.person)

    def decision(self, day: DayLike) -> Decision | None:
        return next(iter(self.decisions(day, day)), None)

    def decisions(
        self, first: DayLike = date.min, last: DayLike = date.max, *, last_few: int | None = None
    ) -> list[Decision]:
        first, last = self._day(first), self._day(last)
        with self._transaction():
            if last_few:
                first = max(first, self._store.decisions.day_of_last(last_few, last))
            return self._store.decisions.between(first, last)

    def messages(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Message]:
        with self._transaction():
            return self._store.messages.between(self._day(first), self._day(last))

    def workouts(
        self, first: DayLike = date.min, last: DayLike = date.max, *, last_few: int | None = None
    ) -> list[Workout]:
        """Oldest first, with those too short to count."""
        first, last = self._day(first), self._day(last)
        with self._transaction():
            if last_few:
                first = max(first, self._store.workouts.day_of_last(last_few, last))
            return self._store.workouts.between(first, last)[-(last_few or 0) :]

    def pauses(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Pause]:
        with self._transaction():
            return self._store.statements.pauses(self._day(first), self._day(last))

    def replies(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Reply]:
        with self._transaction():
            return self._store.statements.replies(self._day(first), self._day(last))

    def first_day(self, now: datetime) -> date:
        """The first of which anything is known."""
        with self._transaction():
            return self._store.days.first(self.day_of(now))

    def days(self, first: DayLike, last: DayLike) -> list[Day]:
        with self._transaction():
            return self._store.days.between(self._day(first), self._day(last))

    def fate_of(self, message: Message, now: datetime) -> tuple[str, str]:
        """Its status and the reason, or what would become of a reminder that is still planned."""
        with self._transaction():
            return self._second_look.foresee(message, as_utc(now))

    def problems(self, now: datetime, *, ever: bool = False) -> list[Problem]:
        """What did not load, and what failed lately and has not worked since, or `ever` failed."""
        failures = {f'plugin "{name}"': cause for name, cause in self.host.failures.items()}
        failures |= {label: failure.cause for label, failure in self.setup.broken.items()}
        current = [
            Problem(name, self._reporter.clean(text), now) for name, text in failures.items()
        ]
        with self._transaction():
            stored = self._store.problems.listed(None if ever else as_utc(now))
        return current + [problem for problem in stored if problem.source not in failures]

    def why_mute(self, now: datetime) -> str | None:
        """What keeps the coach from reaching the person, as opposed to choosing silence."""
        today = self.day_of(now)
        with self._transaction():
            if self._store.db.mark("behind"):
                return "the clock is behind the coach's last act"
            if self._store.problems.any_brick():
                return BRICK_FAILED
            recent = self._store.messages.between(today - timedelta(days=7), today)
        tried = [each for each in recent if each.attempts and each.status != "cancelled"]
        last = max(tried, key=lambda each: each.sent_at or each.due, default=None)
        has_failed = last and last.status == "undelivered" and not last.wake
        return "the last message could not be delivered" if has_failed else None
