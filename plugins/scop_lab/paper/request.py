"""`scop lab paper`, from its options to its output."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import attrs
import click
import joblib

from scop_core import Coach, ScopError, parse_zone, require_extra
from scop_core.cli import Session, print_json
from scop_lab.model.history import fit_history, timed_starts
from scop_lab.model.scenarios import load_weather, paper_calendar, paper_world, scenario_world
from scop_lab.model.world import World
from scop_lab.paper import report
from scop_lab.paper.experiment import Design, conduct
from scop_lab.weather.hourly import Weather

PICTURES = (".png", ".svg", ".pdf")
DASK_SECONDS = 10


@attrs.frozen
class Request:
    session: Session
    scenario: str
    weather: Path | None
    timezone: str
    runs: int
    weeks: int
    seed: int
    jobs: int | None
    dask: str | None
    plot: Path | None
    as_json: bool

    def carry_out(self) -> None:
        plot = self.plot or (None if self.as_json else Path(f"paper-{self.scenario}.png"))
        if plot and not (plot.suffix.lower() in PICTURES and plot.parent.is_dir()):
            raise ScopError(
                f"--plot: Name a file that ends in {', '.join(PICTURES)}, in a folder that exists."
            )
        weather = load_weather(self.weather)
        world, design = self._world(weather), Design(self.runs, self.weeks, self.seed)
        with ExitStack() as stack:
            if self.dask:
                self._join_cluster(stack)
            results = conduct(world, design, self.jobs or -1, _with_progress)
        setting = f"in the scenario {self.scenario}, with {weather.description}"
        if self.as_json:
            about = {"simulated": True, "scenario": self.scenario, "weather": weather.description}
            print_json(about | report.as_data(results))
        else:
            report.print_results(results, setting)
        if plot:
            from scop_lab.paper.figures import draw

            draw(results, setting, plot)
            click.echo(f"\nThe learning curves and calendars are drawn in {plot}", err=self.as_json)

    def _world(self, weather: Weather) -> World:
        calendar = paper_calendar(parse_zone(self.timezone))
        if self.scenario != "fitted":
            return scenario_world(self.scenario, weather, calendar)
        if self.weather is None:
            raise ScopError("The scenario fitted needs --weather, for where and when you trained.")
        starts = []
        for name in self.session.names():
            with Coach.open(self.session.home.path / name, listeners=False) as coach:
                starts += timed_starts(coach)
        contexts, _ = calendar.contexts(weather)
        ratio = fit_history(starts, weather, calendar).ratio(contexts)
        return paper_world(contexts, ratio / ratio.mean())

    def _join_cluster(self, stack: ExitStack) -> None:
        require_extra("dask", "distributed")
        from distributed import Client

        try:
            client = stack.enter_context(Client(self.dask, timeout=DASK_SECONDS))
        except (OSError, ValueError):
            raise ScopError("--dask: No scheduler answers at that address.") from None
        if not client.nthreads():
            raise ScopError("--dask: That scheduler has no worker. Start one with `dask worker`.")
        stack.enter_context(joblib.parallel_config(backend="dask"))


def _with_progress(outcomes: Iterable[Any], length: int) -> Iterator[Any]:
    with click.progressbar(outcomes, length, "Simulating", file=sys.stderr) as bar:
        yield from bar
