import pytest

from scop_adapters.files.haul import Job
from scop_core import Cap, Context, Span, Sync, Workout
from tests.helpers import (
    DAY,
    MONDAY,
    TUESDAY,
    Channel,
    Offering,
    Watch,
    at,
    clock,
    make_coach,
    run,
    run_days,
)

SIX = ("09:00", "10:00", "11:00", "12:00", "13:00", "14:00")
OPEN = {"rest_days": [], "max_per_week": 100}


def doses(coach, first, days):
    run_days(coach, first, days)
    return [decision.drawn_dose for decision in coach.decisions(first, first + (days - 1) * DAY)]


def with_history(minutes_by_days_ago, **settings):
    coach = make_coach(*SIX, **OPEN | settings)
    for days_ago, minutes in minutes_by_days_ago.items():
        coach.log_workout(at(MONDAY - days_ago * DAY, "07:00"), minutes)
    return coach


def test_ramp():
    coach = make_coach(*SIX, shield={"ramp": True, "ignored": False}, **OPEN)
    assert doses(coach, MONDAY, 22) == [1] * 7 + [2] * 7 + [3] * 7 + [6]


def test_rest_days_and_the_weeks_budget():
    coach = make_coach(*SIX, max_per_day=4, max_per_week=10, week_start="saturday")
    assert doses(coach, MONDAY, 9) == [4, 4, 2, 0, 0, 4, 0, 4, 2]


def test_a_return_is_silent_then_gentle():
    coach = with_history({15: 30, 0: 30}, tone={"intercept": 9})
    assert doses(coach, MONDAY, 10) == [0, 0] + [1] * 7 + [6]
    assert {m.tone for m in coach.messages(MONDAY, MONDAY + 8 * DAY)} == {"encouraging"}


def test_thirteen_days_off_is_no_return_and_a_lapse_never_silences():
    email = Channel(takes_replies=False)
    assert doses(with_history({14: 30, 0: 30}, **email.options), MONDAY, 40) == [0] + [6] * 39


def test_unknown_days_do_not_count_towards_a_return():
    coach = with_history({60: 30})
    coach.tick(at(MONDAY, "08:00"))
    coach.log_workout(at(MONDAY, "18:00"), 30)
    assert doses(coach, TUESDAY, 1) == [6]


def test_after_an_injury_the_coach_asks_once_and_waits():
    coach = make_coach(*SIX, **OPEN)
    coach.reply(None, "injured", at(MONDAY, "07:00"))
    (question,) = run_days(coach, MONDAY, 30)
    assert (question.kind, question.day) == ("notice", MONDAY + 7 * DAY)
    assert {day.outcome for day in coach.days(MONDAY, MONDAY + 29 * DAY)} == {None}
    coach.resume(at(MONDAY + 30 * DAY, "07:00"))
    assert doses(coach, MONDAY + 30 * DAY, 9) == [1] * 8 + [6]


def test_the_question_after_an_injury_is_asked_only_while_it_applies():
    coach = make_coach(plan_at="05:00", injury_days=1, max_per_day=0)
    coach.reply(None, "injured", at(MONDAY, "07:00"))
    coach.tick(at(TUESDAY, "05:00"))
    coach.pause(TUESDAY, TUESDAY, at(TUESDAY, "06:00"), "holiday")
    sent = run(coach, at(TUESDAY, "06:00"), at(TUESDAY + 3 * DAY, "06:00"))
    assert [notice.day for notice in sent] == [TUESDAY + DAY]


def test_a_tracker_can_flag_an_injury():
    watch = Watch()
    watch.answer = Sync([], at(MONDAY, "07:00"), {MONDAY: Context(pause="injury")})
    assert [m.kind for m in run_days(make_coach(*SIX, **watch.options), MONDAY, 2)] == ["notice"]


def test_a_pause_ends_by_itself_or_on_resume_and_both_can_be_undone():
    coach, now = make_coach(), at(MONDAY, "07:00")
    coach.pause(MONDAY - DAY, TUESDAY, now)
    coach.pause(MONDAY + 3 * DAY, MONDAY + 3 * DAY, now, "holiday")
    seen = []
    for change in (coach.resume, coach.undo_resume, coach.undo_pause):
        change(now)
        seen.append(
            "".join((d.pause or "-")[0] for d in coach.days(MONDAY - DAY, MONDAY + 3 * DAY))
        )
    assert seen == ["b---h", "bbb-h", "bbb--"]


def test_too_much_lowers_the_pressure_for_a_week():
    coach = make_coach(*SIX, **OPEN)
    coach.reply(None, "too_much", at(MONDAY, "07:00"))
    assert doses(coach, MONDAY, 9) == [0] + [1] * 7 + [6]


USUAL = dict.fromkeys(range(9, 36, 3), 40)


@pytest.mark.parametrize(
    ("history", "is_silent"),
    [
        (USUAL | {5: 100, 3: 100, 1: 100}, True),
        (USUAL | {7: 100, 5: 100, 3: 100}, False),  # rested since
        (USUAL | {5: 50, 3: 50, 1: 60}, False),
        ({4: 60, 1: 300}, False),  # a beginner's second workout
        ({2: 500, 1: 700}, True),  # fatigue
    ],
)
def test_overload(history, is_silent):
    assert (doses(with_history(history), MONDAY, 1) == [0]) == is_silent


@pytest.mark.parametrize(("verdict", "minutes", "dose"), [(True, 30, 0), (False, 1200, 6)])
def test_the_trackers_verdict_on_overload_comes_first(verdict, minutes, dose):
    watch = Watch()
    ride = Workout(at(MONDAY - DAY, "07:00"), minutes)
    watch.answer = Sync([ride], at(MONDAY, "07:00"), {MONDAY: Context(overloaded=verdict)})
    assert doses(make_coach(*SIX, **watch.options), MONDAY, 1) == [dose]


@pytest.mark.slow
def test_overload_silences_under_3_percent_of_real_days(histories):
    silenced = days = 0
    for path in histories:
        coach = make_coach(filter={"particles": 50})
        now = at(MONDAY, "08:00")
        job = Job(coach.host.readers(), coach.settings.timezone, now)
        workouts = job.read(path, is_named=True).workouts
        coach.import_workouts(workouts, now)
        first = coach.day_of(workouts[0].start)
        coach.plan(at(first, "08:00"))
        for offset in range((coach.day_of(workouts[-1].start) - first).days + 1):
            today = coach.today(at(first + offset * DAY, "08:00"))
            silenced += coach.setup.bricks.shield["overload"].limit(today) is not None
            days += 1
    print(f"overload silences {silenced / days:.2%} of {days} days")
    assert 0.002 < silenced / days < 0.03


def test_a_rule_can_block_minutes_in_the_morning_and_at_the_last_moment():
    busy = [Span(at(MONDAY, "08:30"), at(MONDAY, "09:00:30"))]

    class Busy:
        def limit(self, today):
            return Cap(reason="you are in a meeting", blocked=tuple(busy))

    coach = make_coach(*SIX[:3], shield={"meeting": True}, plugins=[Offering(shield_meeting=Busy)])
    assert coach.plan(at(MONDAY, "08:00")).times == ("10:00", "11:00")
    busy.append(Span(at(MONDAY, "10:00"), at(MONDAY, "10:30")))
    assert [clock(message.sent_at) for message in run_days(coach, MONDAY, 1)] == ["11:00"]
