"""The adaptive preset, on people whose habits each test states."""

import random
from collections import Counter
from zoneinfo import ZoneInfo

import attrs
import numpy as np
import pytest

from scop_core import WEEKDAYS, Coach, Context, Day, Host, Rehearsal, ScopError, Span, Workout
from scop_core.morning import decide
from scop_plugins.adaptive.hypotheses import STRENGTHS
from tests.helpers import BASE, DAY, HOUR, MONDAY, TUESDAY, at, make_coach, open_coach, run_days

PARIS, HOST = ZoneInfo("Europe/Paris"), Host()
ADAPTIVE = BASE | {"preset": "adaptive", "window": "06:00-22:00", "filter": {"particles": 200}}
OPEN = ADAPTIVE | {"shield": dict.fromkeys(("ramp", "ignored", "return", "overload"), False)}
THRIFTY = {"utility": {"price": 0.1}}


def workout(day, clock, minutes=40):
    return Workout(at(day, clock).astimezone(PARIS), minutes, "run", source="log")


def log_of(habits, weeks=26, share=0.6):
    """`habits` maps a weekday's number to a time."""
    luck, days = random.Random(1), (MONDAY - n * DAY for n in range(7 * weeks, 0, -1))
    return [
        workout(d, habits[d.weekday()])
        for d in days
        if d.weekday() in habits and luck.random() < share
    ]


def after(log, **changes):
    """A coach on MONDAY, who has imported that log."""
    coach = Rehearsal.of(OPEN | changes, HOST, log[0].start.date() if log else MONDAY)
    by_day = {each.start.date(): (each,) for each in log}
    while coach.date < MONDAY:
        coach.amend(coach.date, known=True, workouts=by_day.get(coach.date, ()))
        coach.next_day()
    return coach


def decision_on(coach, day, **fields):
    while coach.date < day:
        coach.next_day()
    coach.amend(day, **fields)
    return decide(coach.setup.bricks, coach.today())[1]


def live(coach, days, start_of):
    """`start_of(day, reminders)` gives the time of that day's workout, or None."""
    decisions = []
    for _ in range(days):
        sent = [coach.send(each) for each in coach.plan()]
        if clock := start_of(coach.date, [each for each in sent if each.status == "sent"]):
            coach.amend(coach.date, workouts=(workout(coach.date, clock),))
        decisions.append(coach.day(coach.date).decision)
        coach.next_day()
    return decisions


def evening_person(base, lift, seed=0, works=lambda reminder: True):
    luck = random.Random(seed)

    def start_of(day, reminders):
        is_moved = any(
            15 <= each.due.astimezone(PARIS).hour <= 18 and works(each) for each in reminders
        )
        return "18:30" if luck.random() < base + lift * is_moved else None

    return start_of


def likeliest_hour(decision):
    return max(decision.hourly_chance, key=decision.hourly_chance.get)


def mean_dose(*decisions):
    return np.mean([sum(n * p for n, p in d.propensity.items()) for d in decisions if d.available])


def said(coach):
    today = coach.today()
    return " ".join(
        s
        for b in coach.setup.bricks.learners.values()
        if hasattr(b, "describe")
        for s in b.describe(today)
    )


EVENINGS = dict.fromkeys(range(7), "18:30")


def test_it_is_the_default():
    assert Coach.in_memory({"timezone": "UTC"}).setup.record["timing"]["use"] == "routine"


def test_each_weekday_is_reminded_shortly_before_its_own_hour_and_the_others_are_left_alone():
    coach = after(log_of({1: "18:00", 3: "07:30", 5: "10:15"}))
    assert (
        "on Tuesdays around 18:00, on Thursdays around 07:30, and on Saturdays around 10:"
        in said(coach)
    )
    week = [decision_on(coach, MONDAY + n * DAY) for n in range(6)]
    assert [likeliest_hour(week[n]) for n in (1, 3, 5)] == ["17:00", "07:00", "10:00"]
    assert min(mean_dose(week[n]) for n in (1, 3, 5)) > 0.85
    assert mean_dose(week[0]) < 0.2


