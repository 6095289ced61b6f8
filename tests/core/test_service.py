"""The real `scop run`, on the real clock."""

from datetime import UTC, datetime, timedelta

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

SKIPPING = """
from datetime import UTC, datetime, timedelta
from pathlib import Path
from scop_core import clock
skips = Path(__file__).with_name("skip an hour")
clock.utc_now = lambda: datetime.now(UTC) + timedelta(hours=skips.exists())
"""


def test_a_reminder_arrives_by_mail_and_a_workout_turns_the_next_into_praise(service, mailpit):
    mailpit.start()
    service.add(notifiers={"apprise": {"urls": [mailpit.url]}})
    (service.home / "plugins/skipping.py").write_text(SKIPPING)
    service.start()
    wait_for(lambda: "Sent reminder" in service.log)
    service.command("log", "30", "run")
    (service.home / "plugins/skip an hour").touch()
    (service.home / "ada/settings.toml").touch()  # which wakes it
    wait_for(lambda: len(mailpit.mails()) == 2)
    service.stop()
    with Coach.open(service.home / "ada") as coach:
        messages = coach.messages()[:2]
    assert [(m.kind, m.status) for m in messages] == [
        ("reminder", "sent"),
        ("congratulation", "sent"),
    ]
    assert [mail["Text"].strip() for mail in mailpit.mails()] == [m.text for m in messages]
    assert "example.org" not in service.log


def test_it_wakes_by_itself_when_a_reminder_is_due(service):
    service.add(later_minutes=1, spacing_minutes=1)
    due = datetime.now(UTC) + timedelta(seconds=4)
    with Coach.open(service.home / "ada") as coach:
        (reminder,) = coach.tick(due - 2 * MINUTE)
        coach.reply(reminder.id, "later", due - MINUTE)
    service.start()
    wait_for(lambda: "Sent reminder" in service.log)
    with Coach.open(service.home / "ada") as coach:
        assert coach.messages()[1].sent_at >= due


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
    service.add("bob")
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
