"""Faults that similar products shipped, each as the right outcome."""

import subprocess
import sys
from datetime import date

import pytest

from scop_core import Sync, Undelivered, Workout, hookimpl
from tests.helpers import (
    DAY,
    HOUR,
    MINUTE,
    MONDAY,
    ROOT,
    TUESDAY,
    Channel,
    Watch,
    at,
    clock,
    fates,
    make_coach,
    morning_of,
    open_coach,
    run,
    run_days,
    settings_with,
    write_settings,
)


def test_local_times_hold_when_the_clocks_go_back():
    coach = make_coach("09:00", "20:30", rest_days=[])
    sent = run_days(coach, date(2027, 10, 29), 5)
    assert [clock(message.sent_at) for message in sent] == ["09:00", "20:30"] * 5


def test_a_day_that_starts_at_a_skipped_time_has_one_plan_at_the_first_valid_instant():
    coach = make_coach(day_start="02:30", window="02:30-21:00", rest_days=[])
    run(coach, at("2027-03-27", "12:00"), at("2027-03-29", "01:00"))
    assert [str(each.day) for each in coach.decisions()] == ["2027-03-27", "2027-03-28"]
    assert coach.decision("2027-03-28").made_at == at("2027-03-28", "03:00")


def test_a_time_that_happens_twice_gives_one_send_and_one_update():
    days = []

    class Listener:
        @hookimpl
        def belief_updated(self, event):
            days.append(event.day)

    night = {"day_start": "12:00", "window": "20:00-05:00", "rest_days": []}
    coach = make_coach("02:30", plugins=[Listener()], **night)
    start = at("2027-10-30", "19:00")
    sent = [m for minute in range(12 * 60) for m in coach.tick(start + minute * MINUTE)]
    assert [clock(message.sent_at) for message in sent] == ["02:30"]
    assert days == [date(2027, 10, 30)]


def test_spacing_counts_elapsed_time_through_the_repeated_hour():
    night = {"day_start": "12:00", "window": "01:45-03:15", "rest_days": []}
    room = morning_of(make_coach(shield={"ramp": False}, **night), at("2027-10-30", "19:00")).room
    assert (len(room.minutes), room.max_dose) == (150, 5)


def test_flying_west_makes_no_second_plan_and_the_cap_holds(tmp_path):
    times, limits = ("09:00", "12:00", "19:00"), {"max_per_day": 2}
    with open_coach(tmp_path, *times, **limits) as paris:
        sent = run(paris, at(TUESDAY, "08:00"), at(TUESDAY, "18:00"))
        plan = paris.decision(TUESDAY)
    with open_coach(tmp_path, *times, timezone="America/Los_Angeles", **limits) as coach:
        coach.reply(sent[-1].id, "later", at(TUESDAY, "18:00"))
        assert run(coach, at(TUESDAY, "18:00"), at(TUESDAY, "23:00", "America/Los_Angeles")) == []
        assert coach.decisions() == [plan]
        assert fates(coach, TUESDAY) == ["sent", "sent", "cancelled"]


def test_a_date_skipped_flying_east_is_no_miss(tmp_path):
    with open_coach(tmp_path, timezone="Pacific/Pago_Pago") as coach:
        coach.tick(at(MONDAY, "08:00", "Pacific/Pago_Pago"))
    with open_coach(tmp_path, timezone="Pacific/Kiritimati") as coach:
        coach.tick(at(MONDAY + 2 * DAY, "08:00", "Pacific/Kiritimati"))
        assert [day.outcome for day in coach.days(MONDAY, TUESDAY)] == [False, None]


def test_a_reminder_that_a_new_zone_puts_at_night_is_cancelled_with_its_reason(tmp_path):
    with open_coach(tmp_path, "19:00") as paris:
        paris.log_workout(at(MONDAY, "22:00"), 40)
        paris.tick(at(TUESDAY, "08:00"))
    with open_coach(tmp_path, "19:00", timezone="Asia/Tokyo") as coach:
        assert coach.tick(at(TUESDAY, "19:00")) == []
        (message,) = coach.messages(TUESDAY, TUESDAY)
        assert (message.status, message.reason) == ("cancelled", "it fell outside your window")
        (workout,) = coach.workouts()
        assert (workout.day, workout.start.isoformat()) == (MONDAY, "2027-01-04T22:00:00+01:00")


