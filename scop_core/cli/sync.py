"""`scop sync`."""

import logging
import sys

import click

from scop_core.cli.output import json_option, print_json
from scop_core.cli.session import Session, pass_session
from scop_core.coach import Coach
from scop_core.engine.tracking import Refresh
from scop_core.errors import ScopError
from scop_core.phrases import count
from scop_core.store.workout_book import Tally

MAX_PARTS = 1000


@click.command()
@click.argument("trackers", nargs=-1)
@json_option
@pass_session
def sync(session: Session, trackers: tuple[str, ...], as_json: bool) -> None:
    """Ask your trackers now, and fetch their whole history. It sends nothing."""
    names = trackers or tuple(session.coach.setup.trackers)
    if not names:
        raise ScopError("Your settings name no tracker. docs/sources.md shows how to add one.")
    logging.getLogger("scop").setLevel(logging.ERROR)  # each problem is printed below
    results = []
    for name in names:
        results.append(catch_up(session.coach, name, session))
        if not as_json:
            print_refresh(results[-1])
    if as_json:
        print_json(results)
    if any(result.problem for result in results):
        raise SystemExit(1)


def catch_up(coach: Coach, name: str, session: Session) -> Refresh:
    """Each part is stored as it comes, so an interrupted history goes on where it stopped."""
    total = Tally()
    for _ in range(MAX_PARTS):
        result = coach.sync(session.now, name)
        total += result.tally
        if not result.has_more:
            break
        progress = f"{name}: {count(total.added + total.merged, 'workout')} so far..."
        click.echo(f"{progress}\r" if sys.stderr.isatty() else f"{progress}\n", nl=False, err=True)
    return Refresh(result.tracker, total, result.has_more, result.problem)


def print_refresh(result: Refresh) -> None:
    if not result.problem or result.tally != Tally():
        click.echo(f"{result.tracker}: {tally_text(result.tally) or 'up to date'}.".ljust(40))
    if result.problem:
        click.secho(f"{result.tracker}: {result.problem}", fg="red", err=True)


def tally_text(tally: Tally) -> str:
    parts = {
        f"{count(tally.added, 'workout')} added": tally.added,
        f"{tally.merged} merged with another record": tally.merged,
        f"{tally.corrected} corrected": tally.corrected,
        f"{tally.known} known already": tally.known,
        f"{tally.deleted} deleted by you earlier": tally.deleted,
    }
    return ", ".join(text for text, number in parts.items() if number)
