"""Saves what `scop lab train` made, and says what it found."""

import click
import numpy as np

from scop_core import WEEKDAYS, Coach, count
from scop_core.cli import print_json
from scop_lab.trained import policy_file
from scop_lab.trained.brick import POLICY_FILE, TrainedPolicy
from scop_lab.trained.training import Trained
from scop_lab.weather.hourly import Weather

SHOWN_HOURS = 3


def save_and_tell(coach: Coach, trained: Trained, weather: Weather | None, as_json: bool) -> None:
    policy, times = coach.setup.bricks.policy, trained.saved.habits.times
    is_in_use = isinstance(policy, TrainedPolicy)
    path = coach.setup.person.resolve(
        policy.file if isinstance(policy, TrainedPolicy) else POLICY_FILE
    )
    policy_file.save(trained.saved, path)
    days = np.argsort(-times.max(axis=1), kind="stable")[:SHOWN_HOURS]
    best = [f"{WEEKDAYS[day].title()} {times[day].argmax():02}:00" for day in days]
    if as_json:
        facts = {"workouts": trained.workouts, "budget": trained.budget, "best_hours": best}
        print_json({"file": str(path), **facts, "simulated_runs_per_week": trained.runs_per_week})
        return
    click.echo(f"Fitted {count(trained.workouts, 'workout')}.")
    click.echo(f"Your likeliest hours are {', '.join(best)}.")
    source = f"fitted on {weather.description}" if weather else "assumed. --weather fits it"
    click.echo(f"How the weather moves you is {source}.")
    click.echo(
        f"With up to {count(trained.budget, 'reminder')} a week, a simulated runner with your "
        f"hours runs {trained.runs_per_week:.1f} times a week. That is no forecast for you."
    )
    click.echo(f"Wrote {path}")
    click.echo(
        "Your coach uses it from its next plan."
        if is_in_use
        else 'To use it, put this line at the top of settings.toml: policy = "trained"'
    )
