"""Times every command, route, view and Python call, with a month, a year and ten years of data.

Usage: python -m tests.benchmarks.interfaces [SEED]. Another seed gives another simulated life.
"""

import itertools
import shlex
import shutil
import sys
import tempfile
from contextlib import ExitStack, chdir
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from scop_core import Coach, Context, Span, Sync, Workout
from tests.benchmarks.page import VIEWS, signed_in
from tests.benchmarks.run import SCOP, run, side_by_side, timed
from tests.helpers import BASE, DAY, HOUR, MINUTE, Watch, open_coach, wait_for, write_settings
from tests.helpers import run as tick_through
from tests.service import Service

SIZES = (30, 365, 3650)
NOW = datetime.now(UTC)
SETTINGS = BASE | {"preset": "adaptive", "trial": True, "slots": ["tuesday 18:30"]}
# In an order in which each has something to work on
COMMANDS = (
    *("--help", "today", "status", "tick", "workouts", "workouts --json", "decisions"),
    *("decisions --json", "plugins", "doctor", "page", "token", "log 45 run --at {day}"),
    *("log --undo", "reply skip --day {day}", "pause --from {day} --days 2", "resume"),
    *("import {log}", "backup", "export {new}", "export {new} --format trial", "report --json"),
    *("report", "report --html {new}.html", "backtest --json", "backtest", "lab train"),
    *("decisions --verify", "what-if max_per_day=1", "restore {backup}"),
)
ROUTES = {"today": None, "status": None, "health": None, "resume": {}}
ROUTES |= {"workout": {"minutes": 30, "start": "{day}"}, "pause": {"first": "{day}", "days": 1}}
ROUTES |= {"reply": {"answer": "skip", "day": "{day}"}}
serials = itertools.count()


def lived(home, days, seed):
    """With a watch, a calendar and the weather, replies, illnesses, and late and double records."""
    luck, watch = np.random.default_rng(seed), Watch()
    coach = open_coach(home / "me", **SETTINGS, **watch.options)
    with coach, coach.at_one_moment():
        for day in (coach.day_of(NOW) - n * DAY for n in range(days, 0, -1)):
            times, late = coach.settings.timetable.times(day), int(luck.random() < 0.1) * 2 * DAY
            start = times.start + int(luck.integers(4 * 60, 16 * 60)) * MINUTE
            weather = {"weather": {"precipitation": luck.exponential(0.1, 24).round(1).tolist()}}
            context = Context(busy=(Span(start - 3 * HOUR, start - HOUR),), extra=weather)
            watch.answer = Sync([], times.start, {day: context})
            for message in tick_through(coach, times.start, start):
                if message.kind == "reminder" and luck.random() < 0.3:
                    coach.reply(message.id, str(luck.choice(["skip", "later", "done"])), start)
            if luck.random() < 0.45:
                watch.answer = Sync([Workout(start - late, 40, "run", source_id=day)], start)
                coach.sync(start, "watch")
                if luck.random() < 0.2:
                    coach.log_workout(start - late, 42, "run", now=start)
            if luck.random() < 0.01:
                coach.pause(day - 3 * DAY, day + 3 * DAY, start, "illness")
            tick_through(coach, start, times.end - MINUTE)
    write_settings(home / "me", SETTINGS)
    return home


def filled(text):
    """So that no round is a mere repeat."""
    number = next(serials)
    day = f"{NOW - (2 + number % 25) * DAY:%Y-%m-%d}"
    Path("log.csv").write_text(f"start,minutes,sport\n{day}T05:{number % 60:02},20,swim\n")
    return text.format(day=day, new=f"new{number}", log="log.csv", backup="{backup}")


def compare(name, works, rounds):
    month, year, decade = (1e3 * each for each in side_by_side(*works, rounds=rounds))
    print(f"{name:<38}{month:9.1f}{year:9.1f}{decade:9.1f} ms{decade / year:7.1f}", flush=True)


def commands(homes):
    def once(home, line):
        backup = max((home / "me").glob("backups/scop-*.zip"), default="")
        words = shlex.split(filled(line).format(backup=backup))
        return run(SCOP, "--home", home, *words, check=words[0] not in ("what-if", "doctor"))

    for line in COMMANDS:
        compare(f"scop {line}", [partial(once, home, line) for home in homes], 3)


def served(homes):
    def call(service, token, path):
        body = ROUTES[path] and {
            k: filled(v) if v == "{day}" else v for k, v in ROUTES[path].items()
        }
        return timed(lambda: service.api(path, token, body).raise_for_status())

    with ExitStack() as stack:
        services = [stack.enter_context(Service(home)) for home in homes]
        for service in services:
            (service.home / "me/heartbeat").unlink(missing_ok=True)
            service.start()
            wait_for((service.home / "me/heartbeat").exists)
        tokens = [service.command("token").strip() for service in services]
        gets = list(map(signed_in, services))
        for path in VIEWS:
            compare(path, [partial(timed, partial(get, path)) for get in gets], 15)
        for path in ROUTES:
            pairs = zip(services, tokens, strict=True)
            compare(f"/api/{path}", [partial(call, *pair, path) for pair in pairs], 15)
        for service in services:
            service.stop()


def calls(homes):
    """Each on a coach that was just opened, which is its worst case."""

    def past():
        return datetime.fromisoformat(filled("{day}T06:00Z"))

    def change_and_undo(coach):
        workout = coach.workouts(last_few=9)[0]
        coach.correct_workout(workout.id, NOW, minutes=50)
        coach.undo_log(NOW)
        coach.delete_workout(workout.id, NOW + MINUTE)
        coach.undo_last(NOW + MINUTE, "workout")

    table = {"open": lambda coach: Coach.open(coach.setup.person.folder).close()}
    for name in ("tick", "next_wake", "plan", "today", "problems", "forecast", "learnt"):
        table[name] = lambda coach, name=name: getattr(coach, name)(NOW)
    for name in ("usual_week", "resume", "scored"):
        table[name] = lambda coach, name=name: getattr(coach, name)(NOW)
    for name in ("last_told_at", "decisions", "messages", "workouts", "replies", "pauses", "copy"):
        table[name] = lambda coach, name=name: getattr(coach, name)()
    table |= {
        "decision": lambda coach: coach.decision(past()),
        "days, a month": lambda coach: coach.days(NOW - 30 * DAY, NOW),
        "reopen": lambda coach: coach.reopen(coach.decision(past())),
        "replay, a week": lambda coach: list(coach.replay(first=NOW - 7 * DAY)),
        "log_workout": lambda coach: coach.log_workout(past(), 30, now=NOW),
        "import_workouts": lambda coach: coach.import_workouts(
            [Workout(past(), 9, source="x")], NOW
        ),
        "correct, delete and undo": change_and_undo,
        "reply": lambda coach: coach.reply(None, "too_much", NOW, day=past()),
        "pause": lambda coach: coach.pause(day := past(), day, NOW),
    }

    def once(home, call):
        with Coach.open(home / "me") as coach:
            return timed(partial(call, coach))

    for name, call in table.items():
        compare(f"Coach.{name}", [partial(once, home, call) for home in homes], 5)


def main(scratch, seed):
    homes = [lived(scratch / str(days) / "home", days, seed) for days in SIZES]
    print(f"{'':<38}{'a month':>9}{'a year':>9}{'ten':>9}{'ratio':>10}")
    for benchmark in (calls, served, commands):
        name = benchmark.__name__
        benchmark([shutil.copytree(home, home.parent / name / "home") for home in homes])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place, chdir(place):
        main(Path(place), int(sys.argv[1]) if sys.argv[1:] else 1)