def test_it_follows_an_hour_that_moves():
    coach, luck = after(log_of(EVENINGS, share=0.4)), random.Random(0)
    decisions = live(coach, 49, lambda day, _: "07:30" if luck.random() < 0.4 else None)
    assert (likeliest_hour(decisions[0]), likeliest_hour(decisions[-2])) == ("18:00", "07:00")


def test_a_night_workers_hours_cross_midnight():
    log = [workout(MONDAY - n * DAY, "00:30") for n in range(90, 0, -2)]
    coach = make_coach(**ADAPTIVE | {"day_start": "12:00", "window": "16:00-02:00"})
    coach.import_workouts(log, at(MONDAY, "12:00"))
    assert likeliest_hour(coach.plan(at(MONDAY, "16:00"))) == "00:00"
    assert "around 00:30" in " ".join(coach.learnt(at(MONDAY, "16:00")))


@pytest.mark.parametrize("changes", [{"day_start": "06:00"}, {"timezone": "America/New_York"}])
def test_the_learnt_hour_stays_on_the_clock_when_the_settings_move(changes, tmp_path):
    with open_coach(tmp_path, **ADAPTIVE) as coach:
        coach.import_workouts(log_of(EVENINGS), at(MONDAY, "06:00"))
        coach.tick(at(MONDAY, "06:00"))
    with open_coach(tmp_path, **ADAPTIVE | changes) as coach:
        assert likeliest_hour(coach.plan(at(TUESDAY, "14:00"))) == "18:00"


def test_a_slot_draws_the_reminder_until_it_is_seen_not_to_be_kept():
    coach = after(log_of(EVENINGS, share=0.2), slots=[f"{day} 12:30" for day in WEEKDAYS])
    decisions = live(coach, 42, evening_person(0.2, 0))
    assert decisions[0].times[0] in ("11:00", "12:00")
    assert likeliest_hour(decisions[-2]) in ("17:00", "18:00")


def test_a_busy_evening_is_not_worth_a_reminder():
    busy = Context(busy=(Span(at(MONDAY, "17:10"), at(MONDAY, "21:00")),))
    free, taken = (
        decision_on(after(log_of(EVENINGS, share=0.3), **THRIFTY), MONDAY, context=c)
        for c in (Context(), busy)
    )
    assert mean_dose(taken) < 0.15 < 0.85 < mean_dose(free)


def test_it_learns_that_rain_stops_someone():
    rain = Context(extra={"weather": {"precipitation": [1.0] * 23 + [None]}})
    luck = random.Random(0)
    coach = Rehearsal.of(OPEN | THRIFTY, HOST, MONDAY - 200 * DAY)
    while coach.date < MONDAY:
        is_wet = luck.random() < 0.4
        trains = (workout(coach.date, "18:30"),) * (not is_wet and luck.random() < 0.4)
        coach.amend(coach.date, known=True, workouts=trains, context=rain if is_wet else Context())
        coach.next_day()
    assert "less often in the rain" in said(coach)
    assert (
        mean_dose(decision_on(coach, MONDAY))
        > 0.85
        > 0.15
        > mean_dose(decision_on(coach, MONDAY, context=rain))
    )


def test_it_goes_quiet_for_someone_who_does_not_respond_and_not_for_someone_who_does():
    doses = {}
    for lift in (0, 0.3):
        coach = after(log_of(EVENINGS, share=0.3))
        doses[lift] = mean_dose(*live(coach, 364, evening_person(0.3, lift))[182:])
        assert ("Reminders seem to move you" if lift else "do not seem to move you") in said(coach)
        effect = coach.forecast().chance(1) - coach.forecast().chance(0)
        assert lift / 3 - 0.1 < effect < lift + 0.1 and (effect > 0.1) == bool(
            lift
        )  # it is cautious
    assert doses[0] < 0.45 and doses[0.3] > 0.85


