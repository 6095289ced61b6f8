"""The live coach's morning, in the simulated runner's terms."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

import attrs
import numpy as np

from scop_core import Room
from scop_lab.arrays import Bools, Ints
from scop_lab.model.context import Contexts
from scop_lab.model.person import LONG_AGO, Rules
from scop_lab.trained.limits import calendar_of
from scop_lab.weather.hourly import CLOUDY, SKY_OF_CODE, Reading, hour_of

MILD = Reading(12, 3, 75, CLOUDY)  # what a network is shown of an hour with no forecast


@attrs.frozen(eq=False)
class Outlook:
    room: Room
    rules: Rules

    @cached_property
    def steps(self) -> range:
        """Today's, in the week."""
        first = 24 * len(self.room.today.earlier_this_week)
        return range(first, first + 24)

    @property
    def minutes(self) -> dict[int, int]:
        return self.room.first_minutes

    @cached_property
    def left(self) -> int:
        today = self.room.today
        spent = sum(day.claimed for day in today.earlier_this_week)
        return max(min(today.settings.max_per_week - spent, self.rules.budget), 0)

    @property
    def most(self) -> int:
        return min(self.room.max_dose, self.rules.daily_cap, self.left, len(self.minutes))

    def states(self, hour: int) -> tuple[Ints, Ints, Ints, int]:
        """A State's fields in that hour if no run has come, as grids in the form of a Rollout."""
        sent = np.arange(self.most + 1)[:, None]
        reminded, ran = self._last_events
        since_reminder = hour - np.array([reminded, *self.minutes])
        return self.left - sent, sent, since_reminder.clip(0), hour - ran

    @cached_property
    def weather(self) -> tuple[Contexts, Bools]:
        """Each hour's context, and whether the weather tracker had a forecast for it."""
        today = self.room.today
        calendar, forecast = calendar_of(today.settings), today.day.context.extra.get("weather", {})
        series = (forecast.get(name, ()) for name in ("temperature", "wind", "humidity", "code"))
        readings = {
            forecast["start"] // 3600 + offset: (*figures, SKY_OF_CODE[code])
            for offset, (*figures, code) in enumerate(zip(*series, strict=False))
            if None not in figures and code in SKY_OF_CODE
        }
        stamps = calendar.stamps(today.date)
        table = np.array([readings.get(stamp, MILD) for stamp in stamps], dtype=float)
        contexts = Contexts.of(np.array(calendar.hours), today.date.weekday(), table)
        return contexts, np.isin(stamps, list(readings))

    @cached_property
    def _last_events(self) -> tuple[int, int]:
        """The hours of the last reminder and the last run, counted from today's first."""
        today = self.room.today

        def last(instants: Iterable[datetime]) -> int:
            hours = (hour_of(each) - hour_of(today.times.start) for each in instants)
            return min(max(hours, default=-LONG_AGO), -1)

        reminders = (each.sent_at or each.due for day in today.past for each in day.delivered)
        return last(reminders), last(each.start for day in today.past for each in day.workouts)
