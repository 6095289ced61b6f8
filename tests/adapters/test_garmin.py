"""The real `garminconnect` library, against a stand-in for Garmin."""

import json
from datetime import timedelta
from urllib.parse import parse_qs

import click
import garminconnect.client
import pytest

from scop_adapters.garmin import account
from scop_adapters.garmin.tracker import PAGE
from scop_core import extras
from tests.helpers import DAY, HOUR, MONDAY, ROOT, TUESDAY, at, open_coach, run, run_days
from tests.stand_in import HANG, HANG_UP, Status

LIST = "/activitylist-service/activities/search/activities"
LAST_USED = "/device-service/deviceservice/mylastused"
READINESS = "/metrics-service/metrics/trainingreadiness"
STATUS = "/metrics-service/metrics/trainingstatus"
CALENDAR = "/calendar-service/year"
NOW = at(MONDAY, "08:00")


def activity(number, start):
    return {
        "activityId": 20_000_000_000 + number,
        "startTimeGMT": f"{start:%Y-%m-%d %H:%M:%S}",
        "startTimeLocal": f"{start + HOUR:%Y-%m-%d %H:%M:%S}",
        "activityType": {"typeKey": "trail_running"},
        "duration": 2400.0,
        "activityTrainingLoad": 80.5,
    }


class Garmin:
    """Its tokens change at each refresh, and the old ones die."""

    def __init__(self, server):
        self.server, self.generation, self.refresh_failure = server, 1, None
        self.activities = [activity(1, NOW - 20 * HOUR)]
        self.data = {
            LIST: lambda r: self.activities[int(r.query["start"]) :][: int(r.query["limit"])],
            LAST_USED: {"lastUsedDeviceUploadTime": (NOW - HOUR).timestamp() * 1000},
            "/userprofile-service": {"displayName": "ada", "userData": {}},
            **dict.fromkeys((READINESS, STATUS, CALENDAR), Status(204)),
        }
        server.routes |= {"/mobile/api/login": self.login, "/mobile/api/mfa": self.mfa}
        server.routes |= {"/token": self.token, **dict.fromkeys(self.data, self.answer)}

    def login(self, request):
        is_right = json.loads(request.body)["password"] == "hunter2"
        return {
            "responseStatus": {"type": "MFA_REQUIRED" if is_right else "INVALID_USERNAME_PASSWORD"}
        }

    def mfa(self, request):
        is_right = json.loads(request.body)["mfaVerificationCode"] == "123456"
        return {
            "responseStatus": {"type": "SUCCESSFUL" if is_right else "INVALID"},
            "serviceTicketId": "ST",
        }

    def token(self, request):
        form = parse_qs(request.body)
        if "service_ticket" not in form and self.refresh_failure:
            return self.refresh_failure
        self.generation += 1
        return {
            "access_token": f"access{self.generation}",
            "refresh_token": f"refresh{self.generation}",
        }

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer access{self.generation}":
            return Status(401)
        answer = next(value for path, value in self.data.items() if request.path.startswith(path))
        return answer(request) if callable(answer) else answer


def point_library_at(url, monkeypatch):
    real = account.new_client

    def on_loopback():
        garmin = real()
        for name, value in vars(garmin.client).items():
            if str(value).startswith("https://"):
                setattr(garmin.client, name, url + "/token" * (name == "_di_token_url"))
        return garmin

    monkeypatch.setattr(account, "new_client", on_loopback)
    # Older releases keep these two in constants.
    monkeypatch.setattr(garminconnect.client, "DI_TOKEN_URL", f"{url}/token", raising=False)
    monkeypatch.setattr(garminconnect.client, "IOS_SERVICE_URL", url, raising=False)


@pytest.fixture
def garmin(stand_in, monkeypatch):
    point_library_at(stand_in.url, monkeypatch)
    return Garmin(stand_in)


@pytest.fixture
def coach(garmin, tmp_path):
    """Logged in already."""
    tokens = {"di_token": "access1", "di_refresh_token": "refresh1", "di_client_id": "client"}
    (tmp_path / account.TOKEN_FILE).write_text(json.dumps(tokens))
    return open_coach(tmp_path, "09:00", "12:00", trackers={"garmin": True}, refresh_seconds=1.5)


