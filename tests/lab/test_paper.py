"""`scop lab paper`, and the figures of an independent prototype on KNMI's weather."""

import numpy as np
import pytest
from distributed import LocalCluster
from scipy import stats

from scop_lab.agents import planner
from scop_lab.agents.rivals import RIVALS
from scop_lab.intervals import interval
from scop_lab.model.scenarios import load_weather, scenario_world
from scop_lab.paper.experiment import LEARNERS, Design, run_agent
from tests.helpers import ROOT, free_port
from tests.lab.samples import knmi_text

# The rivals, the two learners restricted all along, and the programs that see none and all weather
REFERENCE = {
    "flat": ((2.84, 3.15, 3.33), (), (3.99, 3.99)),
    "peaks": ((2.80, 3.09, 2.93), (3.42, 3.42), (4.01, 4.03)),
    "pooled": ((2.94, 3.27, 3.64), (3.19, 3.18), (4.06, 4.09)),
}
SMALL = ("lab", "paper", "--runs", 2, "--weeks", 400)


@pytest.fixture
def fortnight(tmp_path):
    (tmp_path / "uurgeg.txt").write_text(knmi_text(days=18))
    return ("--weather", tmp_path / "uurgeg.txt")


@pytest.mark.parametrize("scenario", REFERENCE)
@pytest.mark.slow
def test_the_reference_figures(knmi, scenario):
    world, design = scenario_world(scenario, load_weather(knmi)), Design(4, 20_000, 1)
    rivals, learners, programs = REFERENCE[scenario]
    assert world.ratio.shape == (212, 84)

    def mean(agent):
        return np.mean([run_agent(world, design, agent, run).score for run in range(4)])

    blind, learnt = list(map(mean, RIVALS)), list(map(mean, LEARNERS[: len(learners)]))
    best, planned = planner.optimum(world), planner.planner(world)
    assert blind == pytest.approx(rivals, abs=0.03)
    assert learnt == pytest.approx(learners, abs=0.15)
    assert (planner.average_week(world), best) == pytest.approx(programs, abs=0.03)
    assert planned >= 0.98 * best
    if scenario == "peaks":
        assert planned - max(blind) >= 2 * (learnt[0] - max(blind)) > 0
        late = run_agent(world, design, "reinforce_late", 0).curve
        around = late[design.curve_weeks.searchsorted([15_000, 15_500])]
        assert around == pytest.approx((5.47, 1.26), abs=0.2)


def test_results_depend_on_the_seed_and_not_on_the_workers(scop, fortnight):
    one = scop.json(*SMALL, *fortnight, "--jobs", 1)
    assert set(one["runs_per_week"]) >= {*RIVALS, *LEARNERS, "planner", "optimum"}
    assert scop.json(*SMALL, *fortnight, "--jobs", 3) == one
    assert scop.json(*SMALL, *fortnight, "--seed", 2)["runs_per_week"] != one["runs_per_week"]
    options = {"host": "127.0.0.1", "dashboard_address": f"127.0.0.1:{free_port()}"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        assert scop.json(*SMALL, *fortnight, "--dask", cluster.scheduler_address) == one
        assert cluster.scheduler.transition_counter > 10


def test_it_prints_a_table_calendars_and_the_sweep_and_draws_them(scop, fortnight, tmp_path):
    output = scop(*SMALL, *fortnight, "--runs", 12, "--plot", tmp_path / "figure.svg")
    for part in (
        "simulated runner",
        "Planner that sees",
        "week 320",
        "retention 0.9",
        "trains for longer",
    ):
        assert part in output
    assert "Week 30 of training" in (tmp_path / "figure.svg").read_text()


def test_the_interval_is_students():
    samples = np.random.default_rng(1).normal(size=7)
    assert interval(samples) == pytest.approx(stats.ttest_1samp(samples, 0).confidence_interval())
    assert interval(samples[:1]) is None


def test_the_fitted_scenario_takes_its_hours_from_everyone_in_the_home(scop, fortnight, tmp_path):
    fitted = (*SMALL, "--scenario", "fitted", *fortnight)
    for name, days in (("ada", range(4, 11)), ("bob", range(11, 18))):
        scop("init", name, "--yes", "--timezone", "Europe/Amsterdam")
        rows = "".join(f"2013-03-{day:02}T09:15,40,run\n" for day in days)
        (tmp_path / "log.csv").write_text(f"start,minutes,sport\n{rows}")
        scop("--person", name, "import", tmp_path / "log.csv")
    assert "needs 10 workouts" in scop("--person", "ada", *fitted, fails=True)
    by_hour = np.mean(scop.json(*fitted)["calendars"][0]["ratio"], axis=0)
    assert by_hour[1] > 1.5 * by_hour[10]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--scenario", "fitted"], "needs --weather"),
        (["--plot", "figure.doc"], ".png"),
        (["--timezone", "Amsterdam"], "Europe/Amsterdam"),
        (["--weather", ROOT / "README.md"], "neither"),
    ],
)
def test_a_mistake_is_named_before_the_work(scop, words, advice):
    assert advice in scop(*SMALL, *words, fails=True)


def test_a_missing_extra_gives_its_install_command(scop, monkeypatch):
    monkeypatch.setattr("scop_core.extras.find_spec", lambda _: None)
    assert "[lab]" in scop(*SMALL, fails=True)