def test_each_hypothesis_gives_the_outcomes_of_a_day_chances_that_sum_to_one():
    """With no prior in play, a weight's step is its chance of the day over the mixture's."""
    coach = after(log_of(EVENINGS), timing={"evidence_memory": 1, "switching": 0})
    live(coach, 10, evening_person(0.3, 0.2))
    brick = coach.setup.bricks.timing
    plan = attrs.evolve(decision_on(coach, coach.date), times=("17:00",))
    state, day = coach.today().learnt(brick), Day(coach.date, known=True, decision=plan)
    days = [
        attrs.evolve(day, workouts=(workout(day.date, f"{hour:02}:30"),)) for hour in range(24)
    ] + [day]
    steps = np.array([brick.update(state, each).weights / state.weights for each in days])
    deaf = np.flatnonzero(STRENGTHS == 0)[0]
    # The oracle: hour by hour, for the hypothesis that reminders do nothing
    rates = brick.rates(state, day, state.trained_yesterday)[deaf]
    waiting = 1.0
    chances = np.zeros(25)
    for place, rate in enumerate(rates):
        chances[(place + 4) % 24], waiting = waiting * (1 - np.exp(-rate)), waiting * np.exp(-rate)
    chances[24] = waiting
    assert chances @ (steps / steps[:, [deaf]])[:, state.weights > 1e-20] == pytest.approx(
        1, abs=1e-4
    )


@pytest.mark.parametrize("lift", [0, 0.5])
def test_silence_and_reminding_each_keep_a_tenth_and_a_drifter_is_not_left(lift):
    coach = after(log_of(EVENINGS, share=0.1), utility={"price": 0.02 if lift else 1})
    decisions = live(coach, 200, evening_person(0, lift))
    assert all(0.1 <= each.propensity[0] <= 0.9 for each in decisions if each.available)
    silences = "".join("!" if each.drawn_dose else "." for each in decisions).split("!")
    assert lift or 7 < max(map(len, silences)) <= 14


def test_a_tight_budget_is_kept_for_the_best_days():
    log = sorted(
        log_of({0: "18:30", 1: "18:30"}, share=0.3) + log_of({4: "18:30", 5: "18:30"}),
        key=lambda w: w.start,
    )
    monday = [mean_dose(decision_on(after(log, max_per_week=n), MONDAY)) for n in (2, 14)]
    assert monday[0] < 0.15 < 0.85 < monday[1]
    assert mean_dose(decision_on(after(log, max_per_week=2), MONDAY + 4 * DAY)) > 0.85


@pytest.mark.parametrize(
    "changes", [{}, {"risk": "drift"}, {"timing": "hard_core"}, {"max_per_week": 3}]
)
def test_fatigue_never_raises_the_dose(changes):
    coach, fell = after(log_of(EVENINGS, share=0.3), **changes), False
    for _ in range(6):
        today, doses = coach.today(), []
        for fatigue in np.linspace(0, 1, 21):
            states = today.belief.states.copy()
            log_odds, states[4] = today.belief.log_odds + states[4] - fatigue, fatigue
            tired = attrs.evolve(
                today, belief=attrs.evolve(today.belief, states=states, log_odds=log_odds)
            )
            doses.append(mean_dose(decide(coach.setup.bricks, tired)[1]))
        assert (np.diff(doses) < 1e-9).all()
        fell |= doses[-1] < doses[0] - 0.5
        live(coach, 1, evening_person(0.3, 0))
    assert fell


def test_too_much_lowers_the_pressure_beyond_the_gentle_days():
    utilities = []
    for answer in ("skip", "too_much"):
        coach = make_coach(**ADAPTIVE | {"shield": {"replies": {"gentle_days": 0}}})
        coach.tick(at(MONDAY, "06:00"))
        coach.reply(None, answer, at(MONDAY, "06:01"))
        utilities.append(coach.plan(at(TUESDAY, "06:00")).utilities[1])
    assert utilities[1] < utilities[0] - 0.005


