"""One person's coach: the public face of the store, the morning and the outbox."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Any, Self

from scop_core.coach.asking import Asking
from scop_core.coach.telling import Telling
from scop_core.decision import Decision
from scop_core.engine import clock_guard
from scop_core.engine.outbox import Clock
from scop_core.engine.tracking import Refresh
from scop_core.home import SETTINGS_FILE, Home
from scop_core.host import Host
from scop_core.records import Message, as_utc
from scop_core.settings.setup import read_toml, set_up
from scop_core.settings.values import one_of

SYNC_SECONDS = 600
SOON = timedelta(seconds=1)


class Coach(Telling, Asking):
    """It never reads the clock: every `now` is an aware datetime from the caller."""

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

    def copy(self) -> Self:
        """A coach in memory with the same facts, for slow work that must keep no tick waiting."""
        twin = type(self)(self.setup.in_memory(), self.host, listeners=False)
        self._store.db.copy_to(twin._store.db)
        return twin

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
