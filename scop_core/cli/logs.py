"""`scop workouts` and `scop decisions`."""

from collections import Counter, defaultdict
from datetime import date

import click

from scop_core.cli.output import json_option, print_json, print_table, with_progress
from scop_core.cli.session import Session, pass_session
from scop_core.coach import Coach
from scop_core.decision import Decision
from scop_core.front.when import parse_day
from scop_core.phrases import count
from scop_core.records import Message
from scop_core.store.codec import plain

SHOWN = 20

since_option = click.option(
    "--since",
    metavar="DAY",
    help=f"List all from this day. By default, the last {SHOWN}, or all in JSON.",
)


def _first_day(session: Session, since: str | None) -> date:
    return parse_day(since, session.coach.day_of(session.now)) if since else date.min


@click.command()
@since_option
@json_option
@pass_session
def workouts(session: Session, since: str | None, as_json: bool) -> None:
    """List your workouts, oldest first."""
    coach = session.coach
    listed = coach.workouts(
        _first_day(session, since), last_few=None if since or as_json else SHOWN
    )
    if as_json:
        print_json(listed)
    elif not listed:
        click.echo("No workouts. Add some with `scop import FILE` or `scop log`.")
    else:
        rows = []
        for each in listed:
            start, minutes = f"{each.start:%a %Y-%m-%d %H:%M}", f"{each.minutes:4.0f} min"
            sport = (
                each.sport
                if each.sport != "other" or each.activity == "other"
                else f"other ({each.activity[:20]})"
            )
            load = f"{'~' * each.load_is_estimated}{each.load:.0f}"
            sources = ", ".join(dict.fromkeys(source.partition(":")[0] for source in each.sources))
            why_not = coach.settings.why_not_counted(each)
            note = f"does not count: {why_not}" if why_not else ""
            rows.append((each.id, start, minutes, sport, load, sources, note))
        print_table(rows, ("id", "start", "length", "sport", "load", "from", ""))
        _print_more(since, len(listed))


@click.command()
@since_option
@click.option("--verify", is_flag=True, help="Run each morning again, and confirm its draws.")
@json_option
@pass_session
def decisions(session: Session, since: str | None, verify: bool, as_json: bool) -> None:
    """List each morning's decision, and what became of its reminders."""
    coach, first = session.coach, _first_day(session, since)
    if verify:
        _verify(coach, first, as_json)
        return
    listed = coach.decisions(first, last_few=None if since or as_json else SHOWN)
    messages: dict[date, list[Message]] = defaultdict(list)
    for message in coach.messages(listed[0].day) if listed else ():
        messages[message.day].append(message)
    if as_json:
        print_json([{**plain(each), "messages": messages[each.day]} for each in listed])
    elif not listed:
        click.echo("No decisions. `scop today` or `scop run` makes the first.")
    else:
        rows = [_row(each, messages[each.day]) for each in listed]
        print_table(rows, ("day", "risk", "dose", "chance", "what happened"))
        _print_more(since, len(listed))


def _verify(coach: Coach, first: date, as_json: bool) -> None:
    from scop_core.hindsight.verifying import check

    replays = with_progress(coach.replay(first=first), len(coach.decisions(first)), "Replaying")
    checks = list(map(check, replays))
    results = Counter(each.result for each in checks)
    if as_json:
        print_json(checks)
    else:
        others = [(each.day, each.result, each.detail) for each in checks if each.detail]
        print_table(sorted(others, key=lambda row: row[1] != "differs")[:SHOWN])
        click.echo(
            f"Of {count(len(checks), 'decision')}, {results['confirmed']} confirmed in full, "
            f"{results['dose only']} confirmed in the dose only, and "
            f"{results['differs']} different."
        )
    if results["differs"]:
        raise SystemExit(1)


def _row(decision: Decision, messages: list[Message]) -> tuple[object, ...]:
    planned = {message.due: message for message in messages if message.kind != "notice"}
    fates = []
    for instant, time, tone in zip(decision.instants, decision.times, decision.tone, strict=True):
        message = planned[instant]
        status = "congratulated" if message.kind == "congratulation" else message.status
        fates.append(f"{time} {tone}" if status == "sent" else f"{time} ({status})")
    return (
        f"{decision.day:%a %Y-%m-%d}",
        "" if decision.p0 is None else f"{decision.p0:.0%}",
        decision.drawn_dose,
        f"{decision.dose_probability:.0%}",
        ", ".join(fates) or ("Silence was drawn." if decision.available else decision.reason),
    )


def _print_more(since: str | None, shown: int) -> None:
    if not since and shown == SHOWN:
        click.secho(f"These are the last {SHOWN}. For more, add --since DAY.", dim=True)
