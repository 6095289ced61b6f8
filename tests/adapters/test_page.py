"""The page, asked directly. test_browser.py looks at it in Chromium."""

import io
import re
from html import unescape

import pytest

from scop_adapters.page import app, effects, uploads
from scop_adapters.server import api
from scop_core import LABELS, Coach, Household, Workout
from scop_core.home import Home
from scop_core.host import Host
from tests.helpers import DAY, MINUTE, MONDAY, at, facts, open_coach, run_days
from tests.samples import zipped
from tests.service import add_person

VIEWS = ("/", "/history", f"/day/{MONDAY}", "/progress", "/effects", "/health")
RUN = {"date": "2027-01-03", "time": "18:30", "minutes": "45", "sport": "run"}
LOG = b"start,minutes,sport\n2026-11-03T18:30,40,run\n2026-11-05T18:30,35,swim\n"


class Visitor:
    def __init__(self, site, scop, name):
        self.client = site.test_client()
        scop("--person", name, "page", "laptop")
        self.token = scop.stdout.strip().partition("#")[2]
        assert self.client.post("/signin", data={"token": self.token}).status_code == 303
        self.key = re.search(r'name="key" value="(\w+)"', self.client.get("/").text)[1]

    def read(self, path, status=200):
        return text_of(self.client.get(path), status)

    def post(self, path, status=200, headers=None, **fields):
        data = {"key": self.key} | fields
        self.last = self.client.post(path, data=data, headers=headers, follow_redirects=True)
        return text_of(self.last, status)

    def undo(self):
        return self.post("/undo", told_at=re.search('"told_at" value="(.*?)"', self.last.text)[1])

    def upload(self, content, name="log.csv", **fields):
        return self.post("/upload", files=(io.BytesIO(content), name), **fields)


def text_of(response, status):
    assert response.status_code == status, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", "", response.text.replace("`", ""))).split())


@pytest.fixture
def serve(scop, request):
    def serve():
        household = Household(Home(scop.home), Host(scop.home / "plugins"), None).__enter__()
        request.addfinalizer(household.__exit__)
        return app.create_app(household, effects.Panels())

    return serve


@pytest.fixture
def site(scop, serve):
    """Ada and Bob have each had a reminder."""
    for name in ("ada", "bob"):
        add_person(scop.home, name, weekly_goal=3)
    scop("tick")
    return serve()


@pytest.fixture
def ada(site, scop):
    return Visitor(site, scop, "ada")


def writes(site):
    rules = (
        each
        for each in site.url_map.iter_rules()
        if "POST" in each.methods and each.rule != "/signin"
    )
    return [re.sub("<int.*?>", "1", each.rule) for each in rules]


def test_with_no_sign_in_nothing_can_be_read_or_changed(site, ada, scop):
    ada.post("/workout", **RUN)
    before, stranger = facts(scop.home / "ada"), site.test_client()
    cookie = ada.client.get_cookie("scop").value
    scop("--person", "bob", "page")
    bobs_name = scop.stdout.partition("#")[2].partition(".")[0]
    for forged in (
        "",
        cookie[:-1],
        ada.token,
        f"{bobs_name}.{cookie.partition('.')[2]}",
        "Li4vYWRh.x",
    ):
        stranger.set_cookie("scop", forged)
        answers = [stranger.get(path) for path in (*VIEWS, "/nothing")]
        answers += [stranger.post(path, data={"key": ada.key, **RUN}) for path in writes(site)]
        assert {(each.status_code, each.location) for each in answers} == {(303, "/signin")}
    assert stranger.post("/signin", data={"token": cookie}).status_code == 403
    assert facts(scop.home / "ada") == before


def test_another_persons_sign_in_opens_only_their_own(site, ada, scop):
    ada.post("/workout", **RUN | {"sport": "fencing"})
    before, bob = facts(scop.home / "ada"), Visitor(site, scop, "bob")
    for path in (*VIEWS, "/day/2027-01-03"):
        assert not re.search("fencing|ada\\b", bob.read(f"{path}?person=ada"), re.IGNORECASE)
    assert "no workout" in bob.post("/workout/1/delete", person="ada").lower()
    bob.post("/pause", 403, key=ada.key)
    assert facts(scop.home / "ada") == before


@pytest.mark.parametrize(
    "forgery",
    [
        {"key": ""},
        {"key": "é"},
        {"headers": {"Sec-Fetch-Site": "cross-site"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
        {"headers": {"Origin": "http://localhost:81"}},
        {"headers": {"Origin": "null"}},
    ],
)
def test_a_write_from_another_site_is_refused(site, ada, scop, forgery):
    before = facts(scop.home / "ada")
    for path in writes(site):
        assert "nothing was changed" in ada.post(path, 403, **RUN | forgery)
    assert facts(scop.home / "ada") == before


def test_the_cookie_is_no_token_and_ends_with_its_token(site, ada, scop):
    cookie = ada.client.get_cookie("scop")
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", False)
    the_api = api.create_app(site.extensions["household"]).test_client()
    assert (
        the_api.get("/api/today", headers={"Authorization": f"Bearer {cookie.value}"}).status_code
        == 401
    )
    proxied = site.test_client().post(
        "/signin", data={"token": ada.token}, headers={"Origin": "https://localhost"}
    )
    assert "Secure" in proxied.headers["Set-Cookie"]
    assert ada.client.get("/").headers["Cache-Control"] == "no-store"
    scop("--person", "ada", "token", "laptop", "--revoke")
    assert ada.client.get("/").location == "/signin"


def test_it_says_what_the_commands_say(ada, scop):
    def said(command):
        return scop.json("--person", "ada", command)

    assert said("today")["reason"] in ada.read("/")
    assert said("today")["messages"][0]["text"] in ada.read(f"/day/{MONDAY}")
    assert all(sentence in ada.read("/progress") for sentence in said("status")["learnt"])
    assert said("report")["summary"].replace("`", "") in ada.read("/effects")
    fixes = [each["fix"].replace("`", "") for each in said("doctor") if each["fix"]]
    assert fixes and all(
        fix in page for fix in fixes for page in (ada.read("/health"), ada.post("/health"))
    )


