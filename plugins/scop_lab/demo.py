"""`scop demo`."""

import tempfile
from datetime import timedelta, tzinfo
from pathlib import Path

import click
import numpy as np

from scop_core import Coach, Day, belief_lines, count, learnt_lines
from scop_core.cli import Session, heading, json_option, pass_session, print_json, print_lines
from scop_lab.runner import Runner

SETTINGS = """
timezone = "Europe/Paris"
seed = {seed}
weekly_goal = 3
slots = ["tuesday 18:00", "saturday 10:00"]
"""


@click.command()
@click.option("--weeks", type=click.IntRange(1, 520), default=6, show_default=True)
@click.option(
    "--seed", type=click.IntRange(0, 2**32), default=1, help="Another seed, another life."
)
@json_option
@pass_session
def demo(session: Session, weeks: int, seed: int, as_json: bool) -> None:
    """Coach a simulated person for some weeks, and show it. Your own data is not touched."""
    today = session.now.date()
    first = today - timedelta(days=today.weekday(), weeks=weeks)
    dates = [first + timedelta(days=offset) for offset in range(weeks * 7)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "demo")
        folder.mkdir()
        (folder / "settings.toml").write_text(SETTINGS.format(seed=seed))
        with Coach.open(folder, listeners=False) as coach:
            runner = Runner(coach, np.random.default_rng(seed))
            for day in dates:
                runner.live(day)
            days = coach.days(dates[0], dates[-1])
            end = coach.settings.timetable.times(dates[-1]).end
            belief, learnt = coach.today(end).belief, coach.learnt(end)
            zone = coach.settings.timezone
    if as_json:
        print_json({"simulated": True, "days": days, "state": belief.state, "learnt": learnt})
        return
    heading(
        f"A simulated runner, coached for {count(weeks, 'week')} with a goal of 3 workouts a week\n"
    )
    _print_calendar(days)
    heading("\nThe last week, day by day")
    for each in days[-7:]:
        _print_day(each, zone)
    print_lines(learnt_lines(learnt))
    click.echo()
    print_lines(belief_lines(belief))
    click.echo("\nTo be coached yourself, run `scop init`.")


def _print_calendar(days: list[Day]) -> None:
    click.secho(f"  {'':8}" + "".join(f"{day.date:%a}     " for day in days[:7]), dim=True)
    for start in range(0, len(days), 7):
        week = days[start : start + 7]
        cells = "".join(
            click.style("●" if day.trained else "·", fg="green" if day.trained else None)
            + click.style(f"{'!' * len(day.delivered):<7}", fg="yellow")
            for day in week
        )
        workouts = count(sum(day.trained for day in week), "workout")
        reminders = count(sum(len(day.delivered) for day in week), "reminder")
        click.echo(f"  {week[0].date:%d %b}  {cells}{workouts}, {reminders}")
    click.secho("  ● is a workout, and ! a reminder", dim=True)


def _print_day(day: Day, zone: tzinfo) -> None:
    click.echo(f"  {day.date:%a}  {day.decision.reason if day.decision else ''}")
    lines = [
        (m.due, f'"{m.text}"' if m.text else f"({m.status}: {m.reason})") for m in day.messages
    ]
    lines += [(reply.at, f"The runner replies: {reply.answer}.") for reply in day.replies]
    lines += [(w.start, f"The runner trains for {w.minutes:.0f} minutes.") for w in day.workouts]
    for instant, line in sorted(lines, key=lambda each: each[0]):
        click.secho(f"       {instant.astimezone(zone):%H:%M}  {line}", dim=line.startswith("("))
