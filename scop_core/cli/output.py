"""How commands print."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from datetime import datetime, tzinfo

import click

from scop_core.records import Problem
from scop_core.store.codec import plain


def _divert_stdout(context: click.Context, _: click.Parameter, as_json: bool) -> bool:
    """With --json, whatever a plugin prints goes to standard error."""
    if as_json:
        context.with_resource(redirect_stdout(sys.stderr))
    return as_json


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_divert_stdout, help="Print JSON, and nothing else."
)


def print_json(data: object) -> None:
    """Records, dates and datetimes may be given as they are."""
    stdout = click.get_current_context().meta["scop.stdout"]
    click.echo(
        json.dumps(data, default=_plain_record, indent=2 if stdout.isatty() else None), file=stdout
    )


def _plain_record(record: object) -> object:
    written = plain(record)
    if written is record:
        raise TypeError(f"a {type(record).__name__} cannot be written as JSON")
    return written


def heading(text: str) -> None:
    click.secho(text, bold=True)


def print_table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
    from tabulate import tabulate

    titles = [click.style(header, dim=True) for header in headers]
    for line in tabulate(list(rows), titles, "plain", disable_numparse=True).splitlines():
        click.echo(f"  {line}".rstrip())


def clock(instant: datetime, zone: tzinfo) -> str:
    return f"{instant.astimezone(zone):%H:%M}"


def print_problems(problems: Sequence[Problem], zone: tzinfo) -> None:
    if problems:
        click.echo()
    for problem in problems:
        when = f"{problem.at.astimezone(zone):%a %H:%M}"
        click.secho(f"Problem with the {problem.source} ({when}): {problem.text}", fg="red")