@pytest.mark.parametrize(
    ("answer", "effect"),
    [
        ("done", "You have trained today"),
        ("later", "come again at 10:00"),
        ("skip", "No more reminders today"),
        ("too_much", "will be gentle"),
    ],
)
def test_each_answer_takes_one_tap_and_can_be_undone(ada, scop, answer, effect):
    assert effect in ada.post("/reply", answer=answer, day=str(MONDAY))
    assert f'Took back "{LABELS[answer]}"' in ada.undo()
    assert facts(scop.home / "ada")["replies"] == []


def test_undo_takes_back_no_change_but_its_own(ada, scop):
    ada.post("/workout", **RUN)
    scop.now += MINUTE
    scop("--person", "ada", "log", "20", "swim")
    assert "nothing was undone" in ada.undo()
    assert len(facts(scop.home / "ada")["workouts"]) == 2
    scop.now += MINUTE
    assert "Undo" not in ada.post("/workout", **RUN)  # a repeat


def test_done_counts_again_after_its_workout_was_deleted(ada, scop):
    ada.post("/reply", answer="done", day=str(MONDAY))
    ada.post("/workout/1/delete")
    assert "You deleted" in scop("--person", "ada", "reply", "done", "--to", "1")
    assert "You have trained today" in ada.post("/reply", answer="done", day=str(MONDAY))


def test_a_workout_added_on_a_days_own_view_stays_on_that_day(ada):
    late = {"time": "00:30", "minutes": "40"}
    assert "Workouts Other, 40 min" in ada.post("/workout", day="2027-01-02", **late)
    assert ada.last.request.path == "/day/2027-01-02"
    assert "It counts for Friday" in ada.post("/workout", date="2027-01-02", **late)


def test_a_refused_workout_keeps_what_was_typed(ada):
    ada.post("/workout", **RUN | {"date": "2031-01-01", "sport": "fencing"})
    assert 'value="fencing"' in ada.last.text


def test_a_coming_pause_can_be_cancelled(ada, scop):
    for first in ("2027-02-01", "2027-03-01"):
        assert "Cancel this pause" in ada.post("/pause", first=first)
    ada.post("/pause/1/delete")
    assert [each["first"] for each in facts(scop.home / "ada")["pauses"]] == ["2027-03-01"]


