"""Against a real ntfy server."""

import re
import tomllib

import pytest

from scop_adapters.ntfy.notifier import NtfyNotifier
from scop_core import Coach
from scop_core.testing import check_brick
from scop_core.testing.adapters import AWKWARD_TEXT
from tests.helpers import DAY, HOUR, MONDAY, facts, fates, free_port, make_coach, run_days, wait_for
from tests.service import add_person
from tests.stand_in import HANG_UP, Status

COACH_TOKEN, BUTTON_TOKEN = "tk_" + "c" * 29, "tk_" + "b" * 29
TOPICS = {"topic": "a" * 16, "reply_topic": "b" * 16}


def labels(message):
    return [action["label"] for action in message.get("actions", ())]


@pytest.fixture
def reminder(scop, ntfy):
    """Ada's first of three."""
    ntfy.start()
    add_person(scop.home, notifiers=ntfy.settings())
    scop("tick")
    return ntfy.messages()[0]


def test_not_today_from_the_phone_ends_the_day_and_is_observed(service, ntfy):
    ntfy.start()
    service.add(notifiers=ntfy.settings())
    service.start()
    (reminder,) = wait_for(ntfy.messages)
    assert labels(reminder) == ["Done", "Later", "Not today"]
    for _ in range(2):
        ntfy.tap(reminder, "Not today")
    (follow_up,) = wait_for(lambda: ntfy.messages()[1:], seconds=5)
    assert (labels(follow_up), follow_up["priority"]) == (["Too much", "Injured"], 2)
    assert service.fates() == ["sent", "cancelled", "cancelled"]
    ntfy.tap(follow_up, "Too much")
    wait_for(lambda: service.log.count("Took a reply") == 3, seconds=5)
    service.stop()
    day = service.next_observation()
    assert [(r.answer, r.message_id) for r in day.replies] == [("skip", 1), ("too_much", 1)]
    assert (day.ignored, len(ntfy.messages()), "secret" in service.log) == ((), 2, False)


def test_replies_outlast_a_stopped_service_and_a_restarted_server(service, ntfy):
    ntfy.start()
    service.add(notifiers=ntfy.settings())
    service.command("tick")
    (reminder,) = ntfy.messages()
    ntfy.tap(reminder, "Later")
    ntfy.stop()
    service.start()
    wait_for(lambda: "could not be reached" in service.log)
    ntfy.start()
    wait_for(lambda: "Took a reply" in service.log)
    ntfy.stop()
    ntfy.start()
    ntfy.tap(reminder, "Done")
    wait_for(lambda: service.log.count("Took a reply") == 2)
    service.stop()
    assert [reply.answer for reply in service.next_observation().replies] == ["later", "done"]
    assert "Problem" not in service.command("status")


def test_a_reply_that_waited_is_heard_before_the_reminder_that_is_due(scop, ntfy, reminder):
    ntfy.tap(reminder, "Not today")
    scop.now += HOUR
    scop("tick")
    assert [each for each in ntfy.messages()[1:] if "Done" in labels(each)] == []


def test_a_reply_that_was_undone_does_not_come_back_from_the_cache(scop, ntfy, reminder):
    ntfy.tap(reminder, "Done")
    scop("tick")
    assert len(scop.json("workouts")) == 1
    scop("reply", "--undo")
    scop("tick")
    assert scop.json("workouts") == []


def test_nor_does_it_after_a_restore(scop, ntfy, reminder, tmp_path):
    scop("backup", tmp_path / "ada.zip")
    ntfy.tap(reminder, "Done")
    for words in (["tick"], ["reply", "--undo"], ["restore", tmp_path / "ada.zip"], ["tick"]):
        scop(*words)
    assert scop.json("workouts") == []


def test_two_people_on_one_topic_are_told(scop, ntfy, reminder, caplog):
    add_person(scop.home, "bob", notifiers=ntfy.settings("ada"))
    scop("tick")
    assert "ada and bob share" in caplog.text
    assert scop("doctor", fails=True).count("ada and bob share") == 2


