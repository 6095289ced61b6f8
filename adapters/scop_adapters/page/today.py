"""Today: the plan or the silence, the answers to it, and the week."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from flask import g

from scop_adapters.page.days import cells, fates
from scop_adapters.page.showing import show
from scop_core import (
    LABELS,
    PAUSE_REASONS,
    WEEKDAYS,
    BrickFailure,
    Day,
    Health,
    StatusView,
    TodayView,
    clock_time,
    listed,
)


def today() -> str:
    with g.visit.ear.desk() as desk:
        coach, now, status = desk.coach, desk.now, None
        view, health = TodayView(coach, now), Health(coach, now)
        into_week = (view.day.weekday() - WEEKDAYS.index(coach.settings.week_start)) % 7
        first = view.day - timedelta(days=into_week)
        week = cells(coach, first, first + timedelta(days=6), view.day)
        with suppress(BrickFailure):  # which is among the problems
            status = _status(StatusView(coach, now))
        day, messages = week[into_week].day, fates(coach, view.messages, now)
        coming = [m for m, fate, _ in messages if m.kind == "reminder" and fate == "planned"]
        times = [clock_time(each.due, coach.settings.timezone) for each in coming]
        facts = {
            "day": day,
            "headline": _headline(day, times),
            "reason": view.outlook,
            "context": list(view.context_lines()),
            "messages": [each for each in messages if each[0].kind != "notice"],
            "pauses": coach.pauses(view.day),
            "awaits_resume": bool(
                day.pause or (day.decision and day.decision.excused and not day.replied("resume"))
            ),
            "week": week,
            "status": status,
            "learnt": view.learnt,
            "problems": health.problems,
            "zone": coach.settings.timezone,
        }
    return show("today", labels=LABELS, pause_reasons=PAUSE_REASONS, **facts)


def _status(view: StatusView) -> dict[str, Any]:
    return {"week": view.week, "text": view.week_text, "notices": view.notices}


def _headline(day: Day, coming: list[str]) -> str:
    if day.trained:
        return "You have trained today"
    if day.pause:
        return "The coach is paused"
    if coming:
        return f"{'A reminder comes' if len(coming) == 1 else 'Reminders come'} at {listed(coming)}"
    if day.decision is None:
        return "No plan yet"
    return "No more reminders today" if day.decision.drawn_dose else "A quiet day"
