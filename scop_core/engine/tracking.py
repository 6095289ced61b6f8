"""Asks the trackers, all at once and within a time limit, and stores what they know."""

import threading
from collections.abc import Collection
from concurrent.futures import Future, wait
from datetime import date, datetime, timedelta

import attrs

from scop_core.engine.reporter import Reporter
from scop_core.errors import PLUGIN_ERRORS, describe
from scop_core.records import Notice, as_utc
from scop_core.settings.setup import Setup, tracker_label
from scop_core.sources import NeedsLogin, Request, Sync, Tracker, TryLater
from scop_core.store import Store
from scop_core.store.trackers import Standing
from scop_core.store.workout_book import Tally
from scop_core.timetable import DAY, MINUTE

OVERLAP = timedelta(days=14)  # asked for again, to catch late and corrected workouts
POLL_SECONDS, POLL_JITTER = 2, timedelta(seconds=5)
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=15), timedelta(hours=24)


@attrs.frozen
class Refresh:
    """How asking one tracker went."""

    tracker: str
    tally: Tally = attrs.field(factory=Tally)
    has_more: bool = False
    problem: str | None = None


class Tracking:
    def __init__(self, store: Store, setup: Setup, reporter: Reporter) -> None:
        self._store = store
        self._setup = setup
        self._reporter = reporter
        self._running: dict[str, Future[Sync]] = {}
        self._asked_at: dict[str, datetime] = {}
        self._is_tidy = False

    def poll(self, now: datetime) -> None:
        """Between sends: take answers that came late, and ask those that want asking often."""
        self._collect(now)
        for name, tracker in self._setup.trackers.items():
            every, last = getattr(tracker, "poll_minutes", None), self._asked_at.get(name)
            if every and (last is None or abs(now - last) >= every * MINUTE - POLL_JITTER):
                self._start(name, now)
                wait([self._running[name]] if name in self._running else [], POLL_SECONDS)
        self._collect(now)

    def refresh(self, now: datetime, names: Collection[str], seconds: float) -> list[Refresh]:
        """One that is too slow goes on, and its answer is taken at a later tick."""
        if not self._is_tidy:
            with self._store.db.transaction():
                today = self._setup.settings.timetable.day_of(now)
                self._store.surroundings.keep_only(["settings", *self._setup.trackers], today, now)
            self._is_tidy = True
        self._collect(now)  # a late answer says nothing of the time since, so ask again
        results = [result for name in names if (result := self._start(name, now))]
        if waiting := [self._running[name] for name in names if name in self._running]:
            wait(waiting, seconds)
        results += [result for result in self._collect(now) if result.tracker in names]
        late = f"It gave no answer in {seconds:g} seconds."
        return results + [self._failed(name, late, now) for name in names if name in self._running]

    def _collect(self, now: datetime) -> list[Refresh]:
        done = [name for name, answer in self._running.items() if answer.done()]
        return [self._finish(name, self._running.pop(name), now) for name in done]

    def _start(self, name: str, now: datetime) -> Refresh | None:
        if name in self._running:
            return None
        with self._store.db.transaction():
            standing = self._store.trackers.standing(name, now)
        self._asked_at[name] = now
        if broken := self._setup.broken.get(tracker_label(name)):
            return self._failed(name, broken.cause, now)
        if standing.retry_at and now < standing.retry_at <= now + LONGEST_WAIT:
            until = standing.retry_at.astimezone(self._setup.settings.timezone)
            return Refresh(name, problem=f"Its service asked for a pause, until {until:%a %H:%M}.")
        since = standing.reach and min(standing.reach, now) - OVERLAP
        self._running[name] = _in_thread(
            self._setup.trackers[name], Request(now, since, standing.memo)
        )
        return None

    def _finish(self, name: str, answer: Future[Sync], now: datetime) -> Refresh:
        try:
            sync = answer.result()
            with self._store.db.transaction():
                return self._take(name, sync, now)
        except PLUGIN_ERRORS as error:
            with self._store.db.transaction():
                self._remember(name, error, now)
            return self._failed(name, describe(error), now)

    def _failed(self, name: str, cause: str, now: datetime) -> Refresh:
        self._reporter.problem(tracker_label(name), cause, now)
        return Refresh(name, problem=self._reporter.clean(cause))

    def _remember(self, name: str, error: BaseException, now: datetime) -> None:
        standing = self._store.trackers.standing(name, now)
        if isinstance(error, TryLater):
            pause = max(FIRST_WAIT * 2 ** min(standing.refusals, 10), error.wait or FIRST_WAIT)
            retry_at = now + min(pause, LONGEST_WAIT)
            standing = attrs.evolve(standing, retry_at=retry_at, refusals=standing.refusals + 1)
        elif isinstance(error, NeedsLogin) and not standing.needs_login:
            standing = attrs.evolve(standing, needs_login=True)
            advice = self._reporter.clean(str(error))
            facts = {"tracker": name, "advice": advice}
            self._reporter.notice(Notice("login", f"{name} {now}", advice, facts), now)
        self._store.trackers.save(standing)

    def _take(self, name: str, sync: Sync, now: datetime) -> Refresh:
        """Only adds and corrects, so an empty or partial answer loses nothing."""
        store, timetable = self._store, self._setup.settings.timetable
        is_live = name in self._setup.live_trackers
        begun = [each for each in sync.workouts if not each.is_after(now)]
        # One that is not live, such as a folder, relays other sources under their own names.
        records = [
            attrs.evolve(w, source=name) if is_live or w.source == "manual" else w for w in begun
        ]
        tally = store.workouts.add(records, now, trust_ids=is_live)
        store.surroundings.cover_logs(sync.logs, timetable, now)
        for day, context in sync.context.items():
            store.surroundings.set_context(name, day, context, now)
        earlier = store.trackers.standing(name, now)
        reaches = [as_utc(each) for each in (sync.synced_until, earlier.reach) if each]
        # A reach after now was written under a clock that was ahead, or by a watch that is.
        reach = max((each for each in reaches if each <= now + DAY), default=None)
        memo = earlier.memo if sync.memo is None else sync.memo
        store.trackers.save(Standing(name, earlier.first_asked, reach and min(reach, now), memo))
        if is_live:
            self._cover(min((timetable.day_of(w.start) for w in begun), default=date.max), now)
        store.messages.withdraw(f"login {name}", "it works again", now)
        faults = [
            *sync.faults,
            *(
                f"A workout starts in the future, on {w.start:%Y-%m-%d}."
                for w in sync.workouts
                if w.is_after(now)
            ),
        ]
        if faults:
            problem = self._failed(name, " ".join(faults), now).problem
            return Refresh(name, tally, sync.has_more, problem)
        store.problems.resolve(tracker_label(name))
        return Refresh(name, tally, sync.has_more)

    def _cover(self, oldest: date, now: datetime) -> None:
        """A day is known once every live tracker has synced after its window."""
        store, timetable = self._store, self._setup.settings.timetable
        standings = [store.trackers.standing(name, now) for name in self._setup.live_trackers]
        reaches = [each.reach for each in standings if each.reach]
        today = timetable.day_of(now)
        first = min(oldest, *(timetable.day_of(each.first_asked) for each in standings))
        last = first - DAY
        if len(reaches) == len(standings):
            last = timetable.day_of(min(reaches))
            times = timetable.times(last)
            last -= DAY * (min(reaches) < (times.open[-1].end if times.open else times.end))
        known_from, known_until = store.surroundings.covered_by("trackers") or (first, last)
        if known_until <= today:  # else a clock that was ahead wrote it
            last = max(last, known_until)
        store.surroundings.cover("trackers", (min(first, known_from), last), now)


def _in_thread(tracker: Tracker, request: Request) -> Future[Sync]:
    """A daemon, unlike an executor's, so that a hung tracker cannot keep SCOP from exiting."""
    answer: Future[Sync] = Future()

    def ask() -> None:
        try:
            answer.set_result(tracker.fetch(request))
        except PLUGIN_ERRORS as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer
