"""Writes the fixture of a new format: a person's folder, with all that the coach can store.

Usage: python -m tests.formats.freeze NUMBER. Never change a fixture once it is released.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from scop_adapters.server.tokens import Tokens
from scop_core import Coach, Context, Span, Sync, Workout, to_json
from scop_core.export import tables
from tests.helpers import DAY, HOUR, MONDAY, Channel, Watch, at, open_coach, run
from tests.lab.lives import trained_file

NOW = at(MONDAY + 8 * DAY, "12:00")
SETTINGS = """\
format = {}
timezone = "Europe/Paris"
preset = "adaptive"
seed = 48151623
language = "fr"
day_start = "03:30"
plan_at = "07:30"
rest_days = ["sunday", "wednesday"]
week_start = "saturday"
slots = ["tuesday 18:30", "saturday 10:00-11:30"]
max_per_day = 2
max_per_week = 9
weekly_goal = 4
tone_ceiling = "firm"
min_minutes = 12
sports = ["run", "ride", "other"]
resting_heart_rate = 55
max_heart_rate = 185
refresh_seconds = 5.0
spacing_minutes = 45
late_minutes = 20
later_minutes = 90
injury_days = 10
trial = true
heartbeat_url = "https://monitor.example.org/ping"
window = {{ weekdays = "07:00-08:30, 17:00-21:00", friday = "17:00-01:00", sunday = "off" }}
timing = "hard_core"
filter = {{ particles = 10 }}
policy = {{ use = "trained", silence = 0.1 }}
utility = {{ price = 0.04 }}
shield = {{ ramp = false, overload = {{ ratio = 1.8 }} }}

[trackers]
garmin = true
intervals = {{ api_key = "key", athlete = "i1" }}
work = {{ use = "calendar", url = "https://example.org/work.ics", slots = ["gym"] }}
weather = {{ latitude = 48.85, longitude = 2.35 }}
folder = {{ path = "inbox", date_order = "dmy" }}

[notifiers]
ntfy = {{ topic = "a-long-random-topic", reply_topic = "another-random-topic" }}
telegram = {{ token = "1:a", chat_id = 1 }}
mqtt = {{ host = "localhost", username = "ada", password = "word" }}
apprise = {{ urls = ["mailtos://ada:word@example.org"] }}
"""


def live(folder):
    watch, phone = Watch(), Channel()
    options = watch.options | phone.options | {"plugins": [*watch.options["plugins"], phone.plugin]}
    for offset, answer in enumerate(["done", "later", "skip", None, "too_much", "injured", None]):
        day, preset = MONDAY + offset * DAY, "adaptive" if offset % 2 else "classic"
        noon, evening = at(day, "12:00"), at(day, "21:00")
        with open_coach(
            folder, "09:00", preset=preset, filter={"particles": 10}, **options
        ) as coach:
            if offset == 0:
                log = [Workout(noon - n * DAY, 40, "ride", 55, "fit") for n in (30, 9, 2)]
                coach.import_workouts(log, at(day, "07:00"), files={"log.fit": "[3, []]"})
            context = Context(busy=(Span(noon, noon + HOUR),), readiness=0.5, extra={"rain": [1]})
            ride = Workout(noon - 2 * DAY, 35, "ride", source_id="7", heart_rate=140)
            watch.answer = Sync([ride], noon - DAY, {day: context}, {"page": offset})
            watch.answer = OSError("It is down.") if offset == 3 else watch.answer
            run(coach, at(day, "08:00"), noon)
            if answer:
                (button,) = (b for b in phone.received[-1].buttons if b.answer == answer)
                coach.is_new(button.token, noon)
                coach.press(button.token, noon)
            run(coach, noon, evening)
            if offset == 6:
                coach.resume(evening)
                coach.pause(day + 9 * DAY, day + 12 * DAY, evening, "holiday")
                coach.correct_workout(coach.workouts()[1].id, evening, minutes=50)
                coach.delete_workout(coach.workouts()[0].id, evening + HOUR)
                coach.log_workout(noon, 25, "Zumba é", now=evening + 2 * HOUR)
    return phone.received[0].buttons[0].token


def freeze(number, target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "ada")
        tokens = {"button": live(folder), "api": Tokens(folder).issue("phone")}
        trained_file(folder)
        (folder / "settings.toml").write_text(SETTINGS.format(number))
        (folder / "wording.toml").write_text('neutral = ["Allez, {name}.", "On y va ?"]\n')
        with Coach.open(folder) as coach:
            coach.today(NOW)  # which saves checkpoints
            held = {"tables": tables(coach, NOW), "settings": coach.setup.record, "tokens": tokens}
        (target / "held.json").write_text(to_json(held) + "\n")
        with closing(sqlite3.connect(folder / "coach.db")) as db:
            for (name,) in db.execute("select name from sqlite_master where type = 'table'"):
                assert db.execute(f"select 1 from {name}").fetchone(), f"{name} has no row"
            (version,) = db.execute("pragma user_version").fetchone()
            lines = [*db.iterdump(), f"PRAGMA user_version = {version};\n"]
        (target / "coach.sql").write_text("\n".join(lines), "utf-8")
        for name in ("settings.toml", "wording.toml", "policy.json", "api-tokens.json"):
            (target / name).write_bytes((folder / name).read_bytes())


if __name__ == "__main__":
    freeze(int(sys.argv[1]), Path(__file__).with_name(sys.argv[1]))
