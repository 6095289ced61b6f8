"""The real `scop run`, on the real clock."""

import signal
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from time import sleep
from zoneinfo import ZoneInfo

import pytest

from scop_core import Coach
from scop_core.member import Member
from tests.helpers import (
    BASE,
    DAY,
    MINUTE,
    MONDAY,
    TUESDAY,
    at,
    wait_for,
    write_settings,
)

SCOP = Path(sys.executable).with_name("scop")


def daytime_zone():
    """A zone in which it is now about noon."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def due_now(reminders):
    """Classic settings whose window holds just these reminders, a minute apart, from now."""
    if datetime.now().second > 45:
        sleep(61 - datetime.now().second)
    now = datetime.now(ZoneInfo(daytime_zone()))
    return {
        "timezone": daytime_zone(),
        "window": f"{now:%H:%M}-{now + reminders * MINUTE:%H:%M}",
        "rest_days": [],
        "spacing_minutes": 1,
        "policy": {"floor_one_at": 0, "floor_two_at": 0},
        "shield": {"ramp": False},
    }


@pytest.fixture
def serve(tmp_path):
    processes, log = [], tmp_path / "service.log"

    def start():
        with log.open("w") as output:
            command = [SCOP, "--home", tmp_path, "run"]
            processes.append(subprocess.Popen(command, stdout=output, stderr=output))
        return processes[-1], log.read_text

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_reminder_arrives_by_mail_and_a_workout_turns_the_next_into_praise(
    tmp_path, serve, mailpit
):
    mailpit.start()
    write_settings(
        tmp_path / "ada", due_now(2) | {"notifiers": {"apprise": {"urls": [mailpit.url]}}}
    )
    service, log = serve()
    wait_for(mailpit.mails)
    subprocess.run([SCOP, "--home", tmp_path, "log", "30", "run"], check=True)
    wait_for(lambda: len(mailpit.mails()) == 2, seconds=70)
    service.send_signal(signal.SIGTERM)
    assert service.wait(10) == 0
    with Coach.open(tmp_path / "ada") as coach:
        messages = coach.messages()
    assert [(m.kind, m.status) for m in messages] == [
        ("reminder", "sent"),
        ("congratulation", "sent"),
    ]
    assert [mail["Text"].strip() for mail in mailpit.mails()] == [m.text for m in messages]
    assert "example.org" not in log()


def test_the_service_follows_the_home_and_stops_cleanly(tmp_path, serve):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/settings.toml").write_text("timezone = 3")
    write_settings(tmp_path / "ada", {"timezone": "UTC", "max_per_day": 0})
    service, log = serve()
    wait_for(lambda: "ada: Coaching, in UTC" in log() and "broken/settings.toml" in log())
    write_settings(tmp_path / "ada", {"timezone": "Asia/Tokyo", "max_per_day": 0})
    wait_for(lambda: "ada: Coaching, in Asia/Tokyo" in log())
    write_settings(tmp_path / "bob", due_now(1))
    wait_for(lambda: "[bob] " in log())
    service.send_signal(signal.SIGTERM)
    assert service.wait(10) == 0
    assert log().endswith("Stopped.\n")
    assert "Traceback" not in log()


def test_invalid_settings_leave_the_last_good_ones_even_across_a_restart(
    tmp_path, monkeypatch, capsys
):
    def tick(member, day):
        monkeypatch.setattr("scop_core.member.utc_now", lambda: at(day, "08:00"))
        member.tick()
        return capsys.readouterr().out

    folder = tmp_path / "ada"
    write_settings(folder, BASE | {"max_per_day": 0})
    member = Member(folder)
    tick(member, MONDAY)
    write_settings(folder, BASE | {"max_per_dy": 1})
    assert member.has_news()
    assert "settings have a mistake" in tick(member, TUESDAY)
    assert tick(Member(folder), MONDAY + 2 * DAY) == ""
    write_settings(folder, BASE | {"max_per_day": 1})
    tick(member, MONDAY + 3 * DAY)
    with Coach.open(folder) as coach:
        assert [each.settings["max_per_day"] for each in coach.decisions()] == [0, 0, 0, 1]
        assert coach.problems(at(MONDAY + 3 * DAY, "09:00")) == []
