"""Runs every agent on one world. Each task has its own seed, so workers change no result."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, NamedTuple

import attrs
import joblib
import numpy as np

from scop_lab.agents import compiled, planner
from scop_lab.agents.reinforce import RAN, SENT, Restriction
from scop_lab.agents.rivals import RIVALS, blind_plans
from scop_lab.arrays import Floats, Ints
from scop_lab.model.world import World

LEARNERS = ("reinforce_agent", "reinforce_environment", "reinforce_late")
PROGRAMS: dict[str, Callable[[World], float]] = {
    "planner": planner.planner,
    "average_week": planner.average_week,
    "optimum": planner.optimum,
}
RETENTIONS, RECOVERIES = (0.5, 0.6, 0.7, 0.8, 0.9), (0.01, 0.02, 0.05, 0.1, 0.2)
CURVE_POINTS = 200


@attrs.frozen
class Design:
    """At 20,000 weeks, the rest are the paper's."""

    runs: int
    weeks: int
    seed: int

    @property
    def window(self) -> int:
        return self.weeks // 40

    @property
    def late_from(self) -> int:
        return self.weeks * 3 // 4

    @property
    def shown_weeks(self) -> tuple[int, ...]:
        return (self.weeks // 200, self.weeks * 3 // 40, self.weeks * 4 // 5)

    @property
    def curve_weeks(self) -> Ints:
        """Where each window ends, with those on either side of the late restriction."""
        even = np.linspace(0, self.weeks, CURVE_POINTS + 1).astype(int)
        ends = np.union1d(even, [self.late_from, self.late_from + self.window])
        return ends[ends >= self.window]


class Run(NamedTuple):
    score: float  # runs a week: a learner's last window, and all of a rival's weeks
    reminders: float
    curve: Floats
    shown: Ints  # the record of each of the shown weeks
    shown_ratios: Floats


@attrs.frozen(eq=False)
class Results:
    design: Design
    runs: dict[str, list[Run]]  # by agent
    exact: dict[str, float]  # by program
    sweep: Floats  # (RETENTIONS, RECOVERIES)

    def scores(self, agent: str) -> Floats:
        return np.array([run.score for run in self.runs[agent]])

    def curves(self, agent: str) -> Floats:
        return np.array([run.curve for run in self.runs[agent]])

    @property
    def means(self) -> dict[str, float]:
        return {agent: float(self.scores(agent).mean()) for agent in self.runs} | self.exact

    @property
    def best_rival(self) -> str:
        return max(RIVALS, key=self.means.__getitem__)

    @property
    def lead(self) -> Floats:
        """Of the paper's learner over the best rival, in each run, which they share."""
        return self.scores(LEARNERS[0]) - self.scores(self.best_rival)

    @property
    def around_late(self) -> tuple[float, float]:
        design, curve = self.design, self.curves("reinforce_late").mean(axis=0)
        ends = (design.late_from, design.late_from + design.window)
        before, after = curve[design.curve_weeks.searchsorted(ends)].tolist()
        return before, after


def run_agent(world: World, design: Design, agent: str, run: int) -> Run:
    life = compiled.life_of(world, design.seed, run)
    if agent in RIVALS:
        scored = record = compiled.follow(
            world, life, blind_plans(agent, design.weeks, life.choices)
        )
    else:
        restriction = Restriction(
            agent == "reinforce_agent", design.late_from * (agent == "reinforce_late")
        )
        _, record = compiled.learn(world, life, restriction, design.weeks)
        scored = record[-design.window :]
    totals = np.concatenate([[0], np.count_nonzero(record & RAN, axis=1).cumsum()])
    ends, shown = design.curve_weeks, np.array(design.shown_weeks) - 1
    return Run(
        np.count_nonzero(scored & RAN) / len(scored),
        np.count_nonzero(scored & SENT) / len(scored),
        (totals[ends] - totals[ends - design.window]) / design.window,
        record[shown],
        world.ratio[(life.first_week + shown) % len(world.ratio)],
    )


def sweep_cell(world: World, design: Design, retention: float, recovery: float) -> float:
    runner = world.runner._replace(retention=retention, recovery=recovery)
    return run_agent(world._replace(runner=runner), design, "random_week", 0).score


def conduct(
    world: World,
    design: Design,
    jobs: int = -1,
    watch: Callable[[Iterable[Any], int], Iterable[Any]] = lambda outcomes, _: outcomes,
) -> Results:
    """Under `joblib.parallel_config`, any backend may do the work. `watch` can show progress."""
    agents, later = (*RIVALS, *LEARNERS), joblib.delayed
    tasks = [
        *(later(program)(world) for program in PROGRAMS.values()),
        *(
            later(run_agent)(world, design, agent, run)
            for run in range(design.runs)
            for agent in agents
        ),
        *(later(sweep_cell)(world, design, *cell) for cell in product(RETENTIONS, RECOVERIES)),
    ]
    # Threads, as the compiled loops let go of the interpreter's lock, and a process costs 200 MB.
    parallel = joblib.Parallel(jobs, prefer="threads", return_as="generator")
    outcomes = iter(list(watch(parallel(tasks), len(tasks))))
    exact = dict(zip(PROGRAMS, outcomes, strict=False))
    runs = [next(outcomes) for _ in range(design.runs * len(agents))]
    by_agent = {agent: runs[at :: len(agents)] for at, agent in enumerate(agents)}
    return Results(design, by_agent, exact, np.reshape(list(outcomes), (len(RETENTIONS), -1)))
