"""One person in a running home, whose coach is rebuilt when their files change."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from scop_core import clock
from scop_core.coach import Coach
from scop_core.errors import ScopError, StoreFailure, describe, redact
from scop_core.home import DATABASE_FILE, HEARTBEAT_FILE, SETTINGS_FILE, mark, write_private
from scop_core.host import Host
from scop_core.phrases import clock_time
from scop_core.records import Message
from scop_core.running import heartbeat
from scop_core.settings.setup import Setup, read_toml, set_up
from scop_core.views.today import TodayView

log = logging.getLogger("scop")

LAST_GOOD_FILE = ".last-good-settings"  # so that a typo and a reboot do not stop the coach

Stamps = list[tuple[str, int, int]]


def read_setup(path: Path, host: Host, *, check: bool = False) -> Setup:
    """As a command runs it: with no notifier to send them, messages go to the console."""
    table = read_toml(path)
    setup = set_up(table, host, path.parent.name, path.parent, path)
    if not setup.senders:
        table["notifiers"] = {**table.get("notifiers", {}), "console": True}
        setup = set_up(table, host, path.parent.name, path.parent, path)
    if check:
        try:
            setup.check_adapters()
        except ScopError as error:
            raise ScopError(f"{path}: {error}") from None
    return setup


def open_coach(path: Path, host: Host) -> Coach:
    return Coach(read_setup(path, host), host)


class Member:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.setup: Setup | None = None
        self.fault: ScopError | None = None  # why the files, as they are now, did not load
        self.next_wake: datetime | None = None
        self.ticks = 0
        self._coach: Coach | None = None
        self._ticking = threading.Lock()
        self._visiting = threading.RLock()
        self._sources: Stamps | None = None
        self._writes: Stamps | None = None
        self._caller = heartbeat.Caller(self._report_heartbeat)

    @property
    def is_busy(self) -> bool:
        return self._ticking.locked()

    def has_new_files(self) -> bool:
        return self._source_stamps() != self._sources

    def has_new_facts(self) -> bool:
        return self._write_stamps() != self._writes

    @contextmanager
    def visit(self) -> Iterator[Coach]:
        """The coach, which is not replaced meanwhile."""
        with self._visiting:
            if self._coach is None:
                raise StoreFailure(str(self.fault or f"{self.folder.name} is not being coached."))
            yield self._coach

    def load(self, host: Host) -> None:
        """Take up the settings, or else keep the last good ones and note the `fault`."""
        with self._ticking, self._visiting:
            self._sources, self._writes, self.fault = self._source_stamps(), None, None
            try:
                self._load(host)
            except ScopError as error:
                self.fault = error
            except OSError as error:
                self.fault = StoreFailure(f"{error.filename}: {error.strerror}.")
            except Exception as error:  # one person's trouble must not reach another
                self.fault = ScopError(redact(describe(error)))

    def tick(self, catch_up: Callable[[str, float], None]) -> list[Message]:
        with self._ticking:
            is_first, self.next_wake, self._writes = self.ticks == 0, None, self._write_stamps()
            with self.visit() as coach:
                has_work = coach.has_work(clock.utc_now())
            if is_first or has_work:
                catch_up(self.folder.name, coach.settings.refresh_seconds)
            sent = coach.tick(clock.utc_now(), clock=clock.utc_now)
            now, url = clock.utc_now(), coach.settings.heartbeat_url
            is_logged = (is_first or has_work) and log.isEnabledFor(logging.INFO)
            if is_logged and (due := TodayView(coach, now).next_reminder):
                time = clock_time(due, coach.settings.timezone)
                log.info("%s: The next reminder is due at %s.", self.folder.name, time)
            mark(self.folder / HEARTBEAT_FILE, now)
            if url and self._caller.is_due and not coach.why_mute(now):
                self._caller.call(url)
            self.next_wake = coach.next_wake(now)
            self.ticks += 1
            return sent

    def close(self) -> None:
        self._caller.finish()
        with self._visiting:
            self._replace(None)

    def _load(self, host: Host) -> None:
        settings, last_good = self.folder / SETTINGS_FILE, self.folder / LAST_GOOD_FILE
        content = settings.read_bytes()
        try:
            setup = read_setup(settings, host, check=True)
        except ScopError as error:
            # With no last good ones, a faulty URL still need not stop the other channels.
            for fallback in (last_good, settings):
                with suppress(ScopError):
                    self._replace(self._coach or open_coach(fallback, host))
            if self._coach:
                self._coach.report_settings(str(error), clock.utc_now())
            raise
        self.setup = self.setup or setup  # its lines then hold its replies if the database fails
        self._replace(coach := Coach(setup, host))
        coach.report_settings(None, clock.utc_now())
        if not (last_good.exists() and last_good.read_bytes() == content):
            write_private(last_good, content)
        log.info("%s: Coaching, in %s.", self.folder.name, coach.settings.timezone)
        for label, failure in setup.broken.items():
            log.warning("%s: %s: %s", self.folder.name, label, redact(failure.cause, setup.secrets))

    def _replace(self, coach: Coach | None) -> None:
        if self._coach and self._coach is not coach:
            self._coach.close()
        self._coach, self.setup = coach, coach.setup if coach else None

    def _report_heartbeat(self, trouble: str | None) -> None:
        with suppress(StoreFailure), self.visit() as coach:
            coach.report("heartbeat URL", trouble, clock.utc_now())

    def _source_stamps(self) -> Stamps:
        secrets = self.setup.secret_files if self.setup else ()
        return stamps([*sorted(self.folder.glob("*.toml")), *secrets])

    def _write_stamps(self) -> Stamps:
        return stamps([self.folder / f"{DATABASE_FILE}-wal"])


def stamps(paths: Iterable[Path]) -> Stamps:
    found = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.append((path.name, status.st_mtime_ns, status.st_size))
    return found
