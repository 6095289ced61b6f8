"""`scop lab train`, and its policy in the real coach."""

import itertools
import json
import subprocess
import sys
from collections import Counter
from datetime import date

import numpy as np
import pytest

from scop_core import Context, Dice, Span, Sync, Workout
from scop_core.testing import check_brick
from scop_core.testing.life import SETTINGS as KIT_SETTINGS
from scop_lab.model.scenarios import paper_calendar
from scop_lab.trained.brick import TrainedPolicy
from scop_lab.trained.rollout import Rollout
from scop_lab.trained.training import train
from scop_lab.weather import climate
from scop_lab.weather.hourly import RAIN, instant_of
from tests.helpers import (
    BASE,
    DAY,
    HOUR,
    MINUTE,
    MONDAY,
    TUESDAY,
    Watch,
    at,
    clock,
    make_coach,
    morning_of,
    write_settings,
)
from tests.lab.lives import history, live, trained_file
from tests.lab.samples import knmi_text

LIMITS = {"window": "07:00-12:00, 16:30-20:00", "max_per_week": 7, "max_per_day": 2}
LIMITS["rest_days"] = ["wednesday", "sunday"]
EAGER = {"shield": {"ramp": False}, "window": "06:00-21:00", "max_per_week": 3}


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    return trained_file(tmp_path_factory.mktemp("planner"))[1]


@pytest.fixture
def ada(scop, tmp_path):
    write_settings(scop.home / "ada", BASE | {"policy": "trained"})
    rows = "".join(f"{each.start.isoformat()},40,run\n" for each in history())
    (tmp_path / "log.csv").write_text(f"start,minutes,sport\n{rows}")
    scop("import", tmp_path / "log.csv")
    return scop


@pytest.mark.parametrize("agent", ["planner", "reinforce"])
def test_a_year_in_the_real_coach_keeps_the_budget_and_the_shield(tmp_path, agent):
    trained, policy = trained_file(tmp_path, BASE | LIMITS, agent)
    coach = make_coach(policy=policy, **LIMITS)
    coach.pause("2027-06-07", "2027-06-20", at(MONDAY, "00:00"))
    sent = [m for m in live(coach, trained.saved.habits, 364) if m.kind == "reminder"]
    assert coach.problems(at(MONDAY, "00:00"), ever=True) == []
    assert max(Counter(m.day.isocalendar()[:2] for m in sent).values()) == 7
    assert max(Counter(m.day for m in sent).values()) == 2
    assert all(b.sent_at - a.sent_at >= 30 * MINUTE for a, b in itertools.pairwise(sent))
    for message in sent:
        assert (
            "07:00" <= clock(message.sent_at) < "12:00"
            or "16:30" <= clock(message.sent_at) < "20:00"
        )
        assert message.day.weekday() not in (2, 6)
        assert not date(2027, 6, 7) <= message.day <= date(2027, 6, 20)
        assert all(
            each.start > message.sent_at for each in coach.workouts(message.day, message.day)
        )
    open_days = [each for each in coach.decisions() if each.available]
    assert all(0.05 <= each.propensity[0] < 1 for each in open_days)
    assert not any("shield" in m.reason or "limit" in m.reason for m in coach.messages())


@pytest.mark.parametrize("agent", ["planner", "reinforce"])
def test_it_passes_the_kit(tmp_path, agent):
    check_brick(
        "policy", TrainedPolicy, file=trained_file(tmp_path, KIT_SETTINGS, agent)[1]["file"]
    )


def test_a_rollout_equals_the_enumeration_of_every_plan():
    room = morning_of(make_coach(spacing_minutes=90), at(MONDAY, "08:00")).room
    minutes, chances = [240, 300, 360, 450, 480], np.random.default_rng(1).random((5, 3, 6))
    plans = Counter()
    for choices in itertools.product((0, 1), repeat=5):
        plan, last, weight = (), 0, 1
        for i, sends in enumerate(choices):
            is_free = len(plan) < 2 and (not plan or minutes[i] - plan[-1] >= 90)
            chance = chances[i, len(plan), last] if is_free else 0
            weight *= chance if sends else 1 - chance
            plan, last = ((*plan, minutes[i]), i + 1) if sends else (plan, last)
        plans[plan] += weight
    rollout = Rollout(room, minutes, chances)
    doses = [sum(p for plan, p in plans.items() if len(plan) == n) for n in range(3)]
    assert rollout.dose_chances == pytest.approx(doses)
    for seed in range(100):
        draw = rollout.draw(dose := 1 + seed % 2, Dice(seed, MONDAY, "test"))
        assert draw.probability == pytest.approx(plans[draw.values] / doses[dose])
    marginals = [sum(p for plan, p in plans.items() if minute in plan) for minute in minutes]
    assert rollout.hourly(dict(enumerate(doses)))[4:9] == pytest.approx(marginals)


def likeliest(coach, day):
    chances = coach.plan(at(day, "04:30")).hourly_chance
    return max(chances, key=chances.get), max(chances.values())


