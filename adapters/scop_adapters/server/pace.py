"""Refuses a flood of requests."""

import time
from collections import defaultdict, deque

from werkzeug.exceptions import TooManyRequests

MAX_PER_MINUTE = 600  # for each person


class Pace:
    def __init__(self) -> None:
        self._recent: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MAX_PER_MINUTE))

    def admit(self, person: str) -> None:
        times, now = self._recent[person], time.monotonic()
        if len(times) == MAX_PER_MINUTE and now - times[0] < 60:
            text = f"Send at most {MAX_PER_MINUTE} requests a minute."
            raise TooManyRequests(text, retry_after=int(61 - now + times[0]))
        times.append(now)
