"""Against a stand-in for the Bot API."""

import itertools
from time import monotonic

import pytest

from scop_adapters.telegram.notifier import TelegramNotifier
from scop_core.testing import check_brick
from scop_core.testing.adapters import AWKWARD_TEXT
from tests.helpers import DAY, HOUR, MINUTE, MONDAY, clock, facts, make_coach, run_days, wait_for
from tests.service import add_person
from tests.stand_in import HANG_UP
from tests.telegram import TOKEN, error

STRANGER = 2**51


@pytest.fixture
def chat(scop, telegram):
    """Type something as Ada, after her first reminder, and get the answer."""
    add_person(scop.home, notifiers=telegram.settings())
    scop("tick")

    def say(text):
        scop.now += MINUTE
        telegram.type(text, scop.now)
        scop("tick")
        return telegram.texts()[-1]

    return say


def test_a_button_ends_the_day_through_a_409_a_429_and_a_stranger(service, telegram):
    telegram.failures["getUpdates"] = [
        error(409, "Conflict: terminated by other getUpdates request"),
        error(429, "Too Many Requests", retry_after=2),
    ]
    service.add(notifiers=telegram.settings())
    service.start()
    (reminder,) = wait_for(lambda: telegram.sent)
    keys = [key["text"] for key in itertools.chain(*reminder["reply_markup"]["inline_keyboard"])]
    assert keys == ["Done", "Later", "Not today", "Too much", "Injured"]
    telegram.tap(reminder, "Done", chat_id=STRANGER)
    telegram.type("/status", chat_id=STRANGER)
    telegram.tap(reminder, "Not today")
    wait_for(lambda: "too many requests" in service.log)
    refused_at = monotonic()
    wait_for(lambda: telegram.toasts)
    assert monotonic() - refused_at > 1.5
    assert service.fates() == ["sent", "cancelled", "cancelled"]
    service.command("tick")
    service.stop()
    assert [reply.answer for reply in service.next_observation().replies] == ["skip"]
    assert (len(telegram.sent), len(telegram.toasts), telegram.conflicts) == (1, 1, 0)
    assert ("another program is polling it" in service.log, TOKEN in service.log) == (True, False)


def test_an_update_that_was_stored_but_not_confirmed_counts_once(scop, telegram, chat):
    telegram.type("/log 40 run", scop.now)
    unconfirmed = list(telegram.updates)
    scop("tick")
    scop("log", "--undo")
    telegram.updates += unconfirmed
    scop("tick")
    assert (scop.json("workouts"), len(telegram.sent), telegram.updates) == ([], 2, [])


def test_ids_that_start_afresh_lower_are_heard(scop, telegram, chat):
    chat("/today")
    telegram.ids = itertools.count(3)
    assert "Paused" in chat("/pause")


def test_people_share_a_bot_even_when_one_alone_is_ticked(scop, telegram, chat):
    add_person(scop.home, "bob", notifiers=telegram.settings(22))
    scop("tick")
    adas, bobs = telegram.sent
    telegram.tap(adas, "Injured", chat_id=22)
    telegram.tap(bobs, "Done")
    scop("--person", "ada", "tick")
    assert "from no button" in telegram.toasts[0]
    assert [len(facts(scop.home / name)["replies"]) for name in ("ada", "bob")] == [0, 1]


def test_one_persons_damaged_database_holds_up_nobody_else(scop, telegram, chat):
    add_person(scop.home, "bob", notifiers=telegram.settings(22))
    (scop.home / "bob/coach.db").write_text("rubbish" * 100)
    telegram.type("/log 40", scop.now, chat_id=22)
    telegram.type("/log 50", scop.now)
    assert "scop restore" in scop("tick", fails=True)
    assert len(facts(scop.home / "ada")["workouts"]) == 1
    (scop.home / "bob/coach.db").unlink()
    scop("tick")
    assert [len(facts(scop.home / name)["workouts"]) for name in ("ada", "bob")] == [1, 1]


def test_in_a_group_only_the_person_is_heard(scop, telegram):
    add_person(scop.home, notifiers=telegram.settings(-100))
    assert "user_id" in scop("today", fails=True)
    add_person(scop.home, notifiers=telegram.settings(-100, user_id=11))
    scop("tick")
    telegram.tap(telegram.sent[0], "Done", user=12)
    telegram.type("/pause", scop.now, chat_id=11)
    telegram.type("see you at six", scop.now, chat_id=-100, user=11)
    telegram.type("/pause@other_bot", scop.now, chat_id=-100, user=11)
    telegram.type("/skip@coach_bot", scop.now, chat_id=-100, user=11)
    scop("tick")
    assert telegram.texts(-100)[1:] == ["No more reminders on Monday 4 January 2027."]
    assert [reply["answer"] for reply in facts(scop.home / "ada")["replies"]] == ["skip"]


