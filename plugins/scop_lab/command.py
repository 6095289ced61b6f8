"""`scop lab`. Every command starts by loading this, so each loads its work only when it runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from scop_core import require_extra
from scop_core.cli import Session, date_order_option, json_option, pass_session, plot_option

weather_option = click.option(
    "--weather",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Hourly weather from KNMI or Open-Meteo. By default, it is made up.",
)
weeks_option = click.option(
    "--weeks",
    type=click.IntRange(200, 1_000_000),
    metavar="N",
    default=20_000,
    help="For which REINFORCE trains. By default, 20,000.",
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**63), metavar="N", default=1)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="By default, one a core."
)


@click.group()
def lab() -> None:
    """Train and compare policies on simulated people."""


@lab.command()
@click.option(
    "--scenario",
    type=click.Choice(["flat", "peaks", "pooled", "fitted"], case_sensitive=False),
    default="peaks",
    show_default=True,
    help="When the runner likes to run. fitted takes that from this home's workouts.",
)
@weather_option
@click.option(
    "--timezone",
    metavar="ZONE",
    default="Europe/Amsterdam",
    show_default=True,
    help="Of the weather's place.",
)
@click.option(
    "--runs",
    type=click.IntRange(1, 1000),
    metavar="N",
    default=20,
    show_default=True,
    help="Of each agent.",
)
@weeks_option
@seed_option
@jobs_option
@click.option("--dask", metavar="ADDRESS", help="Spread the runs over that scheduler's cluster.")
@plot_option("paper-SCENARIO.png")
@json_option
@pass_session
def paper(session: Session, /, **options: Any) -> None:
    """Reproduce the experiments of Wang et al. (2021), beside a planner and the optimum."""
    for module in ("numba", "joblib"):
        require_extra("lab", module)
    from scop_lab.paper.request import Request

    Request(session, **options).carry_out()


@lab.command()
@click.option(
    "--agent",
    type=click.Choice(["planner", "reinforce"], case_sensitive=False),
    default="planner",
    show_default=True,
)
@weather_option
@weeks_option
@seed_option
@json_option
@pass_session
def train(
    session: Session, agent: str, weather: Path | None, weeks: int, seed: int, as_json: bool
) -> None:
    """Make a policy from your own workouts and limits, for your coach to run."""
    if agent == "reinforce":
        require_extra("lab", "numba")
    from scop_lab.trained import training
    from scop_lab.trained.telling import save_and_tell
    from scop_lab.weather.files import read_weather

    hours = read_weather(weather) if weather else None
    save_and_tell(
        session.coach, training.train(session.coach, agent, hours, weeks, seed), hours, as_json
    )


def _number_option(name: str, default: int, low: int, high: int, text: str) -> Callable[..., Any]:
    return click.option(
        name,
        type=click.IntRange(low, high),
        metavar="N",
        default=default,
        show_default=True,
        help=text,
    )


@lab.command()
@click.argument("entrants", nargs=-1)
@click.option(
    "--family",
    "families",
    metavar="NAME",
    multiple=True,
    help="By default, the five built-in ones. real takes the routine of --logs, or your own.",
)
@click.option(
    "--logs",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Workout logs, whose routines make the family real.",
)
@date_order_option
@_number_option("--people", 200, 2, 100_000, "In each family.")
@_number_option("--weeks", 52, 2, 520, "For which each is coached.")
@_number_option("--budget", 14, 1, 168, "The most reminders in a week.")
@seed_option
@jobs_option
@plot_option("arena.png")
@json_option
@pass_session
def arena(session: Session, /, **options: Any) -> None:
    """Compare coaches on the same simulated people, with the same luck.

    Each of ENTRANTS joins the presets and the rivals. It is a preset, a settings file, or changes
    such as "tone=ordinal utility.price=0.04".
    """
    require_extra("lab", "joblib")
    from scop_lab.arena.request import Request

    Request(session, **options).carry_out()
