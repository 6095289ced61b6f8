import json
import socket

import psutil
import pytest

from scop_adapters.server import api, pace
from scop_core import Household
from scop_core.home import Home
from scop_core.host import Host
from tests.helpers import DAY, facts, wait_for
from tests.service import add_person


@pytest.fixture
def call(scop):
    """Ada and Bob have each had a reminder. A call is Ada's, unless it has other headers."""
    for name in ("ada", "bob"):
        add_person(scop.home, name)
    scop("tick")
    scop("--person", "ada", "token", "phone")
    token = scop.stdout.strip()
    with Household(Home(scop.home), Host(scop.home / "plugins"), None) as household:
        client = api.create_app(household).test_client()

        def call(path, body=None, status=200, headers=None):
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            headers = {"Authorization": f"Bearer {token}"} if headers is None else headers
            method = "GET" if body is None else "POST"
            response = client.open(f"/api/{path}", method=method, data=data, headers=headers)
            assert response.status_code == status, response.text
            return response.json

        call.token = token
        yield call


def test_the_service_listens_on_loopback_alone_and_takes_a_reply(service):
    service.add()
    token = service.command("token").strip()
    service.start()
    refusal = service.api("status", "")
    assert (refusal.status_code, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")
    wait_for(lambda: service.api("health", token).ok)
    assert service.api("reply", token, {"answer": "skip"}).ok
    assert service.api("status", token).json()["next_reminder"] is None
    assert service.api("workout", token, {"sport": "x" * 900_000}).status_code == 413
    sockets = psutil.Process(service.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    service.stop()
    assert token not in service.log + (service.home / "ada/api-tokens.json").read_text()


def test_a_port_that_is_taken_costs_no_reminder(service):
    service.add()
    with socket.create_server(("127.0.0.1", 0)) as rival:
        service.start(rival.getsockname()[1])
        wait_for(lambda: "[ada] " in service.log)
    assert "another --port" in service.command("status")


def test_it_shows_what_the_commands_show(scop, call):
    for name in ("today", "status"):
        assert call(name) == scop.json("--person", "ada", name)


def test_looking_does_not_plan_the_day(scop, call):
    scop.now += DAY
    assert call("today")["drawn_dose"] is None
    assert len(facts(scop.home / "ada")["decisions"]) == 1


def test_health_fails_when_the_coach_is_not_at_work(scop, call):
    assert call("health")["ok"]
    scop.now += DAY
    assert call("health", status=503)["fault"] == "the coach is not running"


def test_each_request_can_be_repeated(scop, call):
    run = {"minutes": "1h05", "sport": "Trail run", "start": "2027-01-03T18:30:00+01:00"}
    for _ in range(2):
        assert call("workout", run | {"heart_rate": "150", "load": None})["record"]["minutes"] == 65
        assert "again at 10:00" in call("reply", {"answer": "later", "message": 1})["text"]
    for path, body in [
        ("workout", {"minutes": 9, "start": "friday"}),
        ("workout", {"minutes": 20}),
        ("pause", {"days": 2}),
        ("resume", b""),
    ]:
        assert call(path, body)["record"] == call(path, body)["record"]
    stored = facts(scop.home / "ada")
    assert [each["heart_rate"] for each in stored["workouts"]] == [None, 150, None]
    assert [each["answer"] for each in stored["replies"]] == ["later", "resume"]


@pytest.mark.parametrize(
    ("path", "body", "status", "advice"),
    [
        ("workout", b"minutes=30", 400, "not valid JSON"),
        ("workout", b"[" * 4000, 400, "not valid JSON"),
        ("workout", b'{"minutes": NaN}', 400, "not valid JSON"),
        ("workout", [30], 400, "JSON object"),
        ("workout", {}, 400, '"minutes" is missing'),
        ("workout", {"minutes": True}, 400, "not a length"),
        ("workout", {"minutes": 2700}, 400, "looks like seconds"),
        ("workout", {"minute": 30}, 400, 'Did you mean "minutes"'),
        ("workout", {"minutes": 30, "person": "bob"}, 400, 'unknown key "person"'),
        ("workout", {"minutes": 30, "start": "2031-01-01T10:00Z"}, 400, "in the future"),
        ("workout", {"minutes": 30, "start": "0001-01-01T00:00+05:00"}, 400, "year"),
        ("workout", {"minutes": 30, "sport": {"a": 1}}, 400, "sport: "),
        ("workout", {"minutes": 30, "sent_at": "2026-01-01T10:00Z"}, 400, "30 days ago"),
        ("workout", {"sport": "x" * 5000}, 413, "4096 bytes"),
        ("reply", {}, 400, '"answer"'),
        ("reply", {"answer": "dome"}, 400, '"done"'),
        ("reply", {"answer": "done", "message": 2}, 400, "No message 2"),
        ("reply", {"answer": "done", "message": 10**18}, 400, "out of range"),
        ("reply", {"token": "1." + "A" * 24}, 400, "from no button"),
        ("pause", {"days": -1}, 400, "from 1 to"),
        ("pause", {"first": "2027-02-01", "last": "2027-01-01"}, 400, "before it starts"),
        ("pause", None, 405, "not allowed"),
        ("nothing", None, 404, "today, status, health"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(scop, call, path, body, status, advice):
    before = facts(scop.home / "ada")
    assert advice in call(path, body, status)["error"]
    assert facts(scop.home / "ada") == before


def test_a_reply_to_an_old_reminder_is_stale(scop, call):
    scop.now += 2 * DAY
    assert "too old" in call("reply", {"answer": "done", "message": 1}, 400)["error"]


def test_a_token_opens_only_its_owners_coach_until_it_is_revoked(scop, call):
    scop("--person", "bob", "token")
    bobs_name, secret = scop.stdout.partition(".")[0], call.token.partition(".")[2]
    forged = [f"{bobs_name}.{secret}", f"Li4vYWRh.{secret}", secret, call.token[:-1], "é.é", ""]
    before = facts(scop.home / "bob")
    for header in [*(f"Bearer {token}" for token in forged), f"Basic {call.token}"]:
        for path, body in [("status", None), ("health", None), ("pause", {}), ("nothing", None)]:
            assert list(call(path, body, 401, {"Authorization": header})) == ["error"]
    call(f"status?token={call.token}", status=401, headers={})
    call("pause?person=bob", {})
    assert (call("status?person=bob")["person"], facts(scop.home / "bob")) == ("ada", before)
    assert scop("--person", "ada", "token", "--list") == "phone\n"
    scop("--person", "ada", "token", "phone", "--revoke")
    call("status", status=401)


def test_a_flood_is_refused(call, monkeypatch):
    monkeypatch.setattr(pace, "MAX_PER_MINUTE", 3)
    for status in (200, 200, 200, 429):
        call("today", status=status)
