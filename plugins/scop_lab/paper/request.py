"""`scop lab paper`, from its options to its output."""

from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import attrs
import click
import joblib

from scop_core import Coach, ScopError, parse_zone, require_extra
from scop_core.cli import Session, print_json, with_progress
from scop_lab.model.history import fit_history, timed_starts
from scop_lab.model.scenarios import load_weather, paper_calendar, paper_world, scenario_world
from scop_lab.model.world import World
from scop_lab.paper import report
from scop_lab.paper.experiment import Design, conduct
from scop_lab.weather.hourly import Weather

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
        weather = load_weather(self.weather)
        world, design = self._world(weather), Design(self.runs, self.weeks, self.seed)
        with ExitStack() as stack:
            if self.dask:
                self._join_cluster(stack)
            try:
                results = conduct(
                    world, design, self.jobs or -1, partial(with_progress, label="Simulating")
                )
            except (CancelledError, ConnectionError):
                raise ScopError("--dask: The cluster went away before the work was done.") from None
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
        ratio = fit_history(starts, weather, calendar)[0].ratio(contexts)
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
