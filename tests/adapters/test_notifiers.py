import logging

import pytest

from scop_adapters.apprise_notifier import AppriseNotifier
from scop_adapters.console import ConsoleNotifier
from scop_core.testing import check_brick
from scop_core.testing.adapters import AWKWARD_TEXT
from tests.helpers import (
    MONDAY,
    at,
    fates,
    make_coach,
    run,
    run_days,
)
from tests.stand_in import HANG, HANG_UP, Status


@pytest.fixture
def webhook(stand_in):
    """A URL that answers with the status that it is given, or hangs, or hangs up."""

    def url(action):
        stand_in.routes[f"/{action}/hunter2"] = {"hang": HANG, "hangup": HANG_UP}.get(
            action
        ) or Status(int(action))
        return f"json://me:hunter2@127.0.0.1:{stand_in.port}/{action}/hunter2?rto=0.2"

    return url


def coach_on(*urls):
    return make_coach("09:00", notifiers={"apprise": {"urls": list(urls)}})


@pytest.mark.parametrize(
    ("actions", "status", "requests"),
    [
        (["200"], "sent", 1),
        (["503"], "undelivered", 5),
        (["429"], "undelivered", 5),
        (["401"], "undelivered", 1),
        (["500"], "unknown", 1),
        (["hang"], "unknown", 1),
        (["hangup"], "unknown", 1),
        (["503", "200"], "sent", 2),
        (["503", "hang"], "unknown", 2),
    ],
)
def test_only_a_sure_and_passing_failure_is_retried(
    webhook, stand_in, caplog, actions, status, requests
):
    caplog.set_level(logging.DEBUG, "scop")
    coach = coach_on(*map(webhook, actions))
    run_days(coach, MONDAY, 1)
    assert (fates(coach, MONDAY), len(stand_in.requests)) == ([status], requests)
    logged = [record.getMessage() for record in caplog.records if record.name != "apprise"]
    stored = (coach.messages(), coach.decisions(), coach.problems(at(MONDAY, "10:00")))
    assert "hunter2" not in f"{logged} {stored}"


def test_mail_waits_for_a_server_that_is_down(mailpit):
    coach = coach_on(mailpit.url)
    run(coach, at(MONDAY, "08:00"), at(MONDAY, "09:02"))
    assert fates(coach, MONDAY) == ["undelivered"]
    mailpit.start()
    (message,) = run(coach, at(MONDAY, "09:03"), at(MONDAY, "23:00"))
    assert [mail["Text"].strip() for mail in mailpit.mails()] == [message.text]


def test_mail_that_the_server_refuses_is_undelivered_and_not_retried(mailpit):
    mailpit.start("--smtp-allowed-recipients", "@elsewhere.example$")
    coach = coach_on(mailpit.url)
    run_days(coach, MONDAY, 1)
    (message,) = coach.messages()
    assert (message.status, message.attempts, mailpit.mails()) == ("undelivered", 1, [])


@pytest.mark.parametrize("scheme", ["mailtos://", "mailto://me:hunter2@"])
def test_tls_or_a_login_that_cannot_start_falls_back_to_the_next_channel(mailpit, scheme):
    mailpit.start()
    first = {"urls": [mailpit.url.replace("mailto://", scheme)]}
    coach = make_coach("09:00", notifiers={"apprise": first, "console": True})
    assert [message.channel for message in run_days(coach, MONDAY, 1)] == ['notifier "console"']
    assert "TLS or login" in coach.problems(at(MONDAY, "10:00"))[0].text


def test_apprise_passes_the_kit_and_text_stays_text(mailpit):
    mailpit.start()
    check_brick("notifier", AppriseNotifier, urls=[mailpit.url])
    (mail,) = mailpit.mails()
    assert "<b>" not in mail["HTML"]
    assert AWKWARD_TEXT.splitlines()[0] in mail["Text"]


def test_the_console_passes_the_kit(capsys):
    check_brick("notifier", ConsoleNotifier)
    assert capsys.readouterr().out == f"[me] {AWKWARD_TEXT}\n"
