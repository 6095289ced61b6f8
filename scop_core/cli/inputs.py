"""Arguments that several commands take."""

import json
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from scop_core.errors import ScopError
from scop_core.settings.setup import read_toml
from scop_core.sources import DateOrder

Command = TypeVar("Command", bound=Callable[..., Any])

PICTURES = (".png", ".svg", ".pdf")


date_order_option = click.option(
    "--date-order",
    type=click.Choice(get_args(DateOrder)),
    help="Whether 01/02/2027 has its day or its month first, if a table does not show it.",
)


def _check_picture(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """A callback, so that a bad name shows before the work."""
    if path and path.suffix.lower() not in PICTURES:
        raise click.BadParameter(f"End it in one of {', '.join(PICTURES)}.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


def plot_option(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_picture,
        help=f"The picture, as .png, .svg or .pdf. By default {default}, or none with --json.",
    )


def read_changes(words: Sequence[str]) -> dict[str, Any]:
    """Settings, from one TOML file, or each written as `policy.temperature=0.1`."""
    if len(words) == 1 and "=" not in words[0] and Path(words[0]).suffix:
        table = read_toml(Path(words[0]))
        if not table:
            raise ScopError(f"{words[0]} holds no setting.")
        return table
    for word in (each for each in words if "=" not in each):
        raise ScopError(
            f'"{word}" is not a change. Write each as in max_per_day=1, with no '
            "space, or name one file."
        )
    try:
        return tomllib.loads("\n".join(map(_line, words)))
    except (ValueError, RecursionError):
        raise ScopError("Write each change once, as in max_per_day=1, or name one file.") from None


def _line(word: str) -> str:
    """A shell takes the quotes off text, so they are optional."""
    try:
        tomllib.loads(word)
    except (ValueError, RecursionError):
        key, equals, value = word.partition("=")
        return f"{key}{equals}{json.dumps(value.strip(), ensure_ascii=False)}"
    return word


def local_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"
