"""The runner, the environment, the learner and the planner, each against an oracle of its own."""

from functools import cache

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from scop_lab.agents import compiled, network, planner, reinforce, rivals
from scop_lab.agents.reinforce import RAN, SENT, Restriction
from scop_lab.model.person import Rules, Runner, State, fresh_state, may_send, step
from scop_lab.model.scenarios import scenario_world
from scop_lab.model.world import INPUTS, inputs
from scop_lab.weather import climate

ENVIRONMENT = "scop_lab.environment:scop/Runner-v0"


@pytest.fixture(scope="module")
def world():
    whole = scenario_world("peaks", climate.generate())
    return whole._replace(ratio=whole.ratio[:6], seen=whole.seen._make(x[:6] for x in whole.seen))


def chance_at(world, t, state, sends, ratio):
    """Found from `step` alone, as the roll at which its answer changes."""
    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        runs = step(world.runner, world.rules, t, state, sends, ratio, middle)[1]
        low, high = (middle, high) if runs else (low, middle)
    return low


def test_the_equations_over_a_night(world):
    fresh = fresh_state(world.rules)
    assert chance_at(world, 11, fresh, True, 1.5) == pytest.approx(0.15)
    assert chance_at(world, 11, fresh, False, 1.5) == pytest.approx(0)
    assert chance_at(world, 11, fresh, True, 99) == pytest.approx(1)
    morning, _ = step(world.runner, world.rules, 11, fresh, True, 1, roll=0)  # a run at 19:00
    assert (morning.left, morning.since_reminder, morning.since_run) == (13, 13, 13)
    assert chance_at(world, 12, morning, False, 2) == pytest.approx(0.2 * 0.8**13 * 0.601)


def test_the_environment_passes_gymnasiums_checker():
    check_env(gymnasium.make(ENVIRONMENT).unwrapped)


def test_the_environment_refuses_what_is_no_action():
    environment = gymnasium.make(ENVIRONMENT, render_mode=None, timezone="Europe/London").unwrapped
    environment.reset(seed=1)
    with pytest.raises(gymnasium.error.InvalidAction):
        environment.step(0.5)


def test_the_environment_keeps_the_budget_and_carries_the_runner_over():
    environment = gymnasium.make(ENVIRONMENT, scenario="flat")
    first, _ = environment.reset(seed=1)
    steps = [environment.step(int(t < 20 or t == 83)) for t in range(84)]
    assert [each[4]["sent"] for each in steps] == [True] * 14 + [False] * 70
    assert [each[2] for each in steps] == [False] * 83 + [True]
    assert (first.shape, first[:4].tolist(), first[5:].sum()) == (
        (28,),
        [1, 1, 1, pytest.approx(1 / 3)],
        4,
    )
    environment.reset()
    for t in range(84):
        environment.step(int(t == 83))
    assert environment.reset()[0][[0, 2]] == pytest.approx([1, 13 / 83])


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_matches_finite_differences(seed):
    generator = np.random.default_rng(seed)
    weights, numbers = 3 * network.initial_weights(generator), generator.random(5)
    ones, action, hidden = np.array([5 + seed, 13, 22, 27]), seed % 2, np.zeros(network.HIDDEN)
    dense = inputs(tuple(numbers[:3]), numbers[3:], ones)

    def log_chance(weights):
        chance = network.send_chances(weights, dense)
        return np.log(chance if action else 1 - chance)

    chance, gradient = network.forward(weights, numbers, ones, hidden), np.zeros(network.SHAPE)
    network.add_gradient(gradient, weights, numbers, ones, hidden, action - chance)
    nudges = 1e-6 * np.eye(weights.size).reshape(-1, *network.SHAPE)
    slopes = [(log_chance(weights + each) - log_chance(weights - each)) / 2e-6 for each in nudges]
    assert (INPUTS, chance) == (28, pytest.approx(network.send_chances(weights, dense)))
    assert np.count_nonzero(gradient) > 30
    assert gradient.ravel() == pytest.approx(slopes, abs=1e-7)