def test_login_with_mfa_keeps_private_tokens_and_fetches_the_whole_history(garmin, scop):
    garmin.activities = [activity(n, NOW - n * DAY) for n in range(1, 7 * PAGE + 4)]
    scop("init", "--timezone", "Europe/Paris", "--yes")
    output = scop("garmin", "login", typed="ada@example.org\nhunter2\n123456\n")
    assert "300 workouts so far" in output
    assert "703 workouts added" in output
    assert (scop.home / "me" / account.TOKEN_FILE).stat().st_mode & 0o777 == 0o600
    stored = b"".join(path.read_bytes() for path in (scop.home / "me").iterdir())
    assert b"hunter2" not in stored + output.encode()
    newest = scop.json("workouts")[-1]
    assert (newest["load"], newest["sport"], newest["sources"]) == (
        80.5,
        "run",
        ["garmin:20000000001"],
    )

    garmin.server.requests.clear()
    assert "100 known already" in scop("sync")
    assert len(garmin.server.asked(LIST)) == 1
    assert "has synced up to Mon 04 Jan 07:00" in scop("status")
    scop("garmin", "logout")
    assert "scop garmin login" in scop("sync", fails=True)


@pytest.mark.parametrize(
    ("typed", "cause"), [("wrong\n", "e-mail and password"), ("hunter2\n000000\n", "that code")]
)
def test_a_failed_login_says_why_and_stores_nothing(garmin, scop, typed, cause):
    scop("init", "--yes")
    assert cause in scop("garmin", "login", "--email", "ada@example.org", typed=typed, fails=True)
    assert not (scop.home / "me" / account.TOKEN_FILE).exists()


def test_giving_up_at_the_code_is_no_fault_of_garmins(garmin, tmp_path):
    def give_up():
        raise click.Abort

    with pytest.raises(click.Abort):
        account.log_in(tmp_path, "ada@example.org", "hunter2", give_up)


def test_a_blocked_login_says_to_wait(garmin, scop, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    garmin.server.routes = {"/": Status(429)}
    scop("init", "--yes")
    assert "Wait some hours" in scop(
        "garmin", "login", typed="ada@example.org\nhunter2\n", fails=True
    )


def test_a_refresh_is_saved_and_no_password_is_ever_tried(garmin, coach, tmp_path):
    garmin.generation += 1
    assert coach.sync(NOW, "garmin").tally.added == 1
    assert json.loads((tmp_path / account.TOKEN_FILE).read_text())["di_refresh_token"] == "refresh3"
    assert coach.sync(NOW, "garmin").problem is None
    assert (len(garmin.server.asked("/token")), garmin.server.asked("/login")) == (1, [])


def test_an_expired_login_gives_one_notice_that_says_what_to_do(garmin, coach):
    garmin.generation, garmin.refresh_failure = 9, Status(400)
    (notice,) = (message for message in run_days(coach, MONDAY, 5) if message.kind == "notice")
    assert "expired" in notice.text
    assert "`scop garmin login`" in notice.text
    assert garmin.server.asked("/login") == []


@pytest.mark.parametrize(
    ("failure", "cause"),
    [(Status(503), "answered 503"), (Status(429), "too many"), (HANG_UP, "could not be reached")],
)
def test_a_refresh_that_fails_for_now_asks_for_no_new_login(garmin, coach, failure, cause):
    garmin.generation, garmin.refresh_failure = 9, failure
    assert cause in coach.sync(NOW, "garmin").problem
    assert coach.messages() == []
    garmin.refresh_failure = None
    assert coach.sync(NOW + HOUR, "garmin").tally.added == 1


def test_after_a_429_garmin_is_left_alone(garmin, coach):
    garmin.data[LAST_USED] = Status(429)
    for minutes in (0, 5, 14):
        assert coach.sync(NOW + timedelta(minutes=minutes), "garmin").problem
    assert len(garmin.server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Status(500), "answered 500"),
        (Status(204), "not answer with a list"),
        (b"<html>", "no sense"),
        (HANG, "no answer"),
    ],
)
def test_a_failure_loses_nothing_makes_no_miss_and_stops_no_reminder(garmin, coach, answer, cause):
    run(coach, NOW, at(MONDAY, "08:30"))
    garmin.data |= {
        LIST: answer,
        LAST_USED: {"lastUsedDeviceUploadTime": (NOW + DAY).timestamp() * 1000},
    }
    assert [message.kind for message in run(coach, at(TUESDAY, "08:00"), at(TUESDAY, "09:00"))] == [
        "reminder"
    ]
    assert cause in coach.problems(at(TUESDAY, "09:00"))[0].text
    assert (len(coach.workouts()), coach.days(MONDAY, MONDAY)[0].outcome) == (1, None)


