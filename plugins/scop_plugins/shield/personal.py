"""The rules that keep the person's own limits and wishes."""

from datetime import timedelta

import attrs

from scop_core import Cap, Span, Today, count
from scop_plugins.shield.gentle import Gentle

_PAUSES = {
    "break": "you are on a break",
    "holiday": "you are on holiday",
    "illness": "you are ill",
    "injury": "you are injured",
}


@attrs.frozen
class Paused:
    """Silence during a pause."""

    def limit(self, today: Today) -> Cap | None:
        return Cap(0, reason=_PAUSES[today.day.pause]) if today.day.pause else None


@attrs.frozen
class RestDays:
    """Silence on the rest days."""

    def limit(self, today: Today) -> Cap | None:
        if today.day.weekday in today.settings.rest_days:
            return Cap(0, reason=f"{today.day.weekday.title()} is a rest day")
        return None


@attrs.frozen
class AlreadyTrained:
    """After a workout, the next reminder turns into congratulations, and the rest are dropped."""

    congratulate: bool = True

    def limit(self, today: Today) -> Cap | None:
        if today.day.trained:
            return Cap(0, reason="you have trained today", congratulate=self.congratulate)
        return None


@attrs.frozen(kw_only=True)
class Replies(Gentle):
    """Skip ends the day. So does Too much, and the next days are gentle. Later buys quiet."""

    def limit(self, today: Today) -> Cap | None:
        if today.day.replied("skip"):
            return Cap(0, reason="you said not today")
        if today.day.replied("too_much"):
            return Cap(0, reason="you said that it was too much")
        complaints = [day.date for day in today.past if day.replies and day.replied("too_much")]
        gentle = self.gently(
            max(complaints, default=None), today, "you lately said that it was too much"
        )
        if not today.day.replied("later"):
            return gentle
        wait = timedelta(minutes=today.settings.later_minutes)
        quiet = tuple(Span(r.at, r.at + wait) for r in today.day.replies if r.answer == "later")
        return attrs.evolve(gentle or Cap(reason="you said later"), blocked=quiet)


@attrs.frozen
class WeeklyGoal:
    """Silence for the rest of the week, once the goal is met."""

    def limit(self, today: Today) -> Cap | None:
        goal = today.settings.weekly_goal
        if goal is not None and today.week_workouts >= goal:
            return Cap(0, reason=f"you have met your goal of {count(goal, 'workout')} this week")
        return None


@attrs.frozen
class Window:
    """No message outside the window."""

    def limit(self, today: Today) -> Cap:
        if not today.times.open:
            return Cap(0, reason=f"your window is off on {today.day.weekday.title()}")
        return Cap(reason="messages keep to your window", blocked=today.times.closed)


@attrs.frozen
class Busy:
    """No reminder during a busy event of the calendar."""

    def limit(self, today: Today) -> Cap | None:
        busy = today.day.context.busy
        return Cap(reason="your calendar says that you are busy", blocked=busy) if busy else None


@attrs.frozen
class WeeklyCap:
    """No more than max_per_week reminders."""

    def limit(self, today: Today) -> Cap:
        budget = today.settings.max_per_week
        left = max(budget - sum(day.claimed for day in today.earlier_this_week), 0)
        return Cap(left, reason=f"your limit is {count(budget, 'reminder')} a week")


@attrs.frozen
class DailyCap:
    """No more than max_per_day reminders."""

    def limit(self, today: Today) -> Cap:
        budget = today.settings.max_per_day
        return Cap(budget, reason=f"your limit is {count(budget, 'reminder')} a day")


@attrs.frozen
class ToneCeiling:
    """No tone sterner than tone_ceiling."""

    def limit(self, today: Today) -> Cap | None:
        ceiling = today.settings.tone_ceiling
        return (
            None
            if ceiling == "hard"
            else Cap(reason=f"your sternest tone is {ceiling}", ceiling=ceiling)
        )
