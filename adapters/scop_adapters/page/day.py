"""One day, opened up: what happened, and each step of its morning."""

from contextlib import suppress
from datetime import timedelta

from flask import g

from scop_adapters.page import morning
from scop_adapters.page.days import cells, fates
from scop_adapters.page.history import read_day
from scop_adapters.page.showing import show
from scop_core import LABELS, SPORTS, BrickFailure


def day(text: str) -> str:
    with g.visit.ear.desk() as desk:
        coach, date, today, reopened = desk.coach, read_day(desk, text), desk.day("today"), None
        (cell,) = cells(coach, date, date, today)
        if (decision := cell.day.decision) and decision.state:
            with suppress(BrickFailure):
                coach.today(desk.now)  # which mends the checkpoints after a late fact
                reopened = coach.reopen(decision)
        facts = {
            "workouts": [
                (each, coach.settings.why_not_counted(each)) for each in coach.workouts(date, date)
            ],
            "messages": fates(coach, coach.messages(date, date), desk.now),
            "zone": coach.settings.timezone,
        }
    if decision and decision.state:
        facts |= {
            "reopened": reopened,
            "cloud": reopened and morning.cloud(reopened.belief),
            "doses": morning.doses(decision),
            "minutes": morning.minutes(decision, reopened),
            "tones": morning.tones(decision),
        }
    step = timedelta(days=1)
    return show(
        "day",
        cell=cell,
        decision=decision,
        today=today,
        earlier=date - step,
        later=date + step,
        labels=LABELS,
        sports=SPORTS,
        **facts,
    )
