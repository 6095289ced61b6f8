"""Progress: a year of weeks and beliefs, and the hours that the coach has learnt."""

from contextlib import suppress
from datetime import timedelta

import numpy as np
from flask import g, request

from scop_adapters.page.history import read_day
from scop_adapters.page.showing import show
from scop_core import WEEKDAYS, BrickFailure, Day, TodayView
from scop_core.html import Plot, belief_plots, date_ticks

YEAR = timedelta(weeks=52)


def progress() -> str:
    with g.visit.ear.desk() as desk:
        coach, today, usual = desk.coach, desk.day("today"), None
        last = min(read_day(desk, request.args.get("until") or "today"), today)
        origin, week_start = coach.first_day(desk.now), WEEKDAYS.index(coach.settings.week_start)
        first = min(max(last - YEAR, origin), last)
        days = coach.days(first - timedelta(days=(first.weekday() - week_start) % 7), last)
        with suppress(BrickFailure):
            usual = coach.usual_week(desk.now)
        learnt, goal = TodayView(coach, desk.now).learnt, coach.settings.weekly_goal
    weeks = [days[start : start + 7] for start in range(0, len(days), 7)]
    workouts = [sum(len(day.workouts) for day in week) for week in weeks]
    reminders = [sum(len(day.delivered) for day in week) for week in weeks]
    return show(
        "progress",
        first=first,
        last=last,
        earlier=last - YEAR if origin < first else None,
        later=last + YEAR if last < today else None,
        goal=goal,
        totals=(sum(workouts), sum(reminders)),
        workouts=_by_week(days, workouts, "workouts", "main", goal),
        reminders=_by_week(days, reminders, "reminders", "model"),
        beliefs=belief_plots([day.decision for day in days if day.decision]),
        learnt=learnt,
        usual=None
        if usual is None
        else [
            (WEEKDAYS[n % 7], usual[n % 7] / usual.max()) for n in range(week_start, week_start + 7)
        ],
    )


def _by_week(
    days: list[Day], counts: list[int], noun: str, style: str, goal: int | None = None
) -> Plot:
    first, top = days[0].date, max(*counts, goal or 0, 3)
    last = first + timedelta(weeks=max(len(counts), 8))
    label = f"The {noun} of each week, ending with {', '.join(map(str, counts[-8:]))}"
    ends = (first.toordinal(), last.toordinal())
    plot = Plot(
        label,
        ends,
        (0, top),
        date_ticks(first, last - timedelta(days=1)),
        {n: str(n) for n in (0, goal or top // 2, top)},
        "small",
    )
    starts = ends[0] + 7 * np.arange(len(counts))
    plot.bars(starts + 0.7, starts + 6.3, counts, style)
    if goal:
        plot.line(ends, (goal, goal), "goal")
    return plot
