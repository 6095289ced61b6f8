"""A plain count of when recent workouts began. What is said of a routine rests on this, as a
model's guess at a day with no workout must not be told as a fact."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

import attrs
import numpy as np

from scop_core import Floats
from scop_plugins.adaptive.hours import HOURS, Hours

RETENTION = 0.975  # at each workout, so that a lapse forgets nothing
LEAST_SHARE = 0.15  # of the workouts, for a habit
LEAST_DAY = 0.35  # of a habit's best day, for another to belong to it
MOST_HABITS = 3


class Habit(NamedTuple):
    weekdays: tuple[int, ...]
    minute: float  # from the first hour of the person's day, less the lead
    share: float


@attrs.frozen(eq=False)
class Tally:
    # Workouts, and the sum of their minutes into the day
    sums: Floats = attrs.field(factory=lambda: np.zeros((2, 7, HOURS)))
    workouts: int = 0
    last: date = date.min

    def after(self, day: date, start: datetime, hours: Hours) -> "Tally":
        sums, place = RETENTION * self.sums, hours.of_start(start)
        sums[:, day.weekday(), place] += (1, 60 * place + hours.minute(start))
        return Tally(sums, self.workouts + 1, day)

    def habits(self) -> Iterator[Habit]:
        """Each is within three hours. The strongest comes first."""
        (counts, minutes), total = self.sums.copy(), self.sums[0].sum()
        for _ in range(MOST_HABITS):
            middle = int(np.convolve(counts.sum(axis=0), (0.9, 1, 0.9), "same").argmax())
            near = slice(max(middle - 1, 0), middle + 2)
            by_day = counts[:, near].sum(axis=1)
            days = np.flatnonzero(by_day >= LEAST_DAY * by_day.max())
            if (held := by_day[days].sum()) < LEAST_SHARE * total:
                return
            yield Habit(
                tuple(days.tolist()), float(minutes[days, near].sum() / held), float(held / total)
            )
            counts[:, near] = minutes[:, near] = 0
