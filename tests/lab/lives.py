"""The paper's runner, living with a real Coach."""

from datetime import UTC

import numpy as np

from scop_core import Coach, Workout
from scop_lab.model.context import Calendar
from scop_lab.model.person import LONG_AGO, Runner, run_chance
from scop_lab.trained.policy_file import save
from scop_lab.trained.training import train
from tests.helpers import BASE, DAY, HOUR, MONDAY, at, run


def history(hours=("07:10", "18:20"), weeks=30):
    """Tuesdays and Fridays, at one hour each."""
    days = (
        MONDAY - 7 * week * DAY + offset * DAY for week in range(1, weeks + 1) for offset in (1, 4)
    )
    return [Workout(at(day, hours[day.weekday() == 4]), 40, "run", source="log") for day in days]


def trained_file(folder, settings=BASE, agent="planner", weeks=2000):
    coach = Coach.in_memory(settings)
    coach.import_workouts(history(), at(MONDAY, "00:00"))
    trained = train(coach, agent, None, weeks, seed=1)
    save(trained.saved, folder / "policy.json")
    return trained, {"use": "trained", "file": str(folder / "policy.json")}


def live(coach, habits, days, seed=0):
    """Returns the messages that were sent."""
    times = habits.usual_week(Calendar(UTC, range(24))).reshape(7, 24)
    luck, sent = np.random.default_rng(seed), []
    since_reminder = since_run = LONG_AGO
    for offset in range(24 * days):
        start = at(MONDAY, "04:00") + offset * HOUR
        local = start.astimezone(coach.settings.timezone)
        if coach.next_wake(start - HOUR / 3600) < start + HOUR:
            messages = run(coach, start, start + HOUR * 59 / 60)
            since_reminder *= not any(each.kind == "reminder" for each in messages)
            sent += messages
        ratio = times[local.weekday(), local.hour]
        if luck.random() < run_chance(Runner(), since_reminder, since_run, ratio):
            coach.log_workout(start + HOUR * 59 / 60, 30, "run")
            since_run = 0
        since_reminder, since_run = since_reminder + 1, since_run + 1
    return sent
