"""The weight of each minute, from which the reminders' times are drawn."""

from datetime import time, timedelta
from functools import cached_property

import attrs
import numpy as np

from scop_core import Day, Floats, Morning, Schedule
from scop_plugins.constants import chosen
from scop_plugins.hard_core import HardCore

HOURS, DAY_MINUTES = 24, 24 * 60

# Morning, midday and after work are when people can act on a reminder.
HOUR_WEIGHTS = (
    *(0.3, 0.3, 0.3, 0.3, 0.3, 0.4, 0.7, 1.0, 1.0, 0.8, 0.7, 0.9),
    *(1.1, 0.8, 0.6, 0.7, 1.1, 1.5, 1.5, 1.1, 0.7, 0.4, 0.3, 0.3),
)


@attrs.frozen
class Responses:
    """By hour of the clock, with old days fading: reminders delivered, and those acted on."""

    delivered: tuple[float, ...] = (0.0,) * HOURS
    followed: tuple[float, ...] = (0.0,) * HOURS


@attrs.frozen(kw_only=True)
class HardCoreTiming:
    """Times kept apart, and weighted by the hour, planned slots and past responses."""

    hour_weights: tuple[float, ...] = chosen(HOUR_WEIGHTS)
    intrusive_before: time = chosen(time(8))
    intrusive_after: time = chosen(time(21))
    intrusive_weight: float = chosen(0.4, 0.001, 1)
    slot_boost: float = chosen(8.0, 0, 1000)
    slot_lead_minutes: int = chosen(60, 0, 720)
    slot_spread_minutes: int = chosen(30, 1, 720)
    response_minutes: int = chosen(180, 1, 1440)
    response_prior: float = chosen(0.25, 0.001, 1)
    response_prior_count: float = chosen(6.0, 0.1, 1000)
    response_discount: float = chosen(0.995, 0, 1)

    def __attrs_post_init__(self) -> None:
        if len(self.hour_weights) != HOURS or not all(1e-3 <= w <= 1e3 for w in self.hour_weights):
            raise ValueError("hour_weights: Give 24 numbers from 0.001 to 1000, starting at 00:00.")

    def start(self) -> Responses:
        return Responses()

    def update(self, state: Responses, day: Day) -> Responses:
        if not day.delivered or day.outcome is None or day.decision is None:
            return state
        delivered = [count * self.response_discount for count in state.delivered]
        followed = [count * self.response_discount for count in state.followed]
        hours = dict(zip(day.decision.instants, day.decision.times, strict=True))
        answered = {reply.message_id for reply in day.replies if reply.answer in ("done", "later")}
        patience = timedelta(minutes=self.response_minutes)
        for message in day.delivered:
            if message.due in hours:  # and not moved by Later
                hour = int(hours[message.due][:2])
                trained = any(
                    message.due <= w.start <= message.due + patience for w in day.workouts
                )
                delivered[hour] += 1
                followed[hour] += trained or message.id in answered
        return Responses(tuple(delivered), tuple(followed))

    def schedule(self, morning: Morning) -> Schedule:
        return HardCore(self.weights(morning), morning.room)

    def weights(self, morning: Morning) -> Floats:
        """For each minute of the day: hour × intrusion × receptivity × nearness to a slot."""
        today = morning.today
        responses, count = today.learnt(self), self.response_prior_count
        followed = np.array(responses.followed) + self.response_prior * count
        receptivity = followed / (np.array(responses.delivered) + count)
        weights: Floats = (self._by_clock * receptivity.repeat(60))[today.times.clock]
        for slot in (each for each in today.day.context.slots if not each.is_untimed):
            best = today.times.minute(slot.start) - self.slot_lead_minutes
            distance = (np.arange(len(weights)) - best) / self.slot_spread_minutes
            weights *= 1 + self.slot_boost * np.exp(-0.5 * np.square(distance.clip(-10, 10)))
        return weights

    @cached_property
    def _by_clock(self) -> Floats:
        weights = np.array(self.hour_weights).repeat(60)
        clocks = [time(*divmod(minute, 60)) for minute in range(DAY_MINUTES)]
        intrusive = [not self.intrusive_before <= clock < self.intrusive_after for clock in clocks]
        weights[intrusive] *= self.intrusive_weight
        return weights
