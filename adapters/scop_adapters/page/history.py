"""History: a month's calendar and workouts, and the ways to add more."""

from calendar import Calendar
from datetime import date, timedelta

from flask import abort, g, request

from scop_adapters.page.days import cells
from scop_adapters.page.showing import show
from scop_adapters.page.uploads import MAX_UPLOAD_BYTES, TOO_BIG
from scop_core import SPORTS, WEEKDAYS, Desk, ScopError


def history() -> str:
    with g.visit.ear.desk() as desk:
        coach, today = desk.coach, desk.day("today")
        month = read_day(desk, f"{request.args.get('month') or f'{today:%Y-%m}'}-01")
        weeks = Calendar(WEEKDAYS.index(coach.settings.week_start)).monthdatescalendar(
            month.year, month.month
        )
        following = (month + timedelta(days=31)).replace(day=1)
        last = following - timedelta(days=1)
        days = cells(coach, month, last, today)
        workouts = [
            (each, coach.settings.why_not_counted(each)) for each in coach.workouts(month, last)
        ]
    return show(
        "history",
        today=today,
        month=month,
        earlier=month - timedelta(days=1),
        later=following,
        first_week=weeks[0],
        days=days,
        workouts=workouts[::-1],
        sports=SPORTS,
        upload_limit=MAX_UPLOAD_BYTES,
        too_big=TOO_BIG,
    )


def read_day(desk: Desk, text: str) -> date:
    """From an address."""
    try:
        return desk.day(text)
    except ScopError:
        abort(404)
