"""What each dose is worth, in workouts, with the days to come counted in."""

import math
from datetime import date, timedelta
from itertools import pairwise, takewhile

import attrs

from scop_core import WEEKDAYS, Forecast, Morning, Today
from scop_plugins.adaptive.prospects import Prospects
from scop_plugins.constants import chosen


@attrs.frozen
class _Blind:
    """Stands in for the prospects of another timing brick, which knows none."""

    forecast: Forecast
    wear, novelty, habit = 0.0, 0.0, math.inf

    def rescue(self, dose: int) -> float:
        return max(self.forecast.chance(dose) - self.forecast.chance(0), 0) / (
            self.forecast.p0 or 1
        )

    def sent(self, dose: int) -> float:
        return dose

    def rescue_on(self, later: date) -> float:
        return 0


@attrs.frozen(kw_only=True)
class LookAhead:
    """The workouts that reminders add today, less what they cost in the days to come.

    U(n) = (1 - F)·p⁰·rescue(n) - price·E[sent] - what the week's budget could add on later days
    """

    price: float = chosen(0.027, 0, 1)
    lost_days: float = chosen(0.08, 0, 0.1)
    settled_habit: float = chosen(0.2, 0.001, 10)
    curiosity: float = chosen(0.9, 0, 1)
    wear_cost: float = chosen(0.95, 0, 10)
    weariness_cost: float = chosen(0.4, 0, 10)
    harmless_weariness: float = chosen(0.15, 0, 1)
    plans_the_week: bool = chosen(True)

    def score(self, morning: Morning, dose: int) -> float:
        fitting = min(dose, morning.room.max_dose)
        excess = self.price * (dose - fitting)
        if not fitting:
            return 0 - excess
        schedule = morning.schedule
        prospects = schedule if isinstance(schedule, Prospects) else _Blind(morning.forecast)
        price, discount = self._price(morning.today, prospects), self._discount(prospects)
        # It falls faster with fatigue than a risk can rise, so fatigue never raises the dose.
        freshness = 1 - morning.today.belief.mean("fatigue")
        at_stake = max(morning.forecast.p0 - self.lost_days, 0) / (1 - self.lost_days)
        gain = freshness * at_stake * prospects.rescue(fitting)
        cost = price * prospects.sent(fitting) - discount * prospects.sent(1) + excess
        forgone = (
            _gains_forgone(morning, prospects, at_stake, price - discount)[:dose]
            if self.plans_the_week
            else []
        )
        return gain - cost - sum(max(each - price + discount, 0) for each in forgone)

    def _price(self, today: Today, prospects: Prospects | _Blind) -> float:
        weariness = max(today.belief.mean("weariness") - self.harmless_weariness, 0)
        return self.price + self.wear_cost * prospects.wear + self.weariness_cost * weariness**2

    def _discount(self, prospects: Prospects | _Blind) -> float:
        """The day's first is cheaper while a habit is to be built, and while it teaches much."""
        habit = min(prospects.habit / self.settled_habit, 1)
        known = 1 - self.curiosity * prospects.novelty
        return self.price * (1 - habit * known)


def _gains_forgone(
    morning: Morning, prospects: Prospects | _Blind, at_stake: float, price: float
) -> list[float]:
    """For each reminder that is worth its price, the best other use of the week's budget."""
    today, settings = morning.today, morning.today.settings
    rescues = map(prospects.rescue, range(morning.room.max_dose + 1))
    margins = (at_stake * (more - fewer) for fewer, more in pairwise(rescues))
    wanted = list(takewhile(lambda margin: margin > price, margins))
    left = settings.max_per_week - sum(day.claimed for day in today.earlier_this_week)
    days_left = 7 - len(today.earlier_this_week)
    if left >= len(wanted) * days_left:
        return []
    dates = (today.date + timedelta(days=n) for n in range(1, days_left))
    later = (each for each in dates if WEEKDAYS[each.weekday()] not in settings.rest_days)
    # A later day's further reminders are taken to fall off as today's do.
    scales = [prospects.rescue_on(each) / prospects.rescue(1) for each in later]
    gains = sorted((scale * margin for scale in scales for margin in wanted), reverse=True)
    return (gains + [0.0] * left)[:left][::-1]
