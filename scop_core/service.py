"""`scop run`: wakes each person's coach when it has work, and follows changes to the home."""

import logging
import signal
import threading
import time
from datetime import UTC, datetime

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from scop_core.home import Home
from scop_core.member import Member

log = logging.getLogger("scop")

MAX_THREADS = 1000  # made on demand, so that nobody waits behind another's slow tracker
LOOK_SECONDS = 1.0  # between looks at the files
PULSE_SECONDS = 60.0  # between ticks, when nothing is due
JUMP_SECONDS = 5.0  # the wall clock moving this far from the steady one was set, or slept


class Service:
    """APScheduler does not notice a clock that is set, so a steady loop hands it each wake."""

    def __init__(self, home: Home, only: str | None = None) -> None:
        self._home = home
        self._only = only
        self._members: dict[str, Member] = {}
        self._scheduled: dict[str, datetime] = {}
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(MAX_THREADS)},
            timezone=UTC,
            job_defaults={"misfire_grace_time": None, "max_instances": 2},
        )
        self._stopping = threading.Event()

    def run(self) -> None:
        """Serve until SIGTERM or SIGINT, then let any send in progress finish."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.stop())
        self._scheduler.start()
        pulse_at, skew = 0.0, time.time() - time.monotonic()
        try:
            while not self._stopping.is_set():
                steady, earlier_skew = time.monotonic(), skew
                skew = time.time() - steady
                is_pulse = steady >= pulse_at or abs(skew - earlier_skew) > JUMP_SECONDS
                if is_pulse:
                    pulse_at = steady + PULSE_SECONDS
                self._look(is_pulse)
                self._stopping.wait(LOOK_SECONDS)
        finally:
            self._scheduler.shutdown()
            for member in self._members.values():
                member.close()
            log.info("Stopped.")

    def stop(self) -> None:
        self._stopping.set()

    def _look(self, is_pulse: bool) -> None:
        names = [name for name in self._home.people() if self._only in (None, name)]
        for name in names:
            if name not in self._members:
                self._members[name] = Member(self._home.path / name)
        for name, member in list(self._members.items()):
            if member.is_busy:
                continue
            if not member.folder.is_dir():
                log.info("%s: The folder is gone, so coaching stops.", name)
                self._members.pop(name).close()
            elif is_pulse or member.has_news():
                self._wake(name, datetime.now(UTC))
            elif member.next_wake and member.next_wake != self._scheduled.get(name):
                self._wake(name, member.next_wake)

    def _wake(self, name: str, at: datetime) -> None:
        self._scheduled[name] = at
        tick = self._members[name].tick
        self._scheduler.add_job(tick, "date", run_date=at, id=name, replace_existing=True)
