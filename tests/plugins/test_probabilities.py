"""π_N, π_T and π_C as they are logged, against enumeration and against frequencies."""

import math
from collections import Counter
from itertools import combinations, pairwise, product

import attrs
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, softmax

from scop_core import TONES, Forecast
from scop_core.morning import decide
from tests.helpers import (
    DAY,
    MONDAY,
    Offering,
    at,
    clock,
    make_coach,
    morning_of,
    run_days,
)

# 70 minutes in two pieces, across three hours, with a slot that skews the weights.
SMALL = {
    "window": "16:50-17:20, 17:35-18:15",
    "slots": ["monday 18:15"],
    "shield": {"ramp": False},
    "tone_ceiling": "firm",
    "filter": {"particles": 50},
}


def decisions(coach, count):
    """The same morning under many seeds."""
    today = coach.today(at(MONDAY, "08:00"))
    for seed in range(count):
        settings = attrs.evolve(today.settings, seed=seed)
        yield decide(coach.setup.bricks, attrs.evolve(today, settings=settings))[1]


def every_plan(coach):
    """By dose, each allowed set of times with its chance, by brute force."""
    morning = morning_of(coach, at(MONDAY, "08:00"))
    weights = coach.setup.bricks.timing.weights(morning)
    minutes = [*range(16 * 60 + 50, 17 * 60 + 20), *range(17 * 60 + 35, 18 * 60 + 15)]
    plans = {}
    for dose in range(4):
        spaced = [
            c for c in combinations(minutes, dose) if all(b - a >= 30 for a, b in pairwise(c))
        ]
        products = np.array([math.prod(weights[m - 4 * 60] for m in each) for each in spaced])
        names = [tuple(f"{m // 60}:{m % 60:02}" for m in each) for each in spaced]
        plans[dose] = dict(zip(names, products / products.sum(), strict=True))
    return plans


def every_tone(coach, dose):
    morning = morning_of(coach, at(MONDAY, "08:00"))
    belief = morning.today.belief
    z = -2 + 3 * morning.forecast.p0 - 2 * belief.mean("weariness") - 3 * belief.mean("fatigue")
    scale, chances = TONES[::-1], {}
    for notches in product(range(4), repeat=dose):  # the fifth, hard, is above the ceiling
        chance = 1.0
        for rank, notch in enumerate(notches):
            each = np.diff(expit(np.array([-np.inf, -3.5, -0.5, 1.5, 4]) - z - 0.4 * rank))
            each *= [rank == 0 or abs(other - notches[rank - 1]) <= 1 for other in range(4)]
            chance *= each[notch] / each.sum()
        chances[tuple(scale[notch] for notch in notches)] = chance
    return chances


@pytest.fixture(scope="module")
def small():
    coach = make_coach(policy={"temperature": 1, "floor_one_at": 1}, **SMALL)
    return coach, list(decisions(coach, 8000))


def assert_frequencies(outcomes, chances):
    """Pearson's test, with neighbouring rare outcomes pooled."""
    counts, observed, expected = Counter(outcomes), [0], [0.0]
    assert all(chances[outcome] > 0 for outcome in counts)
    for outcome, chance in chances.items():
        if expected[-1] >= 20 and sum(expected) < len(outcomes) - 20:
            observed.append(0)
            expected.append(0.0)
        observed[-1] += counts[outcome]
        expected[-1] += chance * len(outcomes)
    assert len(expected) >= 3
    assert stats.chisquare(observed, expected).pvalue > 0.001


def test_logged_probabilities_equal_enumeration(small):
    coach, drawn = small
    plans, tones = every_plan(coach), {dose: every_tone(coach, dose) for dose in range(4)}
    for each in drawn:
        assert each.dose_probability == each.propensity[each.drawn_dose]
        assert math.isclose(
            each.times_probability, plans[each.drawn_dose][each.times], rel_tol=1e-9
        )
        assert math.isclose(each.tone_probability, tones[each.drawn_dose][each.tone], rel_tol=1e-9)


def test_logged_probabilities_match_frequencies(small):
    coach, drawn = small
    assert_frequencies([each.drawn_dose for each in drawn], drawn[0].propensity)
    plans = every_plan(coach)
    for dose in (1, 2, 3):
        assert_frequencies([each.times for each in drawn if each.drawn_dose == dose], plans[dose])
        assert_frequencies(
            [each.tone for each in drawn if each.drawn_dose == dose], every_tone(coach, dose)
        )