def test_restarts_send_one_message_and_keep_the_plan(tmp_path):
    sent, plans = [], []
    for now in ("08:00", "12:10", "12:10", "12:11", "12:12", "12:20", "12:39"):
        with open_coach(tmp_path, "12:10") as coach:
            sent += coach.tick(at(MONDAY, now))
            plans.append(coach.decisions())
    assert len(sent) == 1
    assert all(plan == plans[0] for plan in plans)


TICKER = """
import sys
from pathlib import Path
from tests.helpers import *
coach = Coach.open(sys.argv[1], plugins=[Offering(policy_alarm=Alarm)])
print("ready", flush=True)
sys.stdin.readline()
for day in range(40):
    for time in ("08:00", "12:10"):
        for message in coach.tick(at(MONDAY + day * DAY, time)):
            print(message.id)
"""


def test_two_processes_never_send_the_same_message(tmp_path):
    write_settings(tmp_path, settings_with("12:10", rest_days=[], shield={"ignored": False}))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    tickers = [subprocess.Popen([sys.executable, "-c", TICKER, tmp_path], **pipes) for _ in "ab"]
    for ticker in tickers:
        assert ticker.stdout.readline() == "ready\n"
    for ticker in tickers:
        print(file=ticker.stdin, flush=True)
    ids = [line for ticker in tickers for line in ticker.communicate()[0].split()]
    assert [ticker.returncode for ticker in tickers] == [0, 0]
    assert len(ids) == len(set(ids)) == 40


def test_a_crash_during_a_send_is_unknown_and_not_repeated(tmp_path):
    phone = Channel()
    phone.failure = KeyboardInterrupt()
    with open_coach(tmp_path, "12:10", **phone.options) as coach, pytest.raises(KeyboardInterrupt):
        run_days(coach, MONDAY, 1)
    phone.failure = None
    with open_coach(tmp_path, "12:10", **phone.options) as coach:
        run(coach, at(MONDAY, "12:11"), at(MONDAY, "23:00"))
        assert (fates(coach, MONDAY), phone.tries) == (["unknown"], 1)


def test_after_an_outage_only_the_last_reminder_goes_out():
    coach = make_coach("09:00", "12:00", "17:50")
    coach.tick(at(MONDAY, "08:00"))
    assert len(coach.tick(at(MONDAY, "18:00"))) == 1
    assert fates(coach, MONDAY) == ["expired", "expired", "sent"]
    assert len(coach.today(at(TUESDAY, "08:00")).yesterday.ignored) == 1


def test_of_two_reminders_that_are_both_still_timely_only_the_later_goes_out():
    coach = make_coach("09:00", "09:30", late_minutes=60)
    coach.tick(at(MONDAY, "08:00"))
    run(coach, at(MONDAY, "09:35"), at(MONDAY, "21:00"))
    assert fates(coach, MONDAY) == ["expired", "sent"]


@pytest.mark.parametrize("back", [at(MONDAY, "23:00"), at(MONDAY + 7 * DAY, "08:30")])
def test_coming_back_at_night_or_after_a_week_sends_nothing(back):
    coach = make_coach("09:00", "12:00", "17:50")
    coach.tick(at(MONDAY, "08:00"))
    assert coach.tick(back) == []
    assert fates(coach, MONDAY) == ["expired"] * 3
    assert all(day.outcome is None for day in coach.days(TUESDAY, MONDAY + 6 * DAY))


def test_waking_two_seconds_late_loses_nothing_and_keeps_the_spacing():
    coach = make_coach("08:00", "08:30")
    sent = run(coach, at(MONDAY, "08:00:02"), at(MONDAY, "21:00"))
    assert [message.sent_at for message in sent] == [at(MONDAY, "08:00:02"), at(MONDAY, "08:30:02")]