def test_the_planner_saves_its_budget_for_the_persons_hours(policy):
    coach = make_coach(policy=policy, **EAGER)
    plans = [likeliest(coach, MONDAY + offset * DAY) for offset in range(5)]
    assert [hour for hour, chance in plans[:2] if chance > 0.5] == ["07:00"]
    assert plans[4][0] in ("17:00", "18:00")


def test_it_goes_by_a_recent_run_a_busy_hour_and_todays_forecast(policy):
    def chance_at_seven(context=None, has_run=False):
        watch = Watch()
        watch.answer = Sync(
            synced_until=at(TUESDAY, "04:00"), context={TUESDAY: context or Context()}
        )
        coach = make_coach(policy=policy, **watch.options, **EAGER | {"max_per_week": 1})
        if has_run:
            coach.log_workout(at(TUESDAY, "02:00"), 30)
        hourly = coach.plan(at(TUESDAY, "04:30")).hourly_chance
        return hourly.get("06:00", 0) + hourly.get("07:00", 0)

    def forecast(code):
        series = {"temperature": 12, "wind": 3, "humidity": 70, "code": code}
        start = int(at(TUESDAY, "04:00").timestamp())
        return Context(
            extra={"weather": {"start": start, **{k: [v] * 24 for k, v in series.items()}}}
        )

    busy = Context(busy=(Span(at(TUESDAY, "06:00"), at(TUESDAY, "06:00") + 2 * HOUR),))
    assert chance_at_seven(forecast(0)) > 0.8
    assert (
        max(chance_at_seven(forecast(63)), chance_at_seven(has_run=True), chance_at_seven(busy))
        < 0.1
    )


@pytest.mark.parametrize("day", ["2027-03-27", "2027-10-30"])
def test_a_night_worker_through_a_clock_change(policy, day):
    night = {"day_start": "12:30", "window": "00:00-24:00", "week_start": "friday"}
    decision = make_coach(policy=policy, **night, shield={"ramp": False}).plan(at(day, "12:30"))
    assert decision.available
    assert ("02:00" in decision.hourly_chance) == (day == "2027-10-30")


def test_training_and_one_setting_are_all_that_it_takes_and_no_numba_is_loaded(ada):
    assert "`scop lab train` makes it" in ada("doctor", fails=True)
    output = ada("lab", "train")
    assert ("Tuesday 07:00" in output, "Friday 18:00" in output) == (True, True)
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); "
    script += "from scop_core.cli.main import main; main()"
    command = [sys.executable, "-c", script, "--home", ada.home, "today", "--json"]
    plan, modules = subprocess.check_output(command, text=True).splitlines()
    assert json.loads(plan)["p0"]
    assert ("scop_lab.agents.planner" in modules, "numba" in modules) == (True, False)


def edited(text):
    body = json.loads(text)
    body["habits"]["times"][0][0] += 1
    return json.dumps(body)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda text: text[:-100], "is damaged"),
        (edited, "is damaged"),
        (lambda text: "\x80\x04pickle", "is damaged"),
        (lambda text: "[]", "is not a policy"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer SCOP"),
        (lambda text: text + " " * 10**6, "bytes"),
    ],
)
def test_a_bad_file_means_no_reminder_and_one_notice_until_it_is_trained_again(ada, spoil, advice):
    ada("lab", "train")
    path = ada.home / "ada/policy.json"
    path.write_text(spoil(path.read_text()))
    assert 'The policy "trained" failed' in ada("tick")
    assert advice in ada("status")
    ada("lab", "train")
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1))
    ada.now += DAY
    assert ada.json("today")["available"]


def test_the_planner_follows_new_limits_and_a_network_says_that_it_cannot(ada):
    for agent, fails in (("planner", False), ("reinforce", True)):
        write_settings(ada.home / "ada", BASE | {"policy": "trained"})
        ada("lab", "train", "--agent", agent, "--weeks", 200)
        write_settings(ada.home / "ada", BASE | {"policy": "trained", "max_per_week": 5})
        assert ("trained for another max_per_week" in ada("doctor", fails=fails)) == fails


def test_too_few_workouts_and_weather_of_other_years_are_named(ada, tmp_path):
    (tmp_path / "uurgeg.txt").write_text(knmi_text(20))
    output = ada("lab", "train", "--weather", tmp_path / "uurgeg.txt", fails=True)
    assert "download the weather from 2026-06-09 to 2027-01-01" in output
    ada("import", "--undo")
    for day in range(1, 12):
        ada("log", "--at", f"2026-12-{day:02}")
    assert "has 0" in ada("lab", "train", fails=True)


def test_their_own_weather_outweighs_the_default():
    """They run only in the rain, which the default takes to put people off."""

    coach, weather = make_coach(), climate.generate()
    contexts, stamps = paper_calendar().contexts(weather)
    wet = stamps[contexts.sky == RAIN][::7]
    coach.import_workouts([Workout(instant_of(hour), 30) for hour in wet], at(MONDAY, "00:00"))
    for theirs, prefers_rain in ((weather, True), (None, False)):
        ratio = train(coach, "planner", theirs, 0, 1).saved.habits.ratio(contexts)
        assert (ratio[contexts.sky == RAIN].mean() > ratio.mean()) == prefers_rain
