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
    Health,
    StatusView,
    TodayView,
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
        facts = {
            "day": day,
            "headline": view.headline,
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
