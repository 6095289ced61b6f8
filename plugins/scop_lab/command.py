"""`scop lab`. Every command starts by loading this, so each loads its work only when it runs."""

from pathlib import Path
from typing import Any

import click

from scop_core import require_extra
from scop_core.cli import Session, check_picture, json_option, pass_session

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


@click.group()
def lab() -> None:
    """Train and compare policies on a simulated runner."""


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
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="By default, one a core.")
@click.option("--dask", metavar="ADDRESS", help="Spread the runs over that scheduler's cluster.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=check_picture,
    help="The picture, as .png, .svg or .pdf. By default paper-SCENARIO.png, or none with --json.",
)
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
