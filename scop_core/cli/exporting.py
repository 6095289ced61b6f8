"""`scop export`. It loads its work only when it runs."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import click

from scop_core.cli.output import json_option, print_json
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError
from scop_core.home import SETTINGS_FILE, write_private
from scop_core.phrases import count
from scop_core.running.member import open_coach
from scop_core.store.codec import to_json


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "json", "trial"], case_sensitive=False),
    help="By default, csv and json. trial is everyone's scored days, for `scop effects`.",
)
@json_option
@pass_session
def export(session: Session, folder: Path | None, form: str | None, as_json: bool) -> None:
    """Write your workouts, replies, pauses, messages, decisions and days to a folder."""
    from scop_core.export import TABLES, tables, write_csv

    if as_json and (folder or form):
        raise ScopError("--json prints the export. To write a file, use --format json.")
    if form == "trial":
        _export_trial(session, folder or Path(f"scop-trial-{session.now:%Y-%m-%d}"))
        return
    coach = session.desk.coach
    rows, name = tables(coach, session.now), coach.setup.person.name
    if as_json:
        print_json(rows)
        return
    writers: dict[str, Callable[[Path], None]] = {}
    if form != "json":
        writers |= {f"{k}.csv": partial(write_csv, kind=v, rows=rows[k]) for k, v in TABLES.items()}
    if form != "csv":
        writers["export.json"] = lambda path: write_private(path, to_json(rows).encode())
    _write(folder := folder or Path(f"scop-{name}-{coach.day_of(session.now)}"), writers)
    workouts, days = count(len(rows["workouts"]), "workout"), count(len(rows["days"]), "day")
    click.echo(f"Wrote {workouts} and {days} to {folder}")


def _export_trial(session: Session, folder: Path) -> None:
    from scop_core.export import TrialRow, trial_rows, write_csv

    rows = []
    for name in session.names():
        with open_coach(session.home.path / name / SETTINGS_FILE, session.host) as coach:
            rows += list(trial_rows(coach, session.now))
    _write(folder, {"trial.csv": partial(write_csv, kind=TrialRow, rows=rows)})
    click.echo(f"Wrote {count(len(rows), 'day')} to {folder / 'trial.csv'}")


def _write(folder: Path, writers: Mapping[str, Callable[[Path], None]]) -> None:
    for name in writers:
        if (folder / name).exists():
            raise ScopError(f"{folder / name} exists already. Name a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, write in writers.items():
        write(folder / name)
