"""Trackers that are stale, slow or refused."""

import threading

from scop_core import NeedsLogin, Sync, TryLater, Workout
from tests.helpers import (
    BASE,
    DAY,
    MINUTE,
    MONDAY,
    TUESDAY,
    Offering,
    Watch,
    at,
    make_coach,
    open_coach,
    run,
    run_days,
    wait_for,
    write_settings,
)

TIMES = ("09:00", "12:00", "15:00")
OPEN = {"rest_days": [], "max_per_week": 99, "tone": {"intercept": 9}}


def test_while_a_tracker_is_stale_days_are_unknown_and_the_coach_is_gentle_and_says_so_once():
    watch = Watch()
    coach = make_coach(*TIMES, **OPEN, **watch.options)
    watch.answer = Sync([], at(MONDAY, "07:00"))
    sent = run_days(coach, MONDAY, 6)
    assert [
        sum(m.kind == "reminder" and m.day == d.date for m in sent)
        for d in coach.days(MONDAY, MONDAY + 5 * DAY)
    ] == [3, 3, 1, 1, 1, 1]
    assert {m.tone for m in sent if m.kind == "reminder" and m.day > TUESDAY} == {"encouraging"}
    (notice,) = (message for message in sent if message.kind == "notice")
    assert "watch has not synced" in notice.text
    assert {day.outcome for day in coach.days(MONDAY, MONDAY + 5 * DAY)} == {None}

    back = MONDAY + 6 * DAY
    watch.answer = Sync([Workout(at(TUESDAY, "18:00"), 40)], at(back, "07:00"))
    assert len(run_days(coach, back, 1)) == 3
    assert [day.outcome for day in coach.days(MONDAY, TUESDAY)] == [False, True]
    assert sum(message.kind == "notice" for message in run_days(coach, back + DAY, 5)) == 1


def test_a_workout_that_synced_since_the_morning_stops_the_reminder():
    watch = Watch()
    coach = make_coach("12:00", **watch.options)
    coach.tick(at(MONDAY, "08:00"))
    watch.answer = Sync([Workout(at(MONDAY, "11:00"), 40)], at(MONDAY, "11:50"))
    assert [message.kind for message in coach.tick(at(MONDAY, "12:00"))] == ["congratulation"]


def test_a_refusal_is_waited_out_for_longer_each_time_even_across_restarts(tmp_path):
    watch = Watch()
    watch.answer = TryLater("slow down")
    for minute in range(0, 130, 5):
        with open_coach(tmp_path, **watch.options) as coach:
            assert coach.sync(at(MONDAY, "08:00") + minute * MINUTE, "watch").problem
    assert [(each.now - at(MONDAY, "08:00")) / MINUTE for each in watch.requests] == [
        0,
        15,
        45,
        105,
    ]


def test_an_expired_login_gives_one_notice_in_all():
    watch = Watch()
    coach = make_coach(*TIMES, **watch.options)
    watch.answer = Sync([], at(MONDAY, "07:00"))
    run_days(coach, MONDAY, 1)
    watch.answer = NeedsLogin("Log in again.")
    assert [m.text for m in run_days(coach, TUESDAY, 20) if m.kind == "notice"] == ["Log in again."]


def test_a_hung_tracker_delays_no_other_and_its_late_answer_is_kept():
    release, calls, watch = threading.Event(), [], Watch()

    class Slow:
        is_live = False

        def fetch(self, request):
            calls.append(request.now)
            release.wait(20)
            return Sync([Workout(at(MONDAY - DAY, "18:00"), 40)])

    watch.answer = Sync([Workout(at(MONDAY - 2 * DAY, "18:00"), 40)], at(MONDAY, "07:00"))
    plugins = [*watch.options["plugins"], Offering(tracker_slow=Slow)]
    coach = make_coach(
        *TIMES, refresh_seconds=0.2, plugins=plugins, trackers={"slow": True, "watch": True}
    )
    assert len(run(coach, at(MONDAY, "08:00"), at(MONDAY, "12:00"))) == 2
    assert (len(calls), len(watch.requests), len(coach.workouts())) == (1, 3, 1)
    assert "no answer in 0.2 seconds" in coach.problems(at(MONDAY, "12:00"))[0].text
    release.set()
    wait_for(lambda: coach.tick(at(MONDAY, "12:01")) or len(coach.workouts()) == 2)


RENDEZVOUS = """
import threading
from scop_core import *
everyone = threading.Barrier(12)
class Waits:
    def fetch(self, request):
        everyone.wait(10)
        return Sync()
@hookimpl
def register_bricks(register): register.tracker("waits", Waits)
"""


def test_no_person_waits_for_anothers_tracker(scop):
    """Each tracker answers only once all twelve have been asked."""
    for number in range(12):
        write_settings(scop.home / f"p{number}", BASE | {"trackers": {"waits": True}})
    (scop.home / "plugins").mkdir()
    (scop.home / "plugins/waits.py").write_text(RENDEZVOUS)
    scop("tick")
    assert all(scop.json("--person", f"p{n}", "status")["problems"] == [] for n in range(12))
