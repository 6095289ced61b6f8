"""The second look, replies, and what happens when a channel fails."""

import pytest

from scop_core import ScopError, Undelivered
from tests.helpers import (
    MONDAY,
    TUESDAY,
    Channel,
    Watch,
    at,
    clock,
    fates,
    make_coach,
    open_coach,
    run,
    run_days,
)

TIMES = ("09:00", "12:00", "15:00")


def after_first_reminder(**settings):
    coach = make_coach(*TIMES, **settings)
    (reminder,) = run(coach, at(MONDAY, "08:00"), at(MONDAY, "09:00"))
    return coach, reminder


def rest_of_monday(coach):
    return [
        (m.kind, clock(m.sent_at)) for m in run(coach, at(MONDAY, "10:00"), at(MONDAY, "23:00"))
    ]


def test_a_workout_turns_one_reminder_into_congratulations():
    coach, _ = after_first_reminder()
    coach.log_workout(at(MONDAY, "09:15"), 40)
    assert rest_of_monday(coach) == [("congratulation", "12:00")]
    assert coach.decision(MONDAY).drawn_dose == 3


def test_cancel_outranks_congratulate():
    coach, reminder = after_first_reminder()
    coach.log_workout(at(MONDAY, "09:15"), 40)
    coach.reply(reminder.id, "skip", at(MONDAY, "09:58"))
    assert rest_of_monday(coach) == []


@pytest.mark.parametrize("answer", ["done", "skip", "too_much", "injured"])
def test_a_reply_ends_the_days_reminders_until_it_is_undone(answer):
    for undo, reminders in ((False, 0), (True, 2)):
        coach, reminder = after_first_reminder()
        coach.reply(reminder.id, answer, at(MONDAY, "09:30"))
        if undo:
            coach.undo_reply(at(MONDAY, "09:40"))
        assert [kind for kind, _ in rest_of_monday(coach)].count("reminder") == reminders


def test_later_repeats_once_however_often_it_is_tapped_and_keeps_the_spacing():
    coach, reminder = after_first_reminder(later_minutes=160)
    for now in ("09:05", "09:06"):
        coach.reply(reminder.id, "later", at(MONDAY, now))
    assert [time for _, time in rest_of_monday(coach)] == ["11:45", "12:15", "15:00"]


def test_a_repeat_counts_towards_the_cap():
    coach, reminder = after_first_reminder(max_per_day=3)
    coach.reply(reminder.id, "later", at(MONDAY, "09:30"))
    assert [time for _, time in rest_of_monday(coach)] == ["10:30", "12:00"]


def test_a_bad_reply_is_refused():
    coach, reminder = after_first_reminder()
    with pytest.raises(ScopError, match='Did you mean "done"'):
        coach.reply(reminder.id, "dne", at(MONDAY, "10:00"))
    with pytest.raises(ScopError, match="No message 2 was sent"):
        coach.reply(2, "done", at(MONDAY, "10:00"))


def test_a_lowered_ceiling_softens_a_planned_reminder(tmp_path):
    with open_coach(tmp_path, "09:00", tone={"intercept": 15}) as coach:
        assert coach.plan(at(MONDAY, "08:00")).tone == ("hard",)
    with open_coach(tmp_path, "09:00", tone_ceiling="neutral") as coach:
        assert [message.tone for message in coach.tick(at(MONDAY, "09:00"))] == ["neutral"]


def test_a_sure_failure_is_retried_while_it_is_timely():
    phone = Channel()
    phone.failure = Undelivered("down")
    coach = make_coach("09:00", "12:00", max_per_day=2, **phone.options)
    run(coach, at(MONDAY, "08:00"), at(MONDAY, "12:02"))
    assert (fates(coach, MONDAY), phone.tries) == (["undelivered"] * 2, 5 + 2)
    phone.failure = None
    assert [clock(m.sent_at) for m in run(coach, at(MONDAY, "12:02"), at(MONDAY, "23:00"))] == [
        "12:03"
    ]
    assert len(coach.days(MONDAY, MONDAY)[0].ignored) == 1
    assert coach.problems(at(MONDAY, "23:00")) == []


def test_a_retry_takes_the_second_look_again():
    phone = Channel()
    phone.failure = Undelivered("down")
    coach = make_coach("09:00", **phone.options)
    run(coach, at(MONDAY, "08:00"), at(MONDAY, "09:00"))
    phone.failure = None
    coach.reply(None, "skip", at(MONDAY, "09:00:30"))
    assert run(coach, at(MONDAY, "09:01"), at(MONDAY, "23:00")) == []


@pytest.mark.parametrize(
    ("failure", "status", "fallback_gets"),
    [(Undelivered("refused", retry=False), "sent", 1), (TimeoutError(), "unknown", 0)],
)
def test_the_next_channel_is_tried_only_after_a_sure_failure(failure, status, fallback_gets):
    phone, mail = Channel(), Channel("mail", takes_replies=False)
    phone.failure = failure
    coach = make_coach(
        "09:00", plugins=[phone.plugin, mail.plugin], notifiers={"phone": True, "mail": True}
    )
    run_days(coach, MONDAY, 1)
    assert (fates(coach, MONDAY), phone.tries, len(mail.received)) == ([status], 1, fallback_gets)
    assert coach.days(MONDAY, MONDAY)[0].ignored == ()


def test_a_slow_tracker_cannot_push_a_message_out_of_the_window():
    coach = make_coach("20:59", **Watch().options)
    coach.tick(at(MONDAY, "08:00"))
    assert coach.tick(at(MONDAY, "20:59"), clock=lambda: at(MONDAY, "21:00:05")) == []


def test_a_notice_about_settings_is_withdrawn_if_they_are_fixed_before_the_window_opens():
    coach = make_coach(max_per_day=0)
    coach.report_settings("a typo", at(MONDAY, "05:00"))
    coach.report_settings(None, at(MONDAY, "05:01"))
    assert run_days(coach, MONDAY, 1) == []
    coach.report_settings("another", at(TUESDAY, "05:00"))
    assert [clock(notice.sent_at) for notice in run_days(coach, TUESDAY, 1)] == ["08:00"]
