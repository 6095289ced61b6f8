"""What is scored, the statistics of one person's report, and the commands that show it."""

import csv
import itertools
import math
from collections import Counter
from functools import partial

import attrs
import numpy as np
import pytest
from scipy import stats

from scop_core import Scored, Sync, Workout
from scop_core.morning import decide
from scop_plugins.effects import contrasts, telling
from scop_plugins.effects.report import Report
from scop_plugins.effects.sequence import RHO, ConfidenceSequence, Term, terms_needed
from scop_plugins.effects.wear import wear
from tests import effects_study
from tests.helpers import (
    DAY,
    MONDAY,
    Watch,
    at,
    make_coach,
    morning_of,
    open_coach,
    run_days,
)

OPEN = {"trial": True, "rest_days": [], "shield": {"ramp": False, "ignored": False}}


def outcomes(coach, after_days):
    return [each.trained for each in coach.scored(at(MONDAY + after_days * DAY, "12:00"))]


def test_a_day_is_scored_after_seven_from_what_was_known_by_then():
    coach = make_coach(**OPEN)
    run_days(coach, MONDAY, 4)
    for offset, delay in [(0, 7), (1, 8), (2, 0)]:
        day = MONDAY + offset * DAY
        logged = coach.log_workout(at(day, "18:00"), 30, now=at(day + delay * DAY, "23:00"))
    coach.delete_workout(logged.id, at(MONDAY + 20 * DAY, "12:00"))
    coach.pause(MONDAY, MONDAY + 5 * DAY, at(MONDAY + 5 * DAY, "12:00"), "illness")
    assert (outcomes(coach, 7), outcomes(coach, 8)) == ([], [True])
    assert outcomes(coach, 30) == [True, False, True, False]
    assert [each.is_outdated for each in coach.scored(at("2028-01-01", "12:00"))] == [0, 1, 1, 0]


def test_new_settings_do_not_rescore_the_past(tmp_path):
    for offset, least in enumerate((10, 45)):
        with open_coach(tmp_path, **OPEN, min_minutes=least) as coach:
            run_days(coach, MONDAY + offset * DAY, 1)
            coach.log_workout(at(MONDAY + offset * DAY, "22:00"), 30)
    for least in (10, 45):
        assert outcomes(open_coach(tmp_path, min_minutes=least), 20) == [True, False]


def test_a_dead_tracker_and_a_late_logger_are_not_told_to_wait():
    blind, late = make_coach(**OPEN, **Watch().options), make_coach(**OPEN)
    for coach, cause in ((blind, "your tracker has not covered"), (late, "over 7 days late")):
        run_days(coach, MONDAY, 70)
        now = at(MONDAY + 70 * DAY, "05:00")
        for offset in range(0, 60 * (coach is late), 3):
            coach.log_workout(at(MONDAY + offset * DAY, "22:00"), 30, now=now)
        summary = telling.as_data(Report.of(coach, now))["summary"]
        assert (cause in summary, "at this pace" in summary) == (True, False)


def test_beside_a_tracker_done_is_no_outcome_and_a_missing_one_is_filled_in():
    watch = Watch()
    coach = make_coach(**OPEN, **watch.options)
    watch.answer = Sync(synced_until=at(MONDAY, "04:00"))
    run_days(coach, MONDAY, 1)
    watch.answer = Sync(synced_until=at(MONDAY, "23:00"))
    run_days(coach, MONDAY + DAY, 12)
    for offset in (0, 1):
        coach.reply(None, "done", at(MONDAY + 2 * DAY, "12:00"), day=MONDAY + offset * DAY)
    assert outcomes(coach, 10) == [False, None, None]
    late = [Workout(at(MONDAY + offset * DAY, "18:00"), 30) for offset in (0, 2)]
    watch.answer = Sync(late, synced_until=(now := at(MONDAY + 13 * DAY, "12:00")))
    coach.sync(now, "watch")
    assert outcomes(coach, 10) == [False, False, True]


@pytest.mark.parametrize("times", [(), ("09:00",), ("05:00",)], ids=["softmax", "always", "never"])
def test_the_trial_setting_keeps_silence_and_reminding_likely_under_any_policy(times):
    coach = make_coach(*times, trial=True)
    run_days(coach, MONDAY, 21)
    for decision in coach.decisions():
        assert (
            0.2 <= decision.propensity[0] <= 0.8 + 1e-9
            or decision.propensity[0] == 1 > decision.available
        )
        assert sum(decision.propensity.values()) == pytest.approx(1)
    assert {bool(each.drawn_dose) for each in coach.decisions() if each.available} == {True, False}


