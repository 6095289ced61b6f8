"""`scop backtest`. It loads its work only when it runs."""

from pathlib import Path

import click

from scop_core import Coach, DateOrder, ScopError
from scop_core.cli import (
    Session,
    date_order_option,
    json_option,
    pass_session,
    plot_option,
    print_json,
    read_changes,
    read_logs,
    with_progress,
)


@click.command()
@click.argument("logs", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--with",
    "changes",
    metavar="SETTING=VALUE",
    multiple=True,
    help="Such as preset=classic. Or name a settings file.",
)
@date_order_option
@plot_option("backtest.png")
@json_option
@pass_session
def backtest(
    session: Session,
    logs: tuple[Path, ...],
    changes: tuple[str, ...],
    date_order: DateOrder | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Replay your history, or these LOGS, and score each morning's forecast."""
    from scop_plugins.backtest import scores, telling

    setup = session.setup_with(read_changes(changes), needs_person=not logs)
    if logs:
        coaches = with_progress(read_logs(session, logs, setup, date_order), None, "Replaying")
        records = [scores.replay(name, setup, scores.logged_days(coach)) for name, coach in coaches]
    else:
        with Coach(setup, session.host, listeners=False) as coach:
            days = scores.lived_days(coach, session.now)
        records = [scores.replay(setup.person.name, setup, days)]
    if not (records := [each for each in records if len(each.outcomes)]):
        raise ScopError(
            "There is no day to score, as none has a known outcome. Add a "
            "history with `scop import`."
        )
    found = scores.Backtest(setup.record["risk"]["use"], records)
    if as_json:
        print_json(telling.as_data(found))
    else:
        telling.print_results(found)
    if plot := plot or (None if as_json else (Path() if logs else session.folder) / "backtest.png"):
        from scop_plugins.backtest.figure import draw

        draw(found).savefig(plot)
        click.echo(f"\nThe calibration plot is in {plot}", err=as_json)