def test_junk_and_another_persons_token_are_refused_once(scop, ntfy, reminder, caplog):
    add_person(scop.home, "bob", notifiers=ntfy.settings("bob"))
    scop("tick")
    before = [facts(scop.home / name) for name in ("ada", "bob")]
    own, bobs = (each["actions"][0]["body"] for each in (reminder, ntfy.messages("bob")[0]))
    junk = [
        bobs,
        own[:-1] + "AB"[own[-1] == "A"],
        f"2{own[1:]}",
        "done",
        "9" * 4000,
        "é\0".encode(),
    ]
    for body in junk:
        ntfy.tap(reminder, "Done", body=body)
    for _ in range(2):
        scop("tick")
    assert caplog.text.count("Refused") == len(junk)
    assert [facts(scop.home / name) for name in ("ada", "bob")] == before


def test_forty_people_need_one_subscription(service, ntfy):
    ntfy.start("--visitor-subscription-limit", 1)
    for number in range(40):
        service.add(f"p{number}", notifiers=ntfy.settings(f"p{number}"))
    service.command("tick")
    reminder = ntfy.messages("p39")[0]
    service.start()
    wait_for(lambda: service.port)
    ntfy.tap(reminder, "Done")
    wait_for(lambda: "p39: replies by" in service.log)
    assert service.log.count("replies by") == service.log.count("Took a reply") == 1


@pytest.mark.parametrize("own", [False, True])
def test_only_your_own_server_is_told_personal_facts(ntfy, own):
    ntfy.start()
    personal = {"weekly_goal": 17, "slots": ["tuesday 18:47", "friday 18:47"], "injury_days": 1}
    coach = make_coach("09:00", "19:00", notifiers=ntfy.settings(own_server=own), **personal)
    for offset in range(20):
        day = MONDAY + offset * DAY
        if offset == 18:
            coach.reply(None, "injured", coach.settings.timetable.at(day, 300))
        run_days(coach, day, 0.25)
        if offset % 3 == 1 and offset < 18:
            coach.log_workout(coach.settings.timetable.at(day, 600), 43, "run")
        run_days(coach, day + 0.25 * DAY, 1)
    carried = " ".join(message["message"] for message in ntfy.messages())
    assert [bool(re.search(fact, carried)) for fact in (r"\d", "injur")] == [own, own]
    assert own or not re.search("trained|done\\.|log", carried)
    assert labels(ntfy.messages()[-1]) == ["Go on"]


def test_a_locked_server_and_buttons_that_never_hold_the_coachs_token(scop, ntfy):
    hashed = "$2a$10$" + "a" * 53  # of no password
    ntfy.start(
        *("--auth-file", "auth.db", "--auth-default-access", "deny-all"),
        *("--auth-users", f"coach:{hashed}:user,button:{hashed}:user"),
        *("--auth-access", "coach:ada-*:rw,button:ada-replies-secret:wo"),
        *("--auth-tokens", f"coach:{COACH_TOKEN},button:{BUTTON_TOKEN}"),
    )
    add_person(scop.home)
    assert "Set token" in scop("ntfy", "--server", ntfy.url, fails=True)
    assert "Set token" in scop("doctor", fails=True)
    add_person(scop.home, notifiers=ntfy.settings(token=COACH_TOKEN))
    assert "See button_token" in scop("doctor", fails=True)
    add_person(scop.home, notifiers=ntfy.settings(token=COACH_TOKEN, button_token=BUTTON_TOKEN))
    scop("tick")
    (reminder,) = ntfy.messages(headers={"Authorization": f"Bearer {COACH_TOKEN}"})
    ntfy.tap(reminder, "Done")
    scop("tick")
    assert (len(scop.json("workouts")), COACH_TOKEN in str(reminder)) == (1, False)


@pytest.mark.parametrize(
    ("answer", "status", "falls_back"),
    [
        (Status(429), "sent", True),
        (Status(403), "sent", True),
        (Status(301, (("Location", "/elsewhere"),)), "sent", True),
        (Status(500), "unknown", False),
        (HANG_UP, "unknown", False),
        (b"<html>a login page</html>", "unknown", False),
    ],
)
def test_the_next_channel_is_tried_only_after_a_sure_failure(
    stand_in, capsys, answer, status, falls_back
):
    stand_in.routes["/"] = answer
    ntfy = TOPICS | {"server": stand_in.url}
    coach = make_coach("09:00", notifiers={"ntfy": ntfy, "console": True})
    run_days(coach, MONDAY, 1)
    assert (fates(coach, MONDAY), bool(capsys.readouterr().out)) == ([status], falls_back)
    assert len(stand_in.requests) == 1