CONTRASTS = {
    "reminding": contrasts.reminding,
    "a second": partial(contrasts.one_more, 2),
    "morning": partial(contrasts.part_of_day, "morning"),
    "warm": partial(contrasts.first_tone, "warm"),
}


def test_each_contrast_finds_the_effect_that_was_put_in():
    """One morning, drawn under many seeds. Each feature of the plan has a known effect."""
    coach = make_coach(**OPEN, max_per_day=2, policy={"temperature": 10})
    today, random = morning_of(coach, at(MONDAY, "08:00")).today, np.random.default_rng(1)
    drawn = [
        decide(
            coach.setup.bricks,
            attrs.evolve(today, settings=attrs.evolve(today.settings, seed=seed)),
        )[1]
        for seed in range(2500)
    ]
    features = {
        "reminding": lambda each: each.drawn_dose > 0,
        "a second": lambda each: each.drawn_dose == 2,
        "morning": lambda each: each.times[:1] and each.times[-1] < "12:00",
        "warm": lambda each: each.tone[:1] in (("encouraging",), ("celebration",)),
    }
    for name, contrast in CONTRASTS.items():
        # With the chance itself as the outcome, only the draws add noise.
        scored = [Scored(each, 0.2 + 0.5 * bool(features[name](each))) for each in drawn]
        interval = contrasts.sequence_of(contrast, scored).interval
        expected = 0.5 if name != "morning" else 0.5 * morning_only_share(drawn)
        assert interval.estimate == pytest.approx(expected, abs=0.04), name
        placebo = [Scored(each, random.random() < 0.4) for each in drawn]
        assert contrasts.sequence_of(contrast, placebo).interval.sign == 0


def morning_only_share(drawn):
    """Of the morning hours with a reminder, those on days with no later one."""
    hours = Counter(
        each.times[-1] < "12:00"
        for each in drawn
        for _ in {t[:2] for t in each.times if t < "12:00"}
    )
    return hours[True] / hours.total()


def coin_terms(outcomes, treated, chance=0.5):
    weights = (np.array(treated) - chance) / (chance * (1 - chance))
    return [
        Term(MONDAY, w, 0.4, y, 1 / (chance * (1 - chance)))
        for w, y in zip(weights, outcomes, strict=True)
    ]


def test_the_interval_is_where_the_normal_mixture_martingale_reaches_twenty():
    random = np.random.default_rng(1)
    terms = coin_terms(random.random(400) < 0.5, random.random(400) < 0.2, 0.2)
    interval, variance = ConfidenceSequence(terms).interval, 400 / (4 * 0.16)
    variance = max(variance, sum((t.weight * (t.outcome - 0.4)) ** 2 for t in terms))
    excess = 400 * (interval.ci95[1] - interval.estimate)
    tilts = stats.norm(0, RHO**-0.5)
    mixture = tilts.expect(
        lambda tilt: math.exp(tilt * excess - tilt**2 * variance / 2), lb=-2, ub=2
    )
    assert mixture == pytest.approx(20, rel=1e-4)


def test_missing_outcomes_give_the_least_and_the_most_that_they_could():
    treated = [1, 0, 1, 0, 1, 0] * 40
    known = [True, False, False, False, True, True] * 39 + [True, False]
    bounded = ConfidenceSequence(coin_terms([*known, None, None, None, None], treated)).interval
    filled = [
        ConfidenceSequence(coin_terms([*known, *rest], treated)).interval
        for rest in itertools.product((False, True), repeat=4)
    ]
    estimates = [each.estimate for each in filled]
    assert (bounded.days, bounded.missing) == (240, 4)
    assert bounded.bounds == pytest.approx((min(estimates), max(estimates)))
    assert all(
        bounded.ci95[0] <= e.ci95[0] + 1e-12 and e.ci95[1] <= bounded.ci95[1] + 1e-12
        for e in filled
    )


