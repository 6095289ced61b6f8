"""`scop run`: wakes each person's coach when it has work, and follows changes to the home."""

import logging
import signal
import threading
import time
from datetime import UTC, datetime

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from scop_core.errors import describe, redact
from scop_core.running.household import Household

log = logging.getLogger("scop")

MAX_THREADS = 1000  # made on demand, so that nobody waits behind another's slow tracker
LOOK_SECONDS = 1.0  # between looks at the files
PULSE_SECONDS = 60.0  # between ticks, when nothing is due
JUMP_SECONDS = 5.0  # the wall clock moving this far from the steady one was set, or slept


class Service:
    """APScheduler does not notice a clock that is set, so a steady loop hands it each wake."""

    def __init__(self, household: Household) -> None:
        self._household = household
        self._scheduled: dict[str, datetime] = {}
        self._last_errors: dict[str, str | None] = {}
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(MAX_THREADS)},
            timezone=UTC,
            job_defaults={"misfire_grace_time": None, "max_instances": 2},
        )
        self._stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())

    def run(self) -> None:
        """Serve until SIGTERM or SIGINT, then let any send in progress finish."""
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
            self._scheduler.remove_all_jobs()  # APScheduler crashes if stopped as it hands one out
            self._scheduler.shutdown()

    def _look(self, is_pulse: bool) -> None:
        self._household.update(retry=is_pulse)
        for name, member in self._household.members.items():
            if member.is_busy:
                continue
            if is_pulse or member.has_new_facts():
                self._wake(name, datetime.now(UTC))
            elif member.next_wake and member.next_wake != self._scheduled.get(name):
                self._wake(name, member.next_wake)

    def _wake(self, name: str, at: datetime) -> None:
        self._scheduled[name] = at
        self._scheduler.add_job(
            self._tick, "date", [name], run_date=at, id=name, replace_existing=True
        )

    def _tick(self, name: str) -> None:
        error = None
        try:
            for message in self._household.tick(name):
                log.info("%s: Sent %s %d.", name, message.kind, message.id)
        except Exception as failure:  # one person's trouble must not reach another
            if (error := redact(describe(failure))) != self._last_errors.get(name):
                log.error("%s: %s", name, error)
        self._last_errors[name] = error