def test_commands(scop, chat):
    assert "09:00  neutral" in chat("/today")
    assert "45 minutes of run, from 18:30 on Sunday 3" in chat("/log 45 run yesterday 18:30")
    assert "30 minutes of swim, from 07:15 on Monday" in chat("/LOG swim at 7:15")
    assert "This week: 1 workout" in chat("/status")
    assert "to Friday 8 January 2027 (illness)" in chat("/pause illness for 5 days")
    assert "Coaching is on" in chat("/resume")
    assert "to Wednesday 6 January 2027 (break)" in chat("/pause until wednesday")
    assert "Get well soon" in chat("/injured")
    assert 'Took back "Injured"' in chat("/undo")
    assert "Took back the pause" in chat("/undo")
    chat("/log 450 ride friday")
    assert "Took back 450 minutes" in chat("/undo")
    assert "/log" in chat("hello")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("/log 99999", "cannot last"),
        ("/log 30 run at 23:00", "in the future"),
        ("/pause ilness", '"illness"'),
        ("/pause 0", "from 1 to"),
        ("/pause 99999999999999999999", "from 1 to"),
        ("/log " + "a" * 4000, "at most 200"),
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(scop, chat, text, advice):
    before = facts(scop.home / "ada")
    assert advice in chat(text)
    assert facts(scop.home / "ada") == before


def test_odd_updates_are_passed_over(scop, telegram, chat):
    sender = {"from": {"id": 11}}
    telegram.push(edited_message={})
    telegram.push(message={"chat": {"id": 11}, "sticker": {}, **sender})
    telegram.push(callback_query={"id": "1", **sender})
    telegram.push(callback_query={"id": "2", "data": "no message came with this", **sender})
    assert "Paused" in chat("/pause")
    assert telegram.toasts == ["That is not the token of a button."]


def test_a_command_that_waited_counts_for_its_day_and_gets_no_answer_at_night(scop, telegram, chat):
    telegram.type("/log 40 run", scop.now + HOUR)
    scop.now += DAY - 4 * HOUR
    scop("tick")
    assert [each["start"] for each in scop.json("workouts")] == ["2027-01-04T09:20:00+00:00"]
    assert len(telegram.sent) == 1


def test_with_no_chat_the_log_shows_who_wrote(scop, telegram, caplog):
    add_person(scop.home, notifiers=telegram.settings(None))
    telegram.type("/start", chat_id=77)
    scop("tick")
    assert ("set chat_id = 77" in caplog.text, telegram.sent) == (True, [])


def test_a_webhook_and_a_bad_token_are_explained(scop, telegram, chat):
    telegram.webhook = "https://example.org"
    scop("tick")
    assert "a webhook is set" in scop("status")
    assert "has a webhook" in scop("doctor", fails=True)
    add_person(scop.home, notifiers=telegram.settings(token="1:hunter2"))
    output = scop("tick") + scop("status") + scop("doctor", fails=True)
    assert ("Check token" in output, "hunter2" in output) == (True, False)


def test_a_group_that_became_a_supergroup_names_its_new_id(scop, telegram):
    telegram.failures["sendMessage"] = [error(400, "Bad Request", migrate_to_chat_id=-1009)]
    add_person(scop.home, notifiers=telegram.settings(-100, user_id=11))
    scop("tick")
    assert "Set chat_id = -1009" in scop("status")


@pytest.mark.parametrize(
    ("failure", "sent_at"),
    [
        (error(429, "Too Many Requests", retry_after=600), ["09:10"]),
        (error(429, "Too Many Requests", retry_after=7200), []),
        (error(403, "Forbidden: bot was blocked by the user"), []),
        (HANG_UP, []),
    ],
)
def test_a_send_is_tried_again_only_when_telegram_asks_for_that(telegram, failure, sent_at):
    telegram.failures["sendMessage"] = [failure]
    sent = run_days(make_coach("09:00", notifiers=telegram.settings()), MONDAY, 1)
    assert [clock(message.sent_at) for message in sent] == sent_at
    assert len(telegram.sent) == len(sent_at)


def test_it_passes_the_kit_and_text_stays_text(telegram):
    check_brick("notifier", TelegramNotifier, **telegram.settings()["telegram"])
    assert (telegram.texts(), "parse_mode" in telegram.sent[0]) == ([AWKWARD_TEXT], False)