def test_it_finds_the_one_tone_that_works():
    coach = after(log_of(EVENINGS, share=0.15))
    decisions = live(
        coach, 500, evening_person(0.15, 0.6, works=lambda each: each.tone == "encouraging")
    )
    first, last = (
        Counter(t for each in part for t in each.tone)
        for part in (decisions[:30], decisions[-100:])
    )
    assert first["encouraging"] < 0.5 * first.total() and not first["hard"]
    assert last["encouraging"] > 0.8 * last.total()
    assert "encouraging tone seems to suit you" in said(coach)


def test_its_timing_places_any_dose_in_a_narrow_window():
    changes = {"policy": {"use": "softmax", "temperature": 10}, "window": "07:00-08:40"}
    decisions = live(after(log_of(EVENINGS), **changes, max_per_week=100), 40, lambda *_: None)
    assert {each.drawn_dose for each in decisions} == {0, 1, 2, 3, 4}


def test_switching_presets_either_way_keeps_the_history_and_the_log_still_verifies(scop):
    folder, first = scop.home / "ada", MONDAY
    for preset in ("classic", "adaptive", "classic", "adaptive"):
        with open_coach(folder, preset=preset) as coach:
            coach.import_workouts(log_of(EVENINGS), at(MONDAY, "06:00"))
            run_days(coach, first, 9)
            first += 9 * DAY
    scop.now = at(first, "09:00") + HOUR
    assert Counter(each["settings"]["preset"] for each in scop.json("decisions")) == {
        "classic": 18,
        "adaptive": 18,
    }
    assert "36 decisions" in scop("decisions", "--verify")
    hours = scop.json("status")["learnt"][0]
    assert "around 18:30" in hours and hours in scop("today") and hours in scop("status")


def test_a_newcomer_is_told_that_it_knows_little_and_a_bad_description_stops_nothing(monkeypatch):
    coach, now = make_coach(**ADAPTIVE), at(MONDAY, "09:00")
    assert "does not know your hours yet" in coach.learnt(now)[0]
    monkeypatch.setattr(type(coach.setup.bricks.tone), "describe", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in coach.learnt(now)[-1]


def test_an_option_of_the_other_preset_is_named():
    with pytest.raises(ScopError, match='"floor_one_at" is an option of "softmax", but "bounded"'):
        Coach.in_memory({"timezone": "UTC", "policy": {"floor_one_at": 1}})


@pytest.mark.parametrize("habits", [EVENINGS, {1: "18:00", 3: "18:00", 5: "10:30"}])
def test_someone_who_never_misses_is_left_alone_and_is_not_said_to_be_moved(habits):
    coach = after(log_of(habits, share=1))
    decisions = live(coach, 140, lambda day, _: habits.get(day.weekday()))
    assert mean_dose(*decisions) < 0.3
    assert "Reminders seem to move you" not in said(coach)


@pytest.mark.parametrize(
    ("habits", "idle_weeks", "sentence"),
    [
        (
            {0: "07:30", 1: "19:00", 2: "07:30", 3: "19:00"},
            0,
            "You mostly train on Mondays and Wednesdays around 07:30, and on Tuesdays "
            "and Thursdays around 19:00.",
        ),
        (
            {1: "18:00", 3: "18:00"},
            10,
            "Until December 2026, you mostly trained on Tuesdays and Thursdays around 18:00.",
        ),
        ({n: f"{6 + 3 * n:02}:30" for n in range(6)}, 0, "You train at many hours"),
        (
            dict.fromkeys(range(5), "06:00"),
            0,
            "No reminder can come before 06:00",
        ),
    ],
)
def test_what_it_says_of_the_hours_is_true(habits, idle_weeks, sentence):
    coach = after(log_of(habits, share=1))
    live(coach, 7 * idle_weeks, lambda *_: None)
    assert sentence in said(coach)


def test_someone_who_only_taps_done_gets_one_reminder_a_day_at_most():
    coach = make_coach(**OPEN)
    for offset in range(60):
        day = MONDAY + offset * DAY
        if run_days(coach, day, 1) and offset % 2:
            coach.reply(None, "done", at(day + DAY, "03:59"))
    assert {each.drawn_dose for each in coach.decisions()} == {0, 1}
