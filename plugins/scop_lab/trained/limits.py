"""A person's settings, as the calendar and the rules of the simulation. Every hour is a step."""

import math
from datetime import date, timedelta

import numpy as np

from scop_core import WEEKDAYS, Settings
from scop_lab.model.context import Calendar
from scop_lab.model.person import Rules
from scop_lab.model.world import rules_of

MOST_A_DAY = 6  # the planner's grid grows with this
QUIET_MONDAY = date(2024, 1, 8)  # no zone changes its clocks in that fortnight


def calendar_of(settings: Settings) -> Calendar:
    first = settings.day_start.hour
    return Calendar(
        settings.timezone, range(first, first + 24), WEEKDAYS.index(settings.week_start)
    )


def rules_for(settings: Settings) -> Rules:
    calendar, is_open = calendar_of(settings), np.zeros((7, 24), bool)
    for offset in range(7):
        day = QUIET_MONDAY + timedelta(days=calendar.first_weekday + offset)
        times = settings.timetable.times(day)
        for span in () if WEEKDAYS[day.weekday()] in settings.rest_days else times.open:
            minutes = np.arange(
                times.minute(max(span.start, times.plan_at)), times.minute(span.end)
            )
            is_open[offset, list(times.first_minutes(minutes, calendar.hours.start))] = True
    daily_cap = min(settings.max_per_day, MOST_A_DAY)
    budget = min(settings.max_per_week, int(is_open.sum(axis=1).clip(max=daily_cap).sum()))
    return rules_of(calendar, budget)._replace(
        is_open=is_open.ravel(),
        daily_cap=daily_cap,
        least_gap=math.ceil(settings.spacing_minutes / 60),
        rests_after_run=True,
    )


def summary(settings: Settings) -> dict[str, object]:
    """What a network is trained for, by the settings that decide it."""
    rules = rules_for(settings)
    return {
        "day_start": settings.day_start.hour,
        "week_start": settings.week_start,
        "window, plan_at or rest_days": "".join(map(str, rules.is_open.astype(int))),
        "spacing_minutes": rules.least_gap,
        "max_per_day": rules.daily_cap,
        "max_per_week": rules.budget,
    }