def test_read_daily_for_four_years_it_seldom_misses_where_an_ordinary_interval_often_does():
    misses, random, count = Counter(), np.random.default_rng(1), np.arange(1, 1461)
    for _ in range(200):
        treated = random.random(1460) < 0.8
        sequence = ConfidenceSequence(
            coin_terms(random.random(1460) < 0.3 + 0.1 * treated, treated, 0.8)
        )
        estimate, _, _, low, high = sequence.paths
        misses["sequence"] += ((low > 0.1) | (high < 0.1)).any()
        misses["ordinary"] += (abs(estimate - 0.1) > 1.96 * np.sqrt(1.4 / count))[20:].any()
        misses["wear"] += bool(wear(sequence).sign)
    assert max(misses["sequence"], misses["wear"]) <= 10 < 60 < misses["ordinary"]


def test_a_large_fading_shows_as_wear():
    random = np.random.default_rng(1)
    treated = random.random(700) < 0.5
    trained = random.random(700) < 0.2 + 0.6 * treated * (np.arange(700) < 340)
    found = wear(ConfidenceSequence(coin_terms(trained, treated)))
    assert (found.sign, found.estimate) == (-1, pytest.approx(-0.6, abs=0.15))


def test_the_wait_is_how_long_the_interval_really_takes():
    _, _, _, low, high = ConfidenceSequence(coin_terms([False] * 999, [1, 0, 1] * 333)).paths
    needed = int(np.argmax(high - low <= 0.3)) + 1
    assert (terms_needed(0.15, 1, 0, 0), terms_needed(0.15, 1, 100, 100)) == (needed, needed - 100)


@pytest.mark.parametrize("policy", ["trial", "adaptive"])
@pytest.mark.slow
def test_a_small_study_with_the_real_coach_is_unbiased_where_the_naive_comparison_is_not(policy):
    jobs = [(seed, policy, effect, 240) for seed, effect in enumerate([*effects_study.EFFECTS] * 4)]
    found = effects_study.summarise(list(map(effects_study.examine, jobs)))
    assert abs(found["bias"]) < 2.5 * found["bias se"] < 0.1
    assert found["ever missed"] <= 1 / 12
    assert found["naive bias"] < -3 * found["naive se"]


@pytest.fixture
def ada(scop):
    """Coached for ten weeks under the article's policy, and training only when reminded."""

    def live(name="ada", days=70, **settings):
        with open_coach(scop.home / name, **settings) as coach:
            for day in (MONDAY + offset * DAY for offset in range(days)):
                if run_days(coach, day, 1) and ("trial" in settings or day.day % 3 == 0):
                    coach.log_workout(at(day, "22:00"), 30)
        scop.now = at(MONDAY + days * DAY, "12:00")
        return scop

    return live


def test_the_usual_answer_is_too_early_with_the_reasons_and_the_figures(ada):
    scop = ada(max_per_day=6, policy={"max_dose": 3, "floor_one_at": 0.575})
    output = " ".join(scop("report").split())
    for part in ("too early to tell", "trial = true", "rests on its model", "logged workouts"):
        assert part in output
    assert (
        "floor forbade silence" in output,
        "Doses of 4, 5, 6 0 never offered" in output,
    ) == (True, True)
    assert (scop.home / "ada/report.png").read_bytes().startswith(b"\x89PNG")
    found = scop.json("report")
    assert sum(found["days"].values()) == 70
    assert found["days_to_wait"]["at_this_pace"] > found["days_to_wait"]["with_trial"] > 365


def test_a_strong_effect_is_told_and_the_export_agrees(ada, tmp_path):
    ada("bob", 30, trial=True)
    scop = ada("ada", 90, trial=True, shield={"overload": False})
    found = scop.json("--person", "ada", "report")
    assert found["summary"].startswith("So far, reminders have helped")
    assert found["reminding"]["ci95"][1] == 1
    scop("export", tmp_path / "both", "--format", "trial")
    with (tmp_path / "both/trial.csv").open(encoding="utf-8-sig") as file:
        assert Counter(row["id"] for row in csv.DictReader(file)) == {"ada": 83, "bob": 30}
    scop("--person", "ada", "export", tmp_path / "one", "--format", "trial")
    columns = (
        "--id week --outcome outcome --treatment treatment --prob prob --availability available"
    )
    fit = scop.json("effects", tmp_path / "one/trial.csv", "--method", "wcls", *columns.split())
    assert fit["effects"][0]["estimate"] == pytest.approx(1)


@pytest.mark.parametrize("days", [0, 1, 9])
def test_a_new_coach_has_a_report_too(ada, tmp_path, days):
    output = ada(days=days)("report", "--plot", tmp_path / "report.svg")
    assert "no scored day had a chance" in output
    assert "No day to compare yet" in (tmp_path / "report.svg").read_text()