def test_done_twice_and_then_a_sync_give_one_workout_and_one_congratulation():
    watch = Watch()
    watch.answer = Sync([], at(MONDAY, "07:00"))
    coach = make_coach("09:00", "12:00", "17:00", **watch.options)
    (reminder,) = run(coach, at(MONDAY, "08:00"), at(MONDAY, "09:00"))
    for now in ("10:00", "10:01"):
        coach.reply(reminder.id, "done", at(MONDAY, now))
    assert [workout.source for workout in coach.workouts()] == ["reply"]
    watch.answer = Sync([Workout(at(MONDAY, "09:10"), 42, "run")], at(MONDAY, "11:00"))
    assert [m.kind for m in run(coach, at(MONDAY, "11:00"), at(MONDAY, "23:00"))] == [
        "congratulation"
    ]
    assert [workout.minutes for workout in coach.workouts()] == [42]


@pytest.mark.parametrize("day_start", ["04:00", "00:00"])
def test_done_after_midnight_counts_for_the_reminders_day(day_start):
    coach = make_coach("20:00", day_start=day_start)
    (reminder,) = run(coach, at(MONDAY, "08:00"), at(MONDAY, "21:00"))
    coach.reply(reminder.id, "done", at(TUESDAY, "00:20"))
    assert [day.trained for day in coach.days(MONDAY, TUESDAY)] == [True, False]


def test_a_run_that_syncs_two_days_late_replays_the_belief_and_leaves_decisions_alone():
    zone, wednesday, watch = "America/New_York", MONDAY + 2 * DAY, Watch()
    coach = make_coach(timezone=zone, **watch.options)
    watch.answer = Sync([], at(MONDAY, "07:00", zone))
    run(coach, at(MONDAY, "08:00", zone), at(TUESDAY, "23:00", zone))
    tuesday, before = coach.decision(TUESDAY), coach.today(at(wednesday, "07:00", zone))
    assert before.past[-2].outcome is None
    watch.answer = Sync([Workout(at(MONDAY, "21:00", zone), 40)], at(wednesday, "07:30", zone))
    coach.tick(at(wednesday, "08:00", zone))
    after = coach.today(at(wednesday, "08:00", zone))
    assert [day.outcome for day in after.past[-2:]] == [True, False]
    assert after.belief.summary != before.belief.summary
    assert coach.decision(TUESDAY) == tuesday


def test_later_near_the_end_of_the_window_is_dropped():
    coach = make_coach("20:30", rest_days=["tuesday"])
    (reminder,) = run(coach, at(MONDAY, "08:00"), at(MONDAY, "20:40"))
    coach.reply(reminder.id, "later", at(MONDAY, "20:45"))
    assert run(coach, at(MONDAY, "20:45"), at(TUESDAY, "23:00")) == []
    assert fates(coach, MONDAY) == ["sent", "cancelled"]


def test_a_retry_that_would_land_after_the_window_is_dropped():
    phone = Channel()
    phone.failure = Undelivered("down")
    coach = make_coach("20:55", rest_days=["tuesday"], **phone.options)
    run(coach, at(MONDAY, "08:00"), at(MONDAY, "20:59"))
    phone.failure = None
    assert run(coach, at(MONDAY, "21:00"), at(TUESDAY, "23:00")) == []
    assert (fates(coach, MONDAY), phone.tries) == (["undelivered"], 3)


@pytest.mark.parametrize("days_behind", [1, 5, 20_000])
def test_booting_in_the_past_changes_nothing(days_behind):
    coach = make_coach("09:00", "18:00", rest_days=[])
    today = MONDAY + 9 * DAY
    run(coach, at(MONDAY, "08:00"), at(today, "10:00"))
    decisions, wrong = coach.decisions(), at(today, "10:05") - days_behind * DAY
    assert [m for hours in range(10) for m in coach.tick(wrong + hours * HOUR)] == []
    assert [problem.source for problem in coach.problems(wrong)] == ["clock"]
    assert len(run(coach, at(today, "10:10"), at(today, "23:00"))) == 1
    assert (coach.decisions(), coach.problems(at(today, "23:00"))) == (decisions, [])


