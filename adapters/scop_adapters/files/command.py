"""`scop import`."""

from pathlib import Path

import click

from scop_core import DateOrder, ScopError
from scop_core.cli import Session, date_order_option, json_option, pass_session


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@date_order_option
@click.option("--undo", is_flag=True, help="Take back the last import that changed anything.")
@json_option
@pass_session
def import_files(
    session: Session,
    paths: tuple[Path, ...],
    date_order: DateOrder | None,
    undo: bool,
    as_json: bool,
) -> None:
    """Read workouts from files, folders and archives. It sends nothing.

    It reads FIT, TCX and GPX, the exports of Garmin, Strava, Apple Health, Fitbit, Strong, Hevy
    and Runkeeper, and a spreadsheet with the columns start, minutes and sport.
    """
    if undo == bool(paths):
        raise ScopError("Give the files to import, or --undo alone.")
    if undo:
        session.coach.undo_import(session.now)
        click.echo("Took back the last import.")
        return
    from scop_adapters.files import importing  # every command loads this module, but not that

    report = importing.run(session, paths, date_order)
    importing.show(report, as_json=as_json)
    if report.haul.losses:
        raise SystemExit(1)
