"""`scop import`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

import attrs
import click

from scop_adapters.dates import DateOrder
from scop_adapters.workout_csv import read_workouts
from scop_core import BrickFailure, ScopError, count
from scop_core.cli import Session, json_option, pass_session, print_json

SHOWN_BAD_ROWS = 20


@attrs.frozen
class Fault:
    line: int | None  # None for the whole file
    cause: str


@attrs.frozen
class Report:
    file: str
    added: int = 0
    corrected: int = 0
    known: int = 0
    errors: tuple[Fault, ...] = ()


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--date-order",
    type=click.Choice(get_args(DateOrder)),
    help="Whether 01/02/2027 has its day or its month first, if the file does not show it.",
)
@json_option
@pass_session
def import_files(
    session: Session, paths: tuple[Path, ...], date_order: DateOrder | None, as_json: bool
) -> None:
    """Read workouts from CSV files, or folders of them. It sends nothing.

    A file has the columns start, minutes and sport. Good rows are kept even if others are bad.
    """
    reports = [_import(session, path, date_order) for path in _files(paths)]
    with suppress(BrickFailure):  # the morning will report it
        session.coach.today(session.now)  # learn from the history now, so that no morning waits
    if as_json:
        print_json(reports)
    else:
        for report in reports:
            _show(report)
    if any(report.errors for report in reports):
        raise SystemExit(1)


def _files(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        tables = (each for each in path.rglob("*") if each.suffix.lower() in (".csv", ".tsv"))
        yield from (sorted(tables) if path.is_dir() else []) or [path]


def _import(session: Session, path: Path, order: DateOrder | None) -> Report:
    coach = session.coach
    try:
        if path.is_dir():
            raise ScopError("This folder holds no CSV file.")
        reading = read_workouts(path, coach.settings.timezone, session.now, order)
        if not (reading.workouts or reading.bad_rows):
            raise ScopError("It holds no workout.")
    except ScopError as error:
        return Report(str(path), errors=(Fault(None, str(error)),))
    tally = coach.import_workouts(reading.workouts, session.now)
    repeated = len(reading.workouts) - tally.added - tally.corrected
    faults = tuple(Fault(line, cause) for line, cause in reading.bad_rows)
    return Report(str(path), tally.added, tally.corrected, repeated, faults)


def _show(report: Report) -> None:
    for fault in report.errors[:SHOWN_BAD_ROWS]:
        place = f", line {fault.line}" if fault.line else ""
        click.secho(f"{report.file}{place}: {fault.cause}", fg="red", err=True)
    if hidden := len(report.errors[SHOWN_BAD_ROWS:]):
        click.secho(f"...and {hidden} more. --json lists them all.", fg="red", err=True)
    bad_rows = sum(fault.line is not None for fault in report.errors)
    if report.errors and not bad_rows:
        return
    parts = [f"{count(report.added, 'workout')} added"]
    parts += [f"{report.corrected} corrected"] if report.corrected else []
    parts += [f"{report.known} known already"] if report.known else []
    parts += [f"{count(bad_rows, 'bad row')} skipped"] if bad_rows else []
    click.echo(f"{report.file}: {', '.join(parts)}.")
