"""One person in the running service, whose coach is rebuilt when their files change."""

import logging
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from scop_core.coach import Coach
from scop_core.errors import ScopError, describe, redact
from scop_core.home import DATABASE_FILE, HEARTBEAT_FILE, SETTINGS_FILE, Home, write_private
from scop_core.host import Host, plugin_files
from scop_core.records import Message
from scop_core.settings.setup import read_toml, set_up

log = logging.getLogger("scop")

LAST_GOOD_FILE = ".last-good-settings"  # so that a typo and a reboot do not stop the coach

Stamps = tuple[tuple[Path, int, int], ...]


def open_coach(path: Path, host: Host, *, check: bool = False) -> Coach:
    """As a command runs it: with no notifier chosen, messages go to the console."""
    table = read_toml(path)
    setup = set_up(table, host, path.parent.name, path.parent, path)
    if not setup.notifiers:
        table["notifiers"] = {"console": True}
        setup = set_up(table, host, path.parent.name, path.parent, path)
    if check:
        try:
            setup.check_adapters()
        except ScopError as error:
            raise ScopError(f"{path}: {error}") from None
    return Coach(setup, host)


def tick_now(coach: Coach) -> list[Message]:
    sent = coach.tick(utc_now(), clock=utc_now)
    if folder := coach.setup.person.folder:
        (folder / HEARTBEAT_FILE).touch()
    return sent


class Member:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.next_wake: datetime | None = None
        self._coach: Coach | None = None
        self._lock = threading.Lock()
        self._sources: Stamps | None = None
        self._writes: Stamps = ()
        self._last_error: str | None = None

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    def has_news(self) -> bool:
        """Whether settings or plugins changed, or a command wrote to the database."""
        return self._source_stamps() != self._sources or self._write_stamps() != self._writes

    def tick(self) -> None:
        with self._lock:
            self.next_wake = None
            try:
                self._writes, sources = self._write_stamps(), self._source_stamps()
                if sources != self._sources or self._coach is None:
                    self._sources = sources
                    self._reload()
                if self._coach:
                    for message in tick_now(self._coach):
                        log.info("%s: Sent %s %d.", self.folder.name, message.kind, message.id)
                    self.next_wake = self._coach.next_wake(utc_now())
            except Exception as error:  # one person's trouble must not reach another
                if (text := redact(describe(error))) != self._last_error:
                    log.error("%s: %s", self.folder.name, text)
                self._last_error = text
            else:
                self._last_error = None

    def close(self) -> None:
        if self._coach:
            self._coach.close()
            self._coach = None

    def _reload(self) -> None:
        host = Host(Home(self.folder.parent).plugins)
        for plugin, cause in host.failures.items():
            log.warning('Plugin "%s" did not load: %s', plugin, redact(cause))
        settings, last_good = self.folder / SETTINGS_FILE, self.folder / LAST_GOOD_FILE
        try:
            content = settings.read_bytes()
            coach = open_coach(settings, host, check=True)
        except (ScopError, OSError) as error:
            # With no last good ones, a faulty URL still need not stop the other channels.
            for fallback in (last_good, settings):
                with suppress(ScopError):
                    self._coach = self._coach or open_coach(fallback, host)
            if self._coach is None:
                raise
            self._coach.report_settings(str(error), utc_now())
            return
        self.close()
        self._coach = coach
        coach.report_settings(None, utc_now())
        write_private(last_good, content)
        log.info("%s: Coaching, in %s.", self.folder.name, coach.settings.timezone)

    def _source_stamps(self) -> Stamps:
        plugins = plugin_files(Home(self.folder.parent).plugins)
        return _stamps([*sorted(self.folder.glob("*.toml")), *plugins])

    def _write_stamps(self) -> Stamps:
        return _stamps([self.folder / f"{DATABASE_FILE}-wal"])


def _stamps(paths: list[Path]) -> Stamps:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return tuple(stamps)


def utc_now() -> datetime:
    return datetime.now(UTC)