def test_each_hours_chance_equals_enumeration(small):
    coach, (decision, *_) = small
    expected = Counter()
    for dose, plans in every_plan(coach).items():
        for times, chance in plans.items():
            for hour in {each[:2] for each in times}:
                expected[f"{hour}:00"] += decision.propensity[dose] * chance
    assert decision.hourly_chance == pytest.approx(dict(expected), rel=1e-9)


def test_the_logged_roll_gives_the_drawn_dose(small):
    for each in small[1][:200]:
        running = np.cumsum(list(each.propensity.values()))
        assert each.drawn_dose == np.argmax(running > each.rolls["dose"][0])


def decision_at_risk(p0, **settings):
    class Fixed:
        def forecast(self, today):
            return Forecast([1 - p0])

    settings = {"shield": {"ramp": False}, "risk": "fixed"} | settings
    return make_coach(plugins=[Offering(risk_fixed=Fixed)], **settings).plan(at(MONDAY, "08:00"))


@pytest.mark.parametrize(("p0", "floor", "best"), [(0.3, 0, 1), (0.62, 1, 1), (0.8, 2, 2)])
def test_floor_best_dose_and_minimum_propensity(p0, floor, best):
    decision = decision_at_risk(p0)
    chances = np.array(list(decision.propensity.values()))
    assert (decision.floor, max(decision.utilities, key=decision.utilities.get)) == (floor, best)
    assert (chances[:floor] == 0).all()
    assert chances[floor:].min() == pytest.approx(0.02)
    assert chances.sum() == pytest.approx(1)
    free = np.flatnonzero(chances > 0.0201)
    utilities = np.array([decision.utilities[dose] for dose in free])
    assert chances[free] / chances[free].sum() == pytest.approx(softmax(utilities / 0.05))


def test_the_shield_outranks_the_floor():
    capped = decision_at_risk(0.9, max_per_week=1)
    rest = decision_at_risk(0.9, rest_days=["monday"])
    assert (capped.floor, capped.propensity[1], capped.available) == (1, 1, True)
    assert (rest.floor, rest.propensity[0], rest.available) == (0, 1, False)


def test_risk_and_utility_follow_the_articles_formulas():
    coach = make_coach(shield={"ramp": False})
    decision, belief = coach.plan(at(MONDAY, "08:00")), coach.today(at(MONDAY, "08:00")).belief
    motivation, habit, receptivity, weariness, fatigue, _ = belief.states.astype(float)
    drive = -1.25 + motivation + habit - fatigue
    assert decision.p0 == pytest.approx(1 - expit(drive).mean(), abs=1e-5)
    for n, utility in decision.utilities.items():
        strength = 1 - math.exp(-1.4 * n)
        effect = expit(drive + receptivity * belief.parameters["beta_dose"] * strength) - expit(
            drive
        )
        benefit = 0.3 * receptivity.mean() / 0.5 * decision.p0 * strength
        cost = 0.018 * n + 0.006 * n**2 + 0.045 * weariness.mean() * n + 0.08 * effect.var()
        assert utility == pytest.approx(benefit - cost, abs=1e-6)
    assert decision.workout_chance_reminded > decision.workout_chance_silent


def test_a_slot_draws_reminders_to_the_hour_before_it():
    plain, slotted = (make_coach(slots=s).plan(at(MONDAY, "08:00")) for s in ([], ["monday 15:30"]))
    assert max(slotted.hourly_chance, key=slotted.hourly_chance.get) == "14:00"
    assert slotted.hourly_chance["14:00"] > 3 * plain.hourly_chance["14:00"]


def test_timing_learns_the_hours_whose_reminders_are_followed():
    coach = make_coach(rest_days=[])
    for day in (MONDAY + n * DAY for n in range(300)):
        if "10" in [clock(message.sent_at)[:2] for message in run_days(coach, day, 1)]:
            coach.log_workout(at(day, "11:00"), 30)
    first, last = (morning_of(coach, at(each, "08:00")) for each in (MONDAY, day))
    ratios = [w[6 * 60] / w[14 * 60] for w in map(coach.setup.bricks.timing.weights, (first, last))]
    assert ratios[1] > 5 * ratios[0]
