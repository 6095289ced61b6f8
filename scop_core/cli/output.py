"""How commands print."""

import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from typing import Any, TypeVar

import click

from scop_core.store.codec import to_json
from scop_core.views.status import StatusView
from scop_core.views.today import TodayView

Item = TypeVar("Item")

WIDTH = 100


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
    click.echo(to_json(data, indent=2 if stdout.isatty() else None), file=stdout)


def heading(text: str) -> None:
    click.secho(text, bold=True)


def print_table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
    from tabulate import tabulate

    titles = [click.style(header, dim=True) for header in headers]
    for line in tabulate(list(rows), titles, "plain", disable_numparse=True).splitlines():
        click.echo(f"  {line}".rstrip())


def with_progress(items: Iterable[Item], length: int | None, label: str) -> Iterator[Item]:
    """A bar on standard error, if that is a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, length, label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def print_lines(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def print_wrapped(sentences: Iterable[str], **style: Any) -> None:
    for sentence in sentences:
        click.secho(textwrap.fill(sentence, WIDTH), **style)


def print_view(view: TodayView | StatusView, as_json: bool) -> None:
    if as_json:
        print_json(view.data())
    else:
        print_lines(view.lines())
