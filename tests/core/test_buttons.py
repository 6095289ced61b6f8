"""What the buttons do, on a fake clock. tests/adapters has the real channels."""

import pytest

from scop_core import ScopError, Text, Undelivered
from tests.helpers import (
    DAY,
    HOUR,
    MONDAY,
    TUESDAY,
    Channel,
    Offering,
    at,
    clock,
    fates,
    make_coach,
    run,
    run_days,
)


def token(letter, answer):
    return next(button.token for button in letter.buttons if button.answer == answer)


def reminded(*times, phone=None, **settings):
    phone = phone or Channel(max_buttons=3)
    coach = make_coach(*times or ("09:00", "12:00"), **phone.options | settings)
    run(coach, at(MONDAY, "08:00"), at(MONDAY, (times or ["09:00"])[0]))
    return coach, phone


def kinds(messages):
    return [(message.kind, clock(message.sent_at)) for message in messages]


def test_done_twice_at_twenty_past_midnight_is_one_workout_on_monday():
    coach, phone = reminded(day_start="00:00")
    for _ in range(2):
        coach.press(token(phone.received[0], "done"), at(TUESDAY, "00:20"))
    assert [workout.day for workout in coach.workouts()] == [MONDAY]


def test_a_button_is_stale_after_the_next_day_by_when_it_was_pressed():
    coach, phone = reminded()
    done, thursday = token(phone.received[0], "done"), at(MONDAY + 3 * DAY, "09:00")
    with pytest.raises(ScopError, match="too old"):
        coach.press(done, thursday)
    assert coach.replies() == []
    assert coach.press(done, thursday, said_at=at(MONDAY, "18:00")).at == at(MONDAY, "18:00")


def test_tokens_hide_their_answer_and_differ_between_coaches_with_one_seed():
    tokens = [button.token for _ in "ab" for button in reminded()[1].received[0].buttons]
    assert len(set(tokens)) == 6
    assert not any(word in each for each in tokens for word in ("done", "later", "skip"))


def test_later_holds_back_what_was_planned_meanwhile():
    coach, phone = reminded("09:00", "09:40", "15:00")
    coach.press(token(phone.received[0], "later"), at(MONDAY, "09:10"))
    sent = run(coach, at(MONDAY, "09:10"), at(MONDAY, "23:00"))
    assert kinds(sent) == [("reminder", "10:10"), ("reminder", "15:00")]


def test_a_later_that_waited_for_hours_brings_no_reminder_now():
    coach, phone = reminded("09:00")
    coach.press(token(phone.received[0], "later"), at(MONDAY, "17:00"), said_at=at(MONDAY, "09:05"))
    assert run(coach, at(MONDAY, "17:00"), at(MONDAY, "23:00")) == []


@pytest.mark.parametrize(
    ("buttons", "pressed", "follow_ups"), [(3, "09:05", 1), (3, "21:05", 0), (5, "09:05", 0)]
)
def test_not_today_has_one_follow_up_in_the_window_where_buttons_were_left_out(
    buttons, pressed, follow_ups
):
    coach, phone = reminded(phone=Channel(max_buttons=buttons), rest_days=["tuesday"])
    sent = []
    for _ in range(2):
        coach.press(token(phone.received[0], "skip"), at(MONDAY, pressed))
        sent += run(coach, at(MONDAY, pressed), at(TUESDAY, "23:00"))
    assert [message.kind for message in sent] == ["notice"] * follow_ups


def test_a_follow_up_never_falls_back_to_another_channel():
    phone, email = Channel(max_buttons=3), Channel("email", takes_replies=False)
    both = {"plugins": [phone.plugin, email.plugin], "notifiers": {"phone": True, "email": True}}
    coach, _ = reminded(phone=phone, **both)
    coach.press(token(phone.received[0], "skip"), at(MONDAY, "09:05"))
    phone.failure = Undelivered("down")
    assert (run(coach, at(MONDAY, "09:05"), at(MONDAY, "23:00")), email.received) == ([], [])


def test_injured_pauses_and_the_questions_button_resumes_only_once():
    coach, phone = reminded(injury_days=2, rest_days=[])
    coach.press(token(phone.received[0], "skip"), at(MONDAY, "09:05"))
    coach.tick(at(MONDAY, "09:05"))
    coach.press(token(phone.received[1], "injured"), at(MONDAY, "09:06"))
    assert kinds(run_days(coach, TUESDAY, 3)) == [("notice", "08:00")]
    friday, go_on = MONDAY + 4 * DAY, token(phone.received[-1], "resume")
    coach.press(go_on, at(friday, "07:00"))
    assert kinds(run_days(coach, friday, 1)) == [("reminder", "09:00")]
    pause = coach.pause(friday, friday + 9 * DAY, at(friday, "22:00"), "illness")
    coach.press(go_on, at(friday + DAY, "07:00"))
    assert coach.pauses(friday) == [pause]


