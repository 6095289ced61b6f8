"""Saves what `scop lab train` made, and says what it found."""

import attrs
import click
import numpy as np

from scop_core import WEEKDAYS, Coach, Settings, count
from scop_core.cli import print_json
from scop_lab.trained import limits, policy_file
from scop_lab.trained.brick import POLICY_FILE, TrainedPolicy
from scop_lab.trained.training import Trained
from scop_lab.weather.hourly import Weather

SHOWN_HOURS = 3
HOW_TO_USE = """To use it, end settings.toml with this, in place of any other choice of policy:
  [policy]
  use = "trained\""""


def save_and_tell(coach: Coach, trained: Trained, weather: Weather | None, as_json: bool) -> None:
    policy, times = coach.setup.bricks.policy, trained.saved.habits.times
    is_in_use = isinstance(policy, TrainedPolicy)
    path = coach.setup.person.resolve(
        policy.file if isinstance(policy, TrainedPolicy) else POLICY_FILE
    )
    policy_file.save(trained.saved, path)
    peaks = times.max(axis=1)
    days = [day for day in np.argsort(-peaks)[:SHOWN_HOURS] if peaks[day] > peaks.max() / 2]
    best = [f"{WEEKDAYS[day].title()} {times[day].argmax():02}:00" for day in days]
    if as_json:
        facts = attrs.asdict(trained, filter=attrs.filters.exclude("saved"))
        print_json({"file": str(path), "simulated": True, "best_hours": best, **facts})
        return
    click.echo(
        f"Fitted {count(trained.workouts, 'workout')}. You are likeliest to "
        f"train on {', '.join(best)}."
    )
    if (share := _share_out_of_reach(trained, coach.settings)) > 0.5:
        click.echo(f"{share:.0%} of that training is at hours that your window or rest days close.")
    if weather:
        click.echo(
            f"The weather's part is fitted on {trained.with_weather} of them, "
            f"in {weather.description}."
        )
    else:
        click.echo("The weather's part is assumed. --weather fits it.")
    click.echo(
        f"With up to {count(trained.budget, 'reminder')} a week, a simulated runner with your "
        f"hours runs {trained.runs_per_week:.1f} times a week. That is no forecast for you."
    )
    click.echo(f"Wrote {path}")
    click.echo("Your coach uses it from its next plan." if is_in_use else HOW_TO_USE)


def _share_out_of_reach(trained: Trained, settings: Settings) -> float:
    usual = trained.saved.habits.usual_week(limits.calendar_of(settings))
    return float(usual[~limits.rules_for(settings).is_open].sum() / usual.sum())
