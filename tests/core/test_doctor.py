"""`scop doctor`, the heartbeat URL, and secrets kept outside the settings."""

import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from tests.helpers import DAY, HOUR, ROOT, wait_for
from tests.service import SCOP, add_person
from tests.stand_in import Status

BROKEN_RULE = """
from scop_core import hookimpl
class Rule:
    def limit(self, today): return 1 / 0
@hookimpl
def register_bricks(register): register.shield("broken", Rule)
"""


def troubles(scop, *words, fails=True):
    findings = scop.json("doctor", *words, fails=fails)
    return {f["area"]: f"{f['text']} {f['fix']}" for f in findings if f["level"] != "ok"}


@pytest.fixture
def ada(scop):
    add_person(scop.home)
    scop("tick")
    scop("backup")
    return scop


def test_a_sound_coach_has_no_trouble_and_a_new_one_only_warnings(ada):
    areas = {finding["area"] for finding in ada.json("doctor")}
    assert areas >= {"settings", "plugins", "database", "clock", "service", 'notifier "console"'}
    assert troubles(ada, fails=False) == {}
    add_person(ada.home, "bob")
    assert set(troubles(ada, fails=False)) == {"backups", "service"}


def test_a_dead_service_and_a_clock_that_went_back(ada):
    ada.now += HOUR
    assert "last ran on 2027-01-04 at 09:00" in troubles(ada)["service"]
    ada.now -= DAY
    assert "timedatectl" in troubles(ada)["clock"]


def test_bad_settings_do_not_hide_a_broken_plugin_or_brick(ada):
    (ada.home / "plugins/typo.py").write_text("import nothing_here")
    (ada.home / "plugins/rule.py").write_text(BROKEN_RULE)
    add_person(ada.home, shield={"broken": True})
    texts = ada("doctor", fails=True)
    assert ("nothing_here" in texts, "ZeroDivisionError" in texts) == (True, True)
    add_person(ada.home, max_per_dy=1)
    assert "max_per_day" in troubles(ada)["settings"]
    assert "nothing_here" in troubles(ada)["plugins"]


def test_trackers_and_channels_are_tried_and_nothing_is_sent_unasked(ada, ntfy, stand_in):
    calendar = {"calendar": {"url": f"{stand_in.url}/hunter2.ics"}}
    add_person(ada.home, trackers=calendar, notifiers=ntfy.settings())
    found = troubles(ada)
    assert "answered 404" in found['tracker "calendar"']
    assert "could not be reached" in found['notifier "ntfy"']
    ntfy.start()
    add_person(ada.home, notifiers=ntfy.settings())
    ada.now = max(ada.now, datetime.now(UTC)) + DAY
    assert 'ahead of that of the notifier "ntfy"' in troubles(ada)["clock"]
    assert ntfy.messages() == ntfy.messages(topic="ada-replies-secret") == []
    troubles(ada, "--send")
    assert len(ntfy.messages()) == 1


def test_the_heartbeat_url_is_called_only_while_the_coach_can_reach_the_person(scop, stand_in):
    stand_in.routes["/ping"], stand_in.routes["/hook"] = b"OK", Status(401)
    url = {"heartbeat_url": f"{stand_in.url}/ping/hunter2"}
    hook = {"apprise": {"urls": [f"json://127.0.0.1:{stand_in.port}/hook"]}}
    add_person(scop.home, **url)
    (scop.home / "plugins/rule.py").write_text(BROKEN_RULE)
    calls = []
    for changes in ({}, {"notifiers": hook}, {}, {"shield": {"broken": True}}, {}):
        add_person(scop.home, **url | changes)
        scop("tick")
        calls.append(len(stand_in.asked("/ping")))
        scop.now += DAY
    assert calls == [1, 1, 2, 2, 3]
    stand_in.routes["/ping"] = Status(404)
    scop("tick")
    status = scop("status") + scop("decisions", "--json")
    assert ("Problem with the heartbeat URL" in status, "hunter2" in status) == (True, False)


@pytest.mark.parametrize("place", ["env", "file", "credential"])
def test_a_secret_can_be_kept_elsewhere_and_is_still_masked(scop, stand_in, monkeypatch, place):
    stand_in.routes["/"] = {}
    url = f"json://127.0.0.1:{stand_in.port}/hunter2"
    forms = {"env": {"env": "HOOK"}, "file": {"file": "hook"}, "credential": {"file": "$KEYS/hook"}}
    add_person(scop.home, notifiers={"apprise": {"urls": [forms[place]]}, "console": True})
    assert "[ada] " in scop("tick")
    assert "Logged" in scop("log", "--at", "yesterday")
    advice = "urls: The variable HOOK is not set" if place == "env" else "could not be read"
    assert advice in troubles(scop)['notifier "apprise"']
    monkeypatch.setenv("HOOK", url)
    monkeypatch.setenv("KEYS", str(scop.home / "ada"))
    (scop.home / "ada/hook").write_text(f"\ufeff{url}\r\n")
    scop.now += HOUR
    output = scop("tick") + scop("doctor") + scop("export", "--json")
    assert (len(stand_in.asked("/hunter2")), "hunter2" in output) == (1, False)
    assert "hunter2" not in (scop.home / "ada/.last-good-settings").read_text()


def test_the_service_follows_a_secrets_file(service, stand_in):
    stand_in.routes["/"] = b"OK"
    service.add(heartbeat_url={"file": "monitor"})
    service.start()
    wait_for(lambda: "could not be read" in service.log)
    (service.home / "ada/monitor").write_text(f"{stand_in.url}/ping")
    wait_for(lambda: stand_in.asked("/ping"), seconds=5)


def test_the_systemd_unit_is_valid_and_hardened(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    unit = tmp_path / "scop.service"
    unit.write_text(
        (ROOT / "config/scop.service").read_text().replace("/opt/scop/bin/scop", str(SCOP))
    )
    for check in (["verify"], ["security", "--offline=true", "--threshold=15"]):
        result = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert (result.returncode, "scop.service:" in result.stderr) == (0, False), result.stdout
