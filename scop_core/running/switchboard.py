"""Keeps each channel's line open: one thread, in one process, however many people share it."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from scop_core.errors import PLUGIN_ERRORS, StoreFailure, describe
from scop_core.running.ear import Ear
from scop_core.sources import TryLater
from scop_core.web import Refused

Item = TypeVar("Item")

LOCKS_FOLDER = ".lines"
FIRST_WAIT, LONGEST_WAIT, REFUSED_WAIT, MAX_ASKED_WAIT = 0.5, 15.0, 300.0, 3600.0  # seconds
GATE_SECONDS = 20  # for another process to catch up
STEADY_SECONDS = 60  # a shift this long resets the wait


class Shift:
    """One call of a notifier's `listen`."""

    def __init__(self, ears: Sequence[Ear], is_brief: bool, on_live: Callable[[], None]) -> None:
        self.ears = ears
        self.is_last = False  # it was ended for good, and not to take up new settings
        self._is_brief = is_brief  # `scop tick` only takes up what waits
        self.is_over = self._has_caught_up = False
        self._on_live = on_live
        self._on_end: list[Callable[[], object]] = []

    def caught_up(self) -> None:
        """All that waited is taken up, so reminders may go out."""
        if not self._has_caught_up:
            self._has_caught_up = True
            self._on_live()
        if self._is_brief:
            self.is_over = True

    def on_end(self, interrupt: Callable[[], object]) -> None:
        """`interrupt` is called from another thread, to end a read that blocks."""
        self._on_end.append(interrupt)

    def end(self, *, is_last: bool) -> None:
        self.is_last, self.is_over = is_last and not self._is_brief, True
        for interrupt in self._on_end:
            with suppress(Exception):  # what it would interrupt may be over
                interrupt()

    @staticmethod
    def take_each(items: Iterable[Item], take: Callable[[Item], object]) -> None:
        """One person's database may fail. The others are still heard before that is raised."""
        failures = []
        for item in items:
            try:
                take(item)
            except StoreFailure as failure:
                failures.append(failure)
        if failures:
            raise failures[0]


class _Operator(threading.Thread):
    """A daemon, as a long poll cannot be interrupted."""

    def __init__(self, ears: Sequence[Ear], lock: Path, is_brief: bool) -> None:
        super().__init__(daemon=True)
        self.ears = ears
        self._lock_path, self._is_brief = lock, is_brief
        self._shift: Shift | None = None
        self._news = threading.Condition()
        self._is_live = self._is_held_off = self._is_nudged = False
        self._attempts = 0  # that have ended

    def assign(self, ears: Sequence[Ear]) -> None:
        """With none, it stops."""
        with self._news:
            self.ears, self._is_nudged = ears, True
            if self._shift:
                self._shift.end(is_last=not ears)
            self._news.notify_all()

    def catch_up(self, seconds: float) -> None:
        """Wait until the line is live, or one more try has failed."""
        with self._news:
            attempts = self._attempts
            if not (self._is_live or self._is_held_off):
                self._is_nudged = True
                self._news.notify_all()
                self._news.wait_for(lambda: self._is_live or self._attempts > attempts, seconds)

    def run(self) -> None:
        wait = FIRST_WAIT
        while self.ears:
            began, asked = time.monotonic(), self._attempt()
            is_steady = time.monotonic() - began > STEADY_SECONDS
            wait = FIRST_WAIT if is_steady else min(2 * wait, LONGEST_WAIT)
            with self._news:
                self._attempts += 1
                self._is_live, self._is_held_off = False, bool(asked) or self._is_brief
                self._news.notify_all()
                if self._is_brief:
                    return
                was_reassigned = self._shift is not None and self._shift.ears is not self.ears
                self._is_nudged = was_reassigned or not self.ears
                self._news.wait_for(lambda: self._is_nudged, asked or wait)
                self._is_held_off = False

    def _attempt(self) -> float:
        """Listen until that fails. Returns the seconds for which the service wants no call."""
        from filelock import FileLock, Timeout  # slow to load

        with ExitStack() as locks:
            gate = locks.enter_context(ExitStack())
            with self._news:
                shift = self._shift = Shift(self.ears, self._is_brief, lambda: self._go_live(gate))
            try:
                # The gate is held while catching up, so whoever finds the line taken is level too.
                gate.enter_context(FileLock(f"{self._lock_path}.gate", GATE_SECONDS))
                locks.enter_context(FileLock(self._lock_path, blocking=False))
                if shift.ears:
                    shift.ears[0].notifier.listen(shift)
            except Timeout:
                pass
            except PLUGIN_ERRORS as error:
                for ear in () if shift.is_over else shift.ears:
                    ear.report(describe(error))
                return _asked_wait(error)
        return 0

    def _go_live(self, gate: ExitStack) -> None:
        gate.close()
        for ear in self.ears:
            ear.report(None)
        with self._news:
            self._is_live = True
            self._news.notify_all()


def _asked_wait(error: BaseException) -> float:
    if isinstance(error, TryLater):
        return min(error.wait.total_seconds(), MAX_ASKED_WAIT) if error.wait else LONGEST_WAIT
    return REFUSED_WAIT if isinstance(error, Refused) else 0  # servers ban those who insist


class Switchboard:
    def __init__(self, home: Path, *, is_brief: bool) -> None:
        self._locks = home / LOCKS_FOLDER
        self._is_brief = is_brief
        self._operators: dict[str, _Operator] = {}

    def connect(self, ears: Iterable[Ear], only: str | None = None) -> None:
        """A line always hears all of its people, as a bot gives each update just once."""
        lines = defaultdict(list)
        for ear in ears:
            line = getattr(ear.notifier, "line", f"{ear.name} {ear.label}")
            name = f"{type(ear.notifier).__qualname__} {line}"
            lines[hashlib.sha256(name.encode()).hexdigest()[:16]].append(ear)
        wanted = {k: v for k, v in lines.items() if any(only in (None, ear.name) for ear in v)}
        for key in self._operators.keys() - wanted.keys():
            self._operators.pop(key).assign(())
        for key, its_ears in wanted.items():
            if key not in self._operators:
                self._operators[key] = _Operator(its_ears, self._locks / key, self._is_brief)
                self._operators[key].start()
            elif its_ears != self._operators[key].ears:
                self._operators[key].assign(its_ears)

    def catch_up(self, name: str, seconds: float) -> None:
        """Before a send, so that a Not today that waits at a broker is heard first."""
        deadline = time.monotonic() + seconds
        for operator in list(self._operators.values()):
            if any(ear.name == name for ear in operator.ears):
                operator.catch_up(deadline - time.monotonic())

    def close(self) -> None:
        operators, deadline = list(self._operators.values()), time.monotonic() + 1
        self.connect(())
        for operator in operators:
            operator.join(deadline - time.monotonic())