def test_injured_said_anew_after_a_resume_pauses_but_its_old_button_does_not():
    (coach, phone), now = reminded(phone=Channel()), at(MONDAY, "10:00")
    for _ in range(2):
        coach.press(token(phone.received[0], "injured"), now)
        pauses = coach.pauses(TUESDAY)
        coach.resume(now)
    assert pauses == []
    assert coach.reply(None, "injured", now) == coach.reply(None, "injured", now)
    assert [pause.reason for pause in coach.pauses(TUESDAY)] == ["injury"]


def test_too_much_about_yesterday_lowers_todays_plan_at_once():
    coach, phone = reminded("09:00", "12:00", "15:00", phone=Channel())
    run(coach, at(MONDAY, "09:01"), at(TUESDAY, "09:30"))
    coach.press(token(phone.received[0], "too_much"), at(TUESDAY, "09:30"))
    run(coach, at(TUESDAY, "09:30"), at(TUESDAY, "23:00"))
    assert fates(coach, TUESDAY) == ["sent", "cancelled", "cancelled"]


def test_labels_are_in_the_persons_language_and_only_where_they_can_be_answered():
    (letter,) = reminded(language="fr")[1].received
    assert [button.label for button in letter.buttons] == ["Fait", "Plus tard", "Pas aujourd'hui"]
    assert reminded(phone=Channel(takes_replies=False))[1].received[0].buttons == ()


def test_a_wording_brick_that_knows_no_discretion_is_not_asked():
    class Chatty:
        def write(self, brief, dice):
            return Text("Ada, your knee!")

        def translate(self, notice):
            return notice.text

    for is_discreet in (False, True):
        phone = Channel(is_discreet=is_discreet)
        plugins = [phone.plugin, Offering(wording_chatty=Chatty)]
        reminded(phone=phone, plugins=plugins, wording="chatty")
        assert ("knee" in phone.received[0].text) != is_discreet


class TestBeingIgnored:
    @pytest.fixture
    def ignored(self):
        """Four weeks of it."""
        coach, phone = reminded(phone=Channel())
        run_days(coach, MONDAY, 28)
        return coach, phone, MONDAY + 28 * DAY

    def test_the_coach_asks_once_and_then_reminds_gently_once_a_week(self, ignored):
        coach, phone, today = ignored
        run_days(coach, today, 70)
        late = [each for each in phone.received if each.day >= MONDAY + 21 * DAY]
        assert (late[0].kind, late[0].day) == ("notice", MONDAY + 21 * DAY)
        assert {each.tone for each in late[1:]} <= {"encouraging", "celebration"}
        assert [(each.day - today).days for each in late[1:]] == list(range(0, 70, 7))

    @pytest.mark.parametrize("sign", ["button", "workout", "reply"])
    def test_any_sign_of_life_brings_it_back(self, ignored, sign):
        coach, phone, today = ignored
        now = at(today, "05:00")
        if sign == "button":
            coach.press(token(phone.received[-1], "resume"), now)
        elif sign == "workout":
            coach.log_workout(now - 9 * DAY, 30, now=now)
        else:
            coach.reply(None, "skip", now, day=today - DAY)
        assert len(run_days(coach, today, 3)) == 6

    def test_a_break_is_silent_and_is_followed_by_no_second_question(self, ignored):
        coach, phone, today = ignored
        coach.press(token(phone.received[-1], "pause"), at(today, "05:00"))
        assert run_days(coach, today, 28) == []
        assert [each.kind for each in run_days(coach, today + 28 * DAY, 14)] == ["reminder"] * 2

    def test_an_old_question_cannot_end_a_newer_pause(self, ignored):
        coach, phone, today = ignored
        coach.pause(today, today + 9 * DAY, at(today, "05:00"), "illness")
        with pytest.raises(ScopError, match="out of date"):
            coach.press(token(phone.received[-1], "resume"), at(today, "05:00") + HOUR)

    def test_an_illness_declared_afterwards_was_no_neglect(self, ignored):
        coach, _, today = ignored
        coach.pause(MONDAY + 3 * DAY, today - 9 * DAY, at(today, "05:00"), "illness")
        assert len(run_days(coach, today, 3)) == 6
