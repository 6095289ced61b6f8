"""`scop demo`."""

import io
import socket
import tempfile
from contextlib import redirect_stderr
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import cast

import attrs
import click
import numpy as np

from scop_core import Coach, Day, Home, ScopError, belief_lines, count, learnt_lines
from scop_core.cli import Session, heading, json_option, pass_session, print_json, print_lines
from scop_lab.runner import Runner

NAME = "simulated runner"
SETTINGS = """
timezone = "Europe/Paris"
seed = {seed}
weekly_goal = 3
slots = ["tuesday 18:00", "saturday 10:00"]
"""


@click.command()
@click.option("--weeks", type=click.IntRange(1, 520), help="By default 6, or 52 with --serve.")
@click.option(
    "--seed", type=click.IntRange(0, 2**32), default=1, help="Another seed, another life."
)
@click.option("--serve", is_flag=True, help="Show their page, until you press Ctrl-C.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="Of that page. By default, any free one.",
)
@json_option
@pass_session
def demo(
    session: Session, weeks: int | None, seed: int, serve: bool, port: int, as_json: bool
) -> None:
    """Coach a simulated person for some weeks, and show it. Your own data is not touched."""
    if serve and as_json:
        raise ScopError("Give --serve or --json, not both.")
    weeks = weeks or (52 if serve else 6)
    scratch = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    with simulate(scratch, weeks, seed, session.now, up_to_now=serve) as coach:
        if not serve:
            _tell(coach, weeks, as_json)
    if serve:
        _serve(attrs.evolve(session, home=Home(scratch), person=None), port)


def simulate(home: Path, weeks: int, seed: int, now: datetime, *, up_to_now: bool) -> Coach:
    """For the whole weeks before this one, and perhaps for what has passed of this one."""
    coach = Coach.open(Home(home).add(NAME, SETTINGS.format(seed=seed)), listeners=False)
    today, runner = coach.day_of(now), Runner(coach, np.random.default_rng(seed))
    first = today - timedelta(days=today.weekday(), weeks=weeks)
    with coach.at_one_moment():  # far quicker than a commit for each step
        for offset in range((today - first).days + 1 if up_to_now else 7 * weeks):
            runner.live(first + timedelta(days=offset), now)
    return coach


def _serve(session: Session, port: int) -> None:
    """Through the very commands that serve anyone's page."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    heading("The page of a simulated runner is at this link, until you press Ctrl-C:")
    with redirect_stderr(io.StringIO()):  # its advice is for real homes
        _invoke(session, "page", "--url", f"http://127.0.0.1:{port}")
    _invoke(session, "run", "--listen", "127.0.0.1", "--port", str(port))


def _invoke(session: Session, name: str, *words: str) -> None:
    root = click.get_current_context().find_root()
    command = cast(click.Group, root.command).commands[name]
    with command.make_context(name, list(words), root, obj=session) as context:
        command.invoke(context)


def _tell(coach: Coach, weeks: int, as_json: bool) -> None:
    decisions, zone = coach.decisions(), coach.settings.timezone
    days = coach.days(decisions[0].day, decisions[-1].day)
    end = coach.settings.timetable.times(decisions[-1].day).end
    belief, learnt = coach.today(end).belief, coach.learnt(end)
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
    click.echo("\nTo see their page, add --serve. To be coached yourself, run `scop init`.")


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
