"""`scop status`."""

import click

from scop_core.belief import Belief, Estimate
from scop_core.cli.output import heading, json_option, print_json, print_problems
from scop_core.cli.session import Session, pass_session
from scop_core.cli.today import last_heartbeat, warn_if_stopped
from scop_core.day import Day, Today
from scop_core.errors import BrickFailure, ScopError
from scop_core.phrases import count, day_name
from scop_core.records import Problem

BAR_WIDTH = 20


@click.command()
@json_option
@pass_session
def status(session: Session, as_json: bool) -> None:
    """Show the week so far, and what the coach believes about you."""
    coach, now = session.coach, session.now
    problems = coach.problems(now)
    try:
        coach.setup.check_adapters()
    except ScopError as error:
        problems = [each for each in problems if each.source != "settings"]
        problems.append(Problem("settings", str(error), now))
    try:
        today = coach.today(now)
    except BrickFailure:
        if not as_json:
            print_problems(problems, coach.settings.timezone)
        raise
    pauses = coach.pauses(today.date)
    if as_json:
        print_json(
            {
                "person": coach.setup.person.name,
                "day": today.date,
                "state": today.belief.state,
                "particles": len(today.belief.weights),
                "parameters": {
                    name: today.belief.summary[name] for name in today.belief.parameters
                },
                "week": _week(today),
                "trackers": [sight._asdict() for sight in today.trackers],
                "pauses": pauses,
                "problems": problems,
                "last_tick": last_heartbeat(session),
            }
        )
        return
    heading(f"{coach.setup.person.name}, {day_name(today.date)}")
    _print_week(today)
    for sight in today.trackers:
        until = sight.synced_until and sight.synced_until.astimezone(today.settings.timezone)
        reach = f"has synced up to {until:%a %d %b %H:%M}" if until else "has not synced yet"
        click.echo(f"  {sight.tracker} {reach}")
    for pause in pauses:
        click.echo(
            f"  Paused from {day_name(pause.first)} to {day_name(pause.last)} ({pause.reason})"
        )
    click.echo()
    print_belief(today.belief)
    print_problems(problems, coach.settings.timezone)
    warn_if_stopped(session)


def _week(today: Today) -> dict[str, int | None]:
    return {
        "workouts": today.week_workouts,
        "goal": today.settings.weekly_goal,
        "reminders": sum(day.claimed for day in (*today.earlier_this_week, today.day)),
        "max_reminders": today.settings.max_per_week,
    }


def _print_week(today: Today) -> None:
    week = _week(today)
    goal = f" (goal {week['goal']})" if week["goal"] else ""
    reminders = f"{week['reminders']} of at most {count(today.settings.max_per_week, 'reminder')}"
    click.echo(f"This week: {count(today.week_workouts, 'workout')}{goal}, and {reminders}.")
    for day in today.earlier_this_week:
        click.echo(
            f"  {day.date:%a}  {_summary(day) or ('no workout' if day.known else 'unknown')}"
        )
    click.echo(f"  {today.date:%a}  {_summary(today.day) or 'today'}")


def _summary(day: Day) -> str:
    workouts = (
        "done" if w.source == "reply" else f"{w.activity} {w.minutes:.0f} min" for w in day.workouts
    )
    return click.style(", ".join(workouts), fg="green") if day.trained else day.pause or ""


def print_belief(belief: Belief) -> None:
    heading("Belief")
    for name, estimate in belief.state.items():
        click.echo(f"  {name:<12} {_bar(estimate)}  {estimate.mean:.2f} ± {estimate.std:.2f}")


def _bar(estimate: Estimate) -> str:
    filled = round(estimate.mean * BAR_WIDTH)
    return click.style("█" * filled, fg="cyan") + click.style("·" * (BAR_WIDTH - filled), dim=True)
