"""`scop today`."""

from datetime import UTC, date, datetime, timedelta

import attrs
import click

from scop_core.cli.output import clock, heading, json_option, print_json, print_problems
from scop_core.cli.session import Session, pass_session
from scop_core.coach import Coach
from scop_core.errors import BrickFailure, ScopError
from scop_core.home import HEARTBEAT_FILE
from scop_core.phrases import day_name
from scop_core.records import Message
from scop_core.shield import Room
from scop_core.store.codec import plain

ALIVE_WITHIN = timedelta(minutes=20)
_COLOURS = {"sent": "green", "planned": "cyan", "undelivered": "red", "unknown": "red"}


@click.command()
@json_option
@pass_session
def today(session: Session, as_json: bool) -> None:
    """Show today's plan, or its silence, and why. It plans the day if need be."""
    coach, now = session.coach, session.now
    decision = coach.plan(now)
    if decision is None:
        raise ScopError("A later day is planned already, so today has no plan. Check the clock.")
    messages = coach.messages(decision.day, decision.day)
    if as_json:
        print_json({**plain(decision), "messages": messages})
        return
    heading(day_name(decision.day))
    click.echo(decision.reason)
    _print_context(coach, decision.day)
    if messages:
        click.echo()
    for message in messages:
        status, reason = fate_of(message, coach, now)
        label = message.tone if message.kind == "reminder" else message.kind
        when = clock(message.sent_at or message.due, coach.settings.timezone)
        shown = click.style(status, fg=_COLOURS.get(status, "yellow"))
        detail = f'#{message.id} "{message.text}"' if status == "sent" else reason
        click.echo(f"  {when}  {label:<14}  {shown}{': ' if detail else ''}{detail}")
    print_problems(coach.problems(now), coach.settings.timezone)
    warn_if_stopped(session)


def _print_context(coach: Coach, day: date) -> None:
    context, zone = coach.days(day, day)[0].context, coach.settings.timezone
    for title, spans in (("Planned workout", context.slots), ("Busy", context.busy)):
        hours = (
            "all day" if each.is_untimed else f"{clock(each.start, zone)}-{clock(each.end, zone)}"
            for each in spans
        )
        if spans:
            click.echo(f"{title}: {', '.join(hours)}.")


def fate_of(message: Message, coach: Coach, now: datetime) -> tuple[str, str]:
    """Its status and the reason, or what the shield would now do with one that is still planned."""
    if message.status != "planned" or message.kind == "notice":
        return message.status, message.reason
    try:
        today = attrs.evolve(coach.today(now), now=message.due)
        verdict = Room.left_by(coach.setup.bricks.shield, today).judge(message)
    except BrickFailure as failure:
        return "to be cancelled", f"the {failure.brick} failed"
    pending = (m for m in today.day.messages if m.kind == "reminder" and m.status == "planned")
    if verdict.action == "congratulate" and message == next(pending, None):
        return "to become congratulations", verdict.reason
    return ("planned", "") if verdict.action == "send" else ("to be cancelled", verdict.reason)


def last_heartbeat(session: Session) -> datetime | None:
    path = session.folder / HEARTBEAT_FILE
    return datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.exists() else None


def warn_if_stopped(session: Session) -> None:
    """A dead coach must not look like a quiet one."""
    beat = last_heartbeat(session)
    if beat is None or abs(session.now - beat) > ALIVE_WITHIN:
        zone = session.coach.settings.timezone
        since = (
            f"last ran on {beat.astimezone(zone):%Y-%m-%d at %H:%M}" if beat else "is not running"
        )
        click.secho(
            f"\nThe service {since}. Nothing is sent until you start `scop run`.", fg="yellow"
        )