def test_after_a_resume_today_no_longer_asks_for_one(ada, scop):
    ada.post("/pause", reason="injury", first=str(MONDAY), last=str(MONDAY))
    scop.now += DAY
    scop("tick")
    assert "Are you ready" in (page := ada.read("/")) and "waits for you" in page
    assert not re.search("Are you ready|waits for you", ada.post("/resume"))


def test_a_page_left_open_overnight_does_not_answer_for_the_new_day(ada, scop):
    scop.now += DAY
    assert "from an earlier day" in ada.post("/reply", answer="done", day=str(MONDAY))
    assert "No plan yet" in ada.read("/")
    assert len(facts(scop.home / "ada")["decisions"]) == 1


def test_a_pause_shows_until_it_is_ended(ada):
    assert "The coach is paused" in ada.post(
        "/pause", reason="illness", first="2027-01-02", last="2027-01-09"
    )
    assert "Saturday 9 January 2027, paused (illness)" in ada.client.get("/history").text
    assert "The coach is paused" not in ada.post("/resume")


def test_a_workout_is_added_corrected_and_deleted(ada, scop):
    def listed():
        return [
            (w["start"][:16], w["minutes"], w["activity"])
            for w in scop.json("--person", "ada", "workouts")
        ]

    assert "Workouts Run, 45 min, at 18:30" in ada.post("/workout", **RUN)
    old = {f"old_{key}": value for key, value in RUN.items()}
    assert "Nothing was changed" in ada.post("/workout/1", **RUN, **old)
    ada.post("/workout/1", **RUN | {"time": "07:15", "sport": "5 a side today"}, **old)
    assert listed() == [("2027-01-03T07:15", 45, "5 a side today")]
    (number,) = re.findall(
        r'formaction="/workout/(\d+)/delete', ada.client.get("/day/2027-01-03").text
    )
    scop.now += MINUTE
    assert "Deleted 45 minutes" in ada.post(f"/workout/{number}/delete")
    assert listed() == []
    assert "Sunday 3 January 2027" in ada.undo()
    assert len(listed()) == 1


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("/workout", RUN | {"date": "2031-01-01"}, "in the future"),
        ("/workout", RUN | {"minutes": "soon"}, "not a length"),
        ("/workout", RUN | {"time": "25:61"}, "not a date and time"),
        ("/workout/7", RUN, "7"),
        ("/pause", {"first": "2027-02-01", "last": "2027-01-01"}, "before it starts"),
        ("/reply", {"answer": "dome", "day": str(MONDAY)}, '"done"'),
        ("/upload", {}, "Choose a file"),
        ("/undo", {}, "nothing was undone"),
        ("/pause/7/delete", {}, "no pause"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(ada, scop, path, fields, cause):
    before = facts(scop.home / "ada")
    page = ada.client.post(path, data={"key": ada.key} | fields, follow_redirects=True).text
    assert cause in unescape(re.search(r'role="alert">\s*<p>(.*?)</p>', page, re.DOTALL)[1])
    assert facts(scop.home / "ada") == before


@pytest.mark.parametrize(
    "path",
    [
        "/day/soon",
        "/day/0001-01-01",
        "/history?month=9999-12",
        "/progress?until=x",
        "/static/../app.py",
    ],
)
def test_a_wrong_address_is_not_found(ada, path):
    assert "no such page" in ada.read(path, 404)


def test_an_upload_is_imported_once_and_leaves_no_file(ada, scop):
    assert "2 workouts added. Undo November 2026" in ada.upload(LOG, "../../bob/log.csv")
    scop.now += MINUTE
    assert "1 corrected, 1 known already" in ada.upload(LOG.replace(b",35,", b",50,"))
    assert "Took back" in ada.undo()
    ada.upload(zipped({"in/log.csv": LOG}), "export.zip")
    assert len(facts(scop.home / "ada")["workouts"]) == 2
    assert "notes.txt: It holds no workout" in ada.upload(b"hello", "notes.txt")
    assert "1 workout added" in ada.upload(b"date,minutes\n01/02/2026,30\n", date_order="dmy")
    assert not list(scop.home.rglob("*.csv")) and facts(scop.home / "bob")["workouts"] == []


def test_an_upload_past_a_limit_is_refused(ada, scop, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_WORKOUTS", 1)
    assert "at most 1 workouts" in ada.upload(LOG)
    monkeypatch.setattr(app, "MAX_UPLOAD_BYTES", 1000)
    assert "at most 50 MB" in ada.upload(LOG * 1000, status=413)
    assert facts(scop.home / "ada")["workouts"] == []


@pytest.mark.parametrize("preset", ["classic", "adaptive"])
def test_a_morning_reopens_just_as_it_was_until_a_late_fact_comes(preset, tmp_path):
    with open_coach(tmp_path, preset=preset, day_start="04:30") as coach:
        first = MONDAY + 60 * DAY  # over the change of the clocks
        run_days(coach, first, 120)
        for decision in coach.decisions()[::11]:
            reopened = coach.reopen(decision)
            assert reopened.is_as_logged
            if decision.drawn_dose == 1:
                minute = coach.settings.timetable.times(decision.day).minute(decision.instants[0])
                assert reopened.minute_chances[minute] == pytest.approx(decision.times_probability)
                assert reopened.minute_chances.sum() == pytest.approx(1)
        last = coach.decisions()[-1]
        coach.import_workouts([Workout(at(last.day - 2 * DAY, "18:00"), 40)], at(last.day, "22:00"))
        assert not coach.reopen(last).is_as_logged


def test_a_day_shows_what_the_shield_removed_and_every_view_stands_a_change_of_preset_and_zone(
    scop, serve
):
    with open_coach(scop.home / "ada", tone_ceiling="neutral") as coach:
        run_days(coach, MONDAY, 30)
    open_coach(
        scop.home / "ada", preset="adaptive", timezone="Asia/Tokyo", day_start="06:00"
    ).close()
    scop.now += 31 * DAY
    ada = Visitor(serve(), scop, "ada")
    monday, sunday = ada.read(f"/day/{MONDAY}"), ada.read(f"/day/{MONDAY + 6 * DAY}")
    assert "Removed: Sunday is a rest day" in sunday
    assert "hard Removed: your sternest tone is neutral" in monday and "1 ✓ drawn" in monday
    assert all(ada.read(path) for path in VIEWS)


def test_a_broken_brick_or_panel_is_shown_and_the_rest_still_works(scop, serve):
    add_person(scop.home, shield={"bad": True})
    (scop.home / "plugins/bad.py").write_text(
        "from scop_core import hookimpl\n"
        "class Bad:\n    start = update = limit = html = lambda *_: 1 / 0\n"
        "@hookimpl\ndef register_bricks(register):\n"
        "    register.shield('bad', Bad); register.panel('bad', Bad)"
    )
    scop("tick")
    ada = Visitor(serve(), scop, "ada")
    pages = {path: ada.read(path) for path in VIEWS}
    assert "The coach has 1 problem" in pages["/"]
    assert "Something needs fixing" in pages["/health"] and "ZeroDivisionError" in pages["/health"]
    assert "too early to tell" in pages["/effects"] and 'panel "bad" failed' in pages["/effects"]
    assert "Logged 45 minutes" in ada.post("/workout", **RUN)


def test_panels_are_made_once_a_day_on_a_copy(ada, scop, monkeypatch):
    coaches, copy = [], Coach.copy
    monkeypatch.setattr(Coach, "copy", lambda coach: coaches.append(copy(coach)) or coaches[-1])
    for days in (0, 0, 1):
        scop.now += days * DAY
        ada.read("/effects")
    assert [each.setup.person.folder for each in coaches] == [None, None]


def test_the_report_is_one_file_that_needs_nothing_else(scop, tmp_path):
    with open_coach(scop.home / "ada", trial=True, shield={"ignored": False}) as coach:
        run_days(coach, MONDAY, 70)
    scop.now += 70 * DAY
    summary = scop.json("report", "--html", tmp_path / "report.html")["summary"]
    html = (tmp_path / "report.html").read_text("utf-8")
    assert summary.replace("`", "") in " ".join(unescape(re.sub("<[^>]*>", "", html)).split())
    assert html.count('role="img"') == 7
    assert re.findall(r"(?:href|src)=\"([^\"]*)|url\(|@import|<script", html) == ["data:,"]
