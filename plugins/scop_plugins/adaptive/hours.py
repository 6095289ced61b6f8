"""A day as 24 places, one for each hour from that of `day_start`, and what holds in each."""

import math
from collections.abc import Mapping
from datetime import datetime, time, timedelta

import attrs
import numpy as np

from scop_core import Day, Floats, Settings, Span

HOURS, HOUR = 24, timedelta(hours=1)
CONDITIONS = ("after a workout", "when your calendar is busy", "in the rain")
WET_MILLIMETRES = 0.3  # in an hour


def blur(spill: Floats | float) -> Floats:
    """(..., HOURS, HOURS): gives that share of each hour to the hour on each side."""
    sides = np.eye(HOURS, k=1) + np.eye(HOURS, k=-1)
    matrix: Floats = (np.eye(HOURS) + spill * (sides - np.diag(sides.sum(axis=1)))).astype(
        np.float32
    )
    return matrix


_AROUND_SLOT = blur(0.18) @ blur(0.18)


@attrs.frozen
class Hours:
    settings: Settings
    lead: timedelta

    def place(self, clock_hour: int) -> int:
        return (clock_hour - self.settings.day_start.hour) % HOURS

    def clock_hour(self, place: int) -> int:
        return (place + self.settings.day_start.hour) % HOURS

    def of_start(self, start: datetime) -> int:
        """A reminder must come a little before a workout, so 18:00 belongs to the hour before.

        It goes by the start's own clock, so that a routine moves with someone who travels.
        """
        place = self.place((start - self.lead).hour)
        return 0 if place > self.place(start.hour) else place

    def minute(self, start: datetime) -> int:
        """Into the hour that it belongs to."""
        return (start - self.lead).minute

    def drawn(self, day: Day) -> list[int]:
        """Those of the reminders."""
        return [self.place(int(each[:2])) for each in day.decision.times] if day.decision else []

    def within(self, spans: tuple[Span, ...], day: Day) -> Floats:
        """1 for each hour whose middle is in a span."""
        holds, zone = np.zeros(HOURS), self.settings.timezone
        for span in spans:
            first = datetime.combine(day.date, time(self.settings.day_start.hour, 30), zone)
            start, end = (math.ceil((edge.astimezone(zone) - first) / HOUR) for edge in span)
            holds[max(start, 0) : max(end, 0)] = 1
        return holds

    def conditions(self, day: Day, trained_yesterday: bool) -> Floats:
        """(CONDITIONS, HOURS): 1 where each holds."""
        holds = np.zeros((len(CONDITIONS), HOURS))
        holds[0] = trained_yesterday
        holds[1] = self.within(day.context.busy, day)
        if isinstance(weather := day.context.extra.get("weather"), Mapping):
            wet = [(rain or 0) >= WET_MILLIMETRES for rain in weather.get("precipitation", ())]
            holds[2, : len(wet)] = wet[:HOURS]
        return holds

    def slots(self, day: Day, usual: Floats) -> Floats:
        """Each planned workout, spread over the hours: if it has no time, over the `usual` ones."""
        spread = np.zeros(HOURS)
        for slot in day.context.slots:
            place = self.of_start(slot.start.astimezone(self.settings.timezone))
            spread += usual / usual.sum() if slot.is_untimed else _AROUND_SLOT[place]
        return spread