def test_a_plan_made_under_next_years_clock_is_voided():
    coach, twin = (make_coach("09:00", "18:00", rest_days=[]) for _ in "ab")
    for each in (coach, twin):
        run(each, at(MONDAY, "08:00"), at(TUESDAY, "10:00"))
    next_year = TUESDAY + 365 * DAY
    assert len(run(coach, at(next_year, "08:30"), at(next_year, "09:10"))) == 1
    end = at(TUESDAY + 3 * DAY, "23:00")
    sent = [run(each, at(TUESDAY, "10:30"), end) for each in (coach, twin)]
    assert [m.sent_at for m in sent[0]] == [m.sent_at for m in sent[1]]
    assert coach.decisions() == twin.decisions()


def test_no_reminder_follows_at_once_on_one_sent_under_a_wrong_clock():
    coach = make_coach("09:00")
    run(coach, at(MONDAY + 364 * DAY, "08:00"), at(MONDAY + 364 * DAY, "09:00"))
    (sent,) = run(coach, at(MONDAY, "08:50"), at(MONDAY, "23:00"))
    assert sent.sent_at == at(MONDAY, "09:20")
    assert [decision.day for decision in coach.decisions()] == [MONDAY]


def test_a_coach_that_only_ever_ran_in_the_future_gives_in_to_a_clock_that_persists():
    coach = make_coach("09:00")
    run_days(coach, MONDAY + 364 * DAY, 10)
    sent = [m for hour in range(4 * 24) for m in coach.tick(at(MONDAY, "00:00") + hour * HOUR)]
    assert [message.day for message in sent] == [MONDAY + 2 * DAY, MONDAY + 3 * DAY]


def test_a_tracker_that_turns_empty_or_reversed_loses_and_doubles_nothing():
    watch = Watch()
    coach = make_coach(**watch.options)
    runs = [Workout(at(MONDAY - n * DAY, "18:00"), 40, source_id=str(n)) for n in (3, 2, 1)]
    stored = []
    for offset, answer in enumerate((runs, [], runs[::-1])):
        watch.answer = Sync(answer, at(MONDAY + offset * DAY, "07:00"))
        coach.tick(at(MONDAY + offset * DAY, "08:00"))
        stored.append(coach.workouts())
    assert len(stored[0]) == 3
    assert stored[0] == stored[1] == stored[2]


def test_a_goal_met_on_thursday_silences_the_rest_of_the_week():
    coach = make_coach("12:00", "19:00", weekly_goal=2, rest_days=[])
    coach.log_workout(at(MONDAY, "07:00"), 30)
    thursday = MONDAY + 3 * DAY
    run(coach, at(MONDAY, "08:00"), at(thursday, "17:00"))
    coach.log_workout(at(thursday, "17:00"), 30)
    sent = run(coach, at(thursday, "17:30"), at(MONDAY + 7 * DAY, "12:00"))
    assert [message.day for message in sent] == [MONDAY + 7 * DAY]
    assert "goal" in coach.decision(thursday + DAY).reason


def test_three_weeks_of_flu_declared_afterwards():
    coach = make_coach(tone={"intercept": 6})
    coach.log_workout(at(MONDAY, "07:00"), 30)
    run_days(coach, MONDAY, 29)
    back = MONDAY + 29 * DAY
    coach.pause(back - 21 * DAY, back - DAY, at(back, "07:00"), "illness")
    assert all(
        day.outcome is None and not day.ignored for day in coach.days(back - 21 * DAY, back - DAY)
    )
    coach.log_workout(at(back, "07:00"), 30)
    sent = run_days(coach, back, 7)
    assert sent
    assert {message.tone for message in sent} <= {"encouraging", "celebration"}
    assert all(decision.drawn_dose <= 1 for decision in coach.decisions(back))
    assert not any(limit.rule == "return" for d in coach.decisions(back) for limit in d.limits)


def test_a_message_that_is_shown_three_hours_late_and_not_answered_is_weak_evidence():
    def receptivity(answer):
        coach = make_coach("09:00")
        (reminder,) = run(coach, at(MONDAY, "08:00"), at(MONDAY, "12:00"))
        if answer:
            coach.reply(reminder.id, answer, at(MONDAY, "12:00"))
        return coach.today(at(TUESDAY, "08:00")).belief.state["receptivity"]

    prior = make_coach().today(at(MONDAY, "08:00")).belief.state["receptivity"]
    assert 0 < prior.mean - receptivity(None).mean < prior.std / 2
    assert receptivity("skip").mean > prior.mean