def test_an_empty_list_loses_nothing_and_a_server_that_ignores_paging_ends(garmin, coach):
    garmin.data[LIST] = [activity(n, NOW - n * HOUR * 2) for n in range(1, PAGE + 1)]
    assert coach.sync(NOW, "garmin").has_more is False
    assert coach.sync(NOW, "garmin").tally.known == PAGE
    garmin.data[LIST] = []
    assert coach.sync(NOW, "garmin").problem is None
    assert len(coach.workouts()) == PAGE


def test_a_day_is_known_only_once_the_watch_has_synced(garmin, coach):
    outcomes = []
    for synced in ("20:00", "22:00"):
        garmin.data[LAST_USED] = {"lastUsedDeviceUploadTime": at(MONDAY, synced).timestamp() * 1000}
        coach.sync(at(TUESDAY, "08:00"), "garmin")
        outcomes.append(coach.days(MONDAY, MONDAY)[0].outcome)
    assert outcomes == [None, False]


@pytest.mark.parametrize(
    ("phrase", "day", "overloaded"),
    [
        ("OVERREACHING_2", MONDAY, True),
        ("PRODUCTIVE_6", MONDAY, False),
        ("STRAINED_1", MONDAY - 9 * DAY, None),
    ],
)
def test_readiness_status_and_scheduled_workouts(garmin, coach, phrase, day, overloaded):
    watch = {
        "primaryTrainingDevice": True,
        "calendarDate": str(day),
        "trainingStatusFeedbackPhrase": phrase,
    }
    bike = {"calendarDate": str(MONDAY), "trainingStatusFeedbackPhrase": "DETRAINING"}
    items = [
        {"date": str(MONDAY), "itemType": "fbtAdaptiveWorkout"},
        {"date": str(TUESDAY), "itemType": "nap"},
    ]
    garmin.data |= {
        READINESS: [
            {"score": 30, "inputContext": "AFTER_POST_EXERCISE_RESET"},
            {"score": 80, "inputContext": "AFTER_WAKEUP_RESET"},
        ],
        STATUS: {"mostRecentTrainingStatus": {"latestTrainingStatusData": {"1": bike, "2": watch}}},
        CALENDAR: {"calendarItems": items},
    }
    assert coach.plan(NOW).available is not bool(overloaded)
    monday, tuesday = (each.context for each in coach.days(MONDAY, TUESDAY))
    assert (monday.readiness, monday.overloaded, len(monday.slots), tuesday.slots) == (
        0.8,
        overloaded,
        1,
        (),
    )
    assert garmin.server.asked(CALENDAR)[0].path.endswith("/2027/month/0")


@pytest.mark.parametrize(("reason", "readiness"), [(None, 0.8), ("UPDATE_REALTIME", None)])
def test_a_watch_that_labels_no_readiness_gives_its_earliest(garmin, coach, reason, readiness):
    garmin.data[READINESS] = [{"score": score, "inputContext": reason} for score in (30, 80)]
    coach.sync(NOW, "garmin")
    assert coach.days(MONDAY, MONDAY)[0].context.readiness == readiness


def test_workouts_are_kept_when_only_the_readiness_fails(garmin, coach):
    garmin.data[READINESS] = Status(500)
    result = coach.sync(NOW, "garmin")
    assert (result.tally.added, "Readiness" in result.problem) == (1, True)


def test_a_missing_extra_gives_the_install_command(scop, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    scop("init", "--yes")
    assert f"pip install '{ROOT}[garmin]'" in scop("garmin", "login", fails=True)
