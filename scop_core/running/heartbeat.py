"""Calls the person's heartbeat URL, so that a monitor elsewhere notices a dead coach."""

import threading
import time
from collections.abc import Callable

from scop_core import web
from scop_core.errors import ScopError
from scop_core.settings.secrets import Secret

CALL_SECONDS = 300  # between calls


class Caller:
    """Calls in a thread of its own, so that a slow monitor delays no reminder."""

    def __init__(self, report: Callable[[str | None], None]) -> None:
        self._report = report
        self._thread: threading.Thread | None = None
        self._next_at = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_at

    def call(self, url: Secret) -> None:
        self._next_at = time.monotonic() + CALL_SECONDS - 5  # ticks come about once a minute
        self._thread = threading.Thread(target=self._get, args=(url,), daemon=True)
        self._thread.start()

    def finish(self) -> None:
        if self._thread:
            self._thread.join(web.TIMEOUT_SECONDS)

    def _get(self, url: Secret) -> None:
        try:
            web.get(url.value)
        except ScopError as error:
            self._next_at = 0  # at the next tick
            self._report(str(error))
        else:
            self._report(None)
