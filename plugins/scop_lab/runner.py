"""A made-up runner for the demo. Their habits are assumptions, not measurements."""

from datetime import date, datetime, time, timedelta

import attrs
import numpy as np

from scop_core import Coach

HOUR = timedelta(hours=1)


@attrs.define
class Runner:
    """Trains mostly after work, a little more after a reminder, and sometimes answers one."""

    coach: Coach
    generator: "np.random.Generator"
    _reminded_at: datetime | None = None

    def live(self, day: date, until: datetime) -> None:
        """One day, hour by hour."""
        has_trained = False
        for hour in range(7, 22):
            start = datetime.combine(day, time(hour), self.coach.settings.timezone)
            self._hear_until(start - HOUR, min(start, until))
            if start > until:
                return
            if not has_trained and self.generator.random() < self._chance(start):
                minutes = int(self.generator.integers(25, 56))
                self.coach.log_workout(start, minutes, "run", now=start)
                has_trained = True

    def _hear_until(self, now: datetime, end: datetime) -> None:
        while (now := self.coach.next_wake(now)) <= end:
            for message in self.coach.tick(now):
                if message.kind == "reminder":
                    self._reminded_at = now
                    if self.generator.random() < 0.15:
                        self.coach.reply(message.id, "skip", now)

    def _chance(self, start: datetime) -> float:
        favourite_hour = 10 if start.weekday() >= 5 else 18
        routine = 0.01 + 0.13 * float(np.exp(-0.5 * (start.hour - favourite_hour) ** 2))
        is_reminded = self._reminded_at is not None and start - self._reminded_at < 3 * HOUR
        return routine * (2 if is_reminded else 1)