@pytest.mark.parametrize(("is_up", "status"), [(True, "unknown"), (False, "undelivered")])
def test_a_drop_behind_a_proxy_leaves_a_doubt(stand_in, monkeypatch, is_up, status):
    stand_in.routes["/"] = HANG_UP
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{stand_in.port if is_up else free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name)
    coach = make_coach("09:00", notifiers={"ntfy": TOPICS | {"server": stand_in.url}})
    run_days(coach, MONDAY, 1)
    assert (fates(coach, MONDAY), len(stand_in.requests)) == ([status], int(is_up))


def test_a_netrc_file_does_not_replace_the_token(stand_in, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ada password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    ntfy = TOPICS | {"server": stand_in.url, "token": COACH_TOKEN}
    run_days(make_coach("09:00", notifiers={"ntfy": ntfy}), MONDAY, 1)
    assert stand_in.requests[0].headers["Authorization"] == f"Bearer {COACH_TOKEN}"


def test_it_passes_the_kit(ntfy):
    ntfy.start()
    check_brick("notifier", NtfyNotifier, **ntfy.settings()["ntfy"])
    assert [message["message"] for message in ntfy.messages()] == [AWKWARD_TEXT]


def test_init_makes_topics_shows_a_qr_code_and_sends_a_test(scop, ntfy):
    ntfy.start()
    topics = set()
    for name in ("ada", "bob"):
        output = scop("init", name, "--timezone", "UTC", typed=f"\n\n\n\n\n{ntfy.url}\n\n")
        table = tomllib.loads((scop.home / name / "settings.toml").read_text())["notifiers"]["ntfy"]
        assert (table["topic"] in output, table["reply_topic"] in output) == (True, False)
        assert (output.count("█") > 100, table["own_server"]) == (True, False)
        assert "test from SCOP" in ntfy.messages(topic=table["topic"])[0]["message"]
        topics |= {table["topic"], table["reply_topic"]}
    assert [len(topic) for topic in topics] == [29] * 4


def test_the_tests_button_is_answered_once_and_is_no_reply(scop, ntfy, reminder):
    scop("ntfy")
    assert "A phone cannot reach" in scop.stdout
    for _ in range(2):
        ntfy.tap(ntfy.messages()[1], "Try a button")
        ntfy.tap(ntfy.messages()[1], "Try a button", body="0." + "a" * 24)
        scop("tick")
    assert [each["message"][:17] for each in ntfy.messages()[2:]] == ["Your buttons work"]
    assert facts(scop.home / "ada")["replies"] == scop.json("status")["notices"] == []


def test_a_server_that_is_down_at_init_can_be_tried_again(scop, ntfy):
    output = scop("init", "ada", "--timezone", "UTC", typed=f"\n\n\n\n\n{ntfy.url}\ny\n")
    assert ("nothing was saved" in output, "█" in output) == (True, False)
    ntfy.start()
    for words in (["--server", ntfy.url, "--own"], []):
        assert "test message is waiting" in scop("ntfy", *words)
    with Coach.open(scop.home / "ada") as coach:
        assert not coach.setup.is_discreet


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ({"topic": "hunter2"}, "16 to 64"),
        ({"reply_topic": "ada-reminders-secret"}, "must differ"),
        ({"server": "http://me:hunter2@127.0.0.1"}, "address alone"),
    ],
)
def test_bad_options_are_named_and_not_quoted(scop, option, advice):
    table = {"server": "http://127.0.0.1", "topic": "ada-reminders-secret", "reply_topic": "b" * 16}
    add_person(scop.home, notifiers={"ntfy": table | option})
    output = scop("today", fails=True)
    assert (advice in output, "hunter2" in output) == (True, False)
