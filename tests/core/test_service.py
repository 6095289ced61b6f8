"""The real `scop run`, on the real clock."""

from datetime import datetime
from time import sleep
from zoneinfo import ZoneInfo

from scop_core import Coach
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
from tests.service import daytime_zone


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


def test_a_reminder_arrives_by_mail_and_a_workout_turns_the_next_into_praise(service, mailpit):
    mailpit.start()
    write_settings(
        service.home / "ada", due_now(2) | {"notifiers": {"apprise": {"urls": [mailpit.url]}}}
    )
    service.start()
    wait_for(mailpit.mails)
    service.command("log", "30", "run")
    wait_for(lambda: len(mailpit.mails()) == 2, seconds=70)
    service.stop()
    with Coach.open(service.home / "ada") as coach:
        messages = coach.messages()
    assert [(m.kind, m.status) for m in messages] == [
        ("reminder", "sent"),
        ("congratulation", "sent"),
    ]
    assert [mail["Text"].strip() for mail in mailpit.mails()] == [m.text for m in messages]
    assert "example.org" not in service.log


def test_the_service_follows_the_home_and_stops_cleanly(service):
    (service.home / "broken").mkdir()
    (service.home / "broken/settings.toml").write_text("timezone = 3")
    write_settings(service.home / "ada", {"timezone": "UTC", "max_per_day": 0})
    service.start()
    wait_for(
        lambda: "ada: Coaching, in UTC" in service.log and "broken/settings.toml" in service.log
    )
    write_settings(service.home / "ada", {"timezone": "Asia/Tokyo", "max_per_day": 0})
    wait_for(lambda: "ada: Coaching, in Asia/Tokyo" in service.log)
    write_settings(service.home / "bob", due_now(1))
    wait_for(lambda: "[bob] " in service.log)
    service.stop()
    assert service.log.endswith("Stopped.\n")


def test_invalid_settings_leave_the_last_good_ones_even_across_a_restart(scop):
    def tick(day, fails=False):
        scop.now = at(day, "08:00")
        return scop("tick", fails=fails)

    folder = scop.home / "ada"
    write_settings(folder, BASE | {"max_per_day": 0})
    tick(MONDAY)
    write_settings(folder, BASE | {"max_per_dy": 1})
    assert "settings have a mistake" in tick(TUESDAY, fails=True)
    output = tick(MONDAY + 2 * DAY, fails=True)
    assert ("0 messages sent" in output, "max_per_dy" in output) == (True, True)
    write_settings(folder, BASE | {"max_per_day": 1})
    tick(MONDAY + 3 * DAY)
    with Coach.open(folder) as coach:
        assert [each.settings["max_per_day"] for each in coach.decisions()] == [0, 0, 0, 1]
        assert coach.problems(at(MONDAY + 3 * DAY, "09:00")) == []