def test_adam_moves_at_its_rate_whatever_the_slope():
    weights, means, squares = np.zeros((3, *network.SHAPE))
    slopes = np.random.default_rng(1).choice([-50, -0.1, 3], network.SHAPE)
    for updates in range(1, 6):
        reinforce.climb(weights, slopes, means, squares, updates)
    assert weights == pytest.approx(0.005 * np.sign(slopes))


@pytest.mark.parametrize(
    "restriction", [Restriction(True), Restriction(False), Restriction(False, 3)]
)
def test_compiled_training_is_the_plain_python_and_keeps_its_restriction(world, restriction):
    fast, record = compiled.learn(world, compiled.life_of(world, 1, 0), restriction, 6)
    life, plain = compiled.life_of(world, 1, 0), np.zeros_like(record)
    reinforce.train(world, life, restriction, slow := network.initial_weights(life.choices), plain)
    assert (record == plain).all()
    assert fast == pytest.approx(slow)
    sent = np.count_nonzero(record & SENT, axis=1)
    assert (sent > 14).tolist() == [week < restriction.from_week for week in range(6)]


def test_each_rival_sends_fourteen_in_its_own_way():
    week, day, fixed = (
        rivals.blind_plans(name, 2000, np.random.default_rng(1)).reshape(-1, 7, 12)
        for name in rivals.RIVALS
    )
    assert (set(week.sum(axis=(1, 2))), set(day.sum(axis=2).ravel())) == ({14}, {2})
    assert week.sum(axis=2).max() > 4
    assert week.mean(axis=0) == pytest.approx(1 / 6, abs=0.04)
    assert day.mean(axis=0) == pytest.approx(1 / 6, abs=0.04)
    assert (set(fixed.nonzero()[2] + 8), fixed.sum()) == ({12, 16}, 28_000)


def test_exact_values_agree_with_simulation(world):
    plans, grid = rivals.blind_plans("fixed", 100_000, None), planner.Grid(*world[:2])
    simulated = np.count_nonzero(compiled.follow(world, compiled.life_of(world, 1, 0), plans) & RAN)
    policy = [(t, plans[0, t]) for t in reversed(range(84))]
    exact = planner._runs_a_week(grid, world, lambda *week: grid.follow(policy, *week))
    assert exact == pytest.approx(simulated / len(plans), abs=0.015)


@pytest.mark.parametrize(
    ("daily_cap", "gap", "rests"), [(3, 0, False), (1, 0, False), (2, 0, True), (3, 3, False)]
)
def test_the_planner_agrees_with_a_search_of_every_future(world, daily_cap, gap, rests):
    is_open = np.array([1, 1, 0, 1, 1, 1, 1, 1], bool)
    rules = Rules(np.array([1, 1, 1, 9] * 2), np.arange(8) % 4, is_open, 3, daily_cap, gap, rests)
    small, ratio = world._replace(rules=rules), np.random.default_rng(1).uniform(0, 8, 8)

    @cache
    def best(t, state):
        if t == 8:
            return 0
        values = []
        for sends in {False, bool(may_send(rules, t, state))}:
            chance = chance_at(small, t, state, sends, ratio[t])
            ran, idle = (step(Runner(), rules, t, state, sends, 1e300, roll)[0] for roll in (-1, 2))
            values.append(chance * (1 + best(t + 1, ran)) + (1 - chance) * best(t + 1, idle))
        return max(values)

    grid = planner.Grid(Runner(), rules)
    *_, (_, _, values) = grid.best(grid.zeros(), range(8), ratio)
    for state in (fresh_state(rules), State(2, 0, 9, 9), State(1, 0, 2, 1)):
        assert grid.look_up(values, state) == pytest.approx(best(0, state), abs=1e-5)


def test_more_knowledge_of_the_weather_never_hurts(world):
    blind = planner.average_week(world)
    today = planner.planner(world)
    whole = planner.optimum(world)
    assert blind < today < whole
