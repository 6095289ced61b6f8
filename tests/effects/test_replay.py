"""`scop decisions --verify` and `scop what-if`."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from scop_core import Coach, Draw, ScopError
from scop_core.hindsight.verifying import check
from scop_plugins.effects.what_if import what_if
from tests import effects_study
from tests.core.test_guarantees import Life
from tests.helpers import (
    DAY,
    MONDAY,
    Offering,
    at,
    make_coach,
    open_coach,
    run_days,
)
from tests.lab.lives import history, trained_file


def results(coach):
    return Counter(check(each).result for each in coach.replay())


@pytest.fixture
def ada(scop):
    with open_coach(scop.home / "ada", trial=True) as coach:
        for day in (MONDAY + offset * DAY for offset in range(90)):
            run_days(coach, day, 1)
            if day.day % 3 == 0:
                coach.log_workout(at(day, "22:00"), 30)
    scop.now = at(MONDAY + 90 * DAY, "12:00")
    return scop


@pytest.mark.parametrize("seed", range(8))
def test_every_decision_of_a_random_life_is_confirmed(seed, tmp_path):
    """With travel, restarts, late workouts, pauses and replies."""
    life = Life(seed, tmp_path, ("classic", "adaptive")[seed % 2])
    end = life.now + 21 * DAY
    while life.now < end:
        life.step()
    assert results(life.coach) == {"confirmed": len(life.coach.decisions())}


def test_so_is_one_with_a_tracker_corrections_and_other_bricks(tmp_path):
    subject = effects_study.Subject(1, "steady").live(40)
    coach, first = subject.coach, subject.coach.workouts()[0]
    coach.correct_workout(first.id, subject.now, minutes=300)
    coach.import_workouts(history(), subject.now)
    subject.live(10)
    coach.undo_import(subject.now)
    coach.delete_workout(coach.workouts()[-1].id, subject.now)
    assert results(subject.live(10).coach) == {"confirmed": 60}
    for offset, changes in enumerate([{}, {"filter": {"particles": 50}}, {"seed": 2}, {}]):
        with open_coach(tmp_path, *["09:00"] * (offset == 2), **changes) as coach:
            run_days(coach, MONDAY + 5 * offset * DAY, 5)
    with open_coach(tmp_path) as coach:
        assert results(coach) == {"confirmed": 20}
    with Coach.open(tmp_path) as coach:  # without the alarm's plugin
        assert results(coach) == {"confirmed": 15, "dose only": 5}


def test_a_policy_that_was_trained_again_is_no_forgery(tmp_path):
    coach = make_coach(policy=trained_file(tmp_path)[1])
    run_days(coach, MONDAY, 3)
    assert results(coach) == {"confirmed": 3}
    trained_file(tmp_path, agent="reinforce", weeks=200)
    assert results(coach) == {"dose only": 3}


@pytest.mark.parametrize(
    ("field", "forge"),
    [
        ("drawn_dose", lambda dose: dose + 1),
        ("dose_probability", lambda chance: chance * 0.99),
        ("times_probability", lambda chance: chance * 0.99),
        ("tone_probability", lambda chance: chance * 0.99),
        ("times", lambda times: ["06:00", *times[1:]]),
        ("tone", lambda tones: ["hard", *tones[1:]]),
        ("rolls", lambda rolls: rolls | {"times": [0.5]}),
        ("p0", lambda risk: risk + 0.01),
        ("propensity", lambda p: p | {"2": p["2"] + 0.001, "3": p["3"] - 0.001}),
    ],
)
def test_a_changed_record_is_found(scop, field, forge):
    with open_coach(scop.home / "ada", shield={"ramp": False}) as coach:
        run_days(coach, MONDAY, 3)
    assert "3 confirmed in full" in scop("decisions", "--verify")
    with closing(sqlite3.connect(scop.home / "ada/coach.db")) as db, db:
        body = json.loads(db.execute("select body from decisions where id = 3").fetchone()[0])
        db.execute(
            "update decisions set body = ? where id = 3",
            [json.dumps(body | {field: forge(body[field])})],
        )
    checks = scop.json("decisions", "--verify", "--since", "2027-01-05", fails=True)
    assert [(each["result"], field in each["detail"]) for each in checks] == [
        ("confirmed", False),
        ("differs", True),
    ]


@pytest.mark.parametrize("name", effects_study.CHANGES)
@pytest.mark.slow
def test_what_if_agrees_with_the_simulators_truth(name):
    truth, estimate, low, high = effects_study.counterfactual((1, name, 400))
    assert low <= truth <= high < low + 0.4
    assert estimate == pytest.approx(truth, abs=0.12)


def test_the_weights_of_other_times_and_tones_average_one(ada):
    changes = {"timing": {"hour_weights": [1.0] * 24}, "tone": {"intercept": -1.5}}
    with Coach.open(ada.home / "ada") as coach:
        replays = [each for each in coach.replay(changes) if each.logged.drawn_dose]
    weights = []
    for logged, again in ((each.logged, each.again) for each in replays):
        own = again.decision
        assert again.chance_of(own) == pytest.approx(
            own.dose_probability * own.times_probability * own.tone_probability
        )
        chance = logged.dose_probability * logged.times_probability * logged.tone_probability
        weights.append(again.chance_of(logged) / chance)
    assert (sum(weights) / len(weights), max(weights) > 1.5) == (pytest.approx(1, abs=0.2), True)


def test_no_change_changes_nothing_and_a_file_says_the_same_as_words(ada, tmp_path):
    same = ada.json("what-if", "max_per_week=14")
    assert (same["effect"]["estimate"], same["effective_days"]) == pytest.approx(
        (0, same["effect"]["days"])
    )
    assert "the same plans" in ada("what-if", "language=fr")
    assert not ada.json("what-if", "plan_at=09:00")["is_the_same"]
    (tmp_path / "new.toml").write_text(
        'timezone = "Europe/Paris"\ntone_ceiling = "neutral"\n[policy]\ntemperature = 0.1\n'
    )
    words = ("what-if", "tone_ceiling=neutral", "policy.temperature=0.1")
    assert ada.json(*words) == ada.json("what-if", tmp_path / "new.toml")
    assert "cannot tell which is better" in ada(*words)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["rest_days=[]"], "gave no chance at all"),
        (["window=18:00-18:05"], "and it takes 30"),
        (["window=04:00-07:00"], "gave no chance at all"),
        (["max_per_day"], "as in max_per_day=1"),
        (["timezone=UTC"], "cannot tell"),
        (["max_per_dy=1"], "max_per_day"),
        (["policy=nothing"], "no policy"),
        (["max_per_day=1", "max_per_day=2"], "once"),
    ],
)
def test_what_the_log_does_not_support_is_refused(ada, words, advice):
    assert advice in ada("what-if", *words, fails=True)


def test_a_brick_that_cannot_give_a_plans_chance_is_refused():
    class AlwaysWarm:
        def draw(self, morning, minutes, dice):
            return Draw(("celebration",) * len(minutes), 1)

    coach = make_coach(plugins=[Offering(tone_same=AlwaysWarm)])
    run_days(coach, MONDAY, 12)
    with pytest.raises(ScopError, match="no probability"):
        what_if(coach.replay({"tone": "same"}), coach.scored(at(MONDAY + 12 * DAY, "12:00")))


def test_what_if_leaves_out_the_days_whose_bricks_have_no_such_option(tmp_path):
    for preset, first, days in (("classic", MONDAY, 10), ("adaptive", MONDAY + 10 * DAY, 70)):
        with open_coach(tmp_path, preset=preset, shield={"ignored": False}) as coach:
            run_days(coach, first, days)
            scored = coach.scored(at(first + days * DAY, "04:00"))
            replays = list(coach.replay({"policy": {"least_chance": 0.2}}))
        if preset == "classic":
            with pytest.raises(ScopError, match="is an option of"):
                what_if(replays, scored)
    assert what_if(replays, scored).left_out == 10
