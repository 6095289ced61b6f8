"""Measures the figures of docs/figures.md, each side by side with its yardstick.

Usage: python -m tests.benchmarks.run PEER_PYTHON, where that Python has `particles` installed.
"""

import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

from scop_core import Coach, Dice, Workout
from scop_core.settings.options import written

ROUNDS = 9
DAY = timedelta(days=1)
START = datetime(2027, 1, 4, 6, tzinfo=UTC)
SETTINGS = {"timezone": "Europe/Paris", "seed": 1}
CLASSIC = SETTINGS | {"preset": "classic"}
SCOP = str(Path(sys.executable).with_name("scop"))


def timed(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def side_by_side(*contenders, rounds=ROUNDS):
    """The median seconds of each. They take turns, so that a busy machine slows all alike."""
    results = [[contender() for contender in contenders] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*results[1:], strict=True)]


def show(name, ours, yardstick, target, unit=1e3, label="ms"):
    figures = f"{ours * unit:9.3f} against {yardstick * unit:9.3f} {label}"
    print(f"{name:<52}{figures} = {ours / yardstick:6.3f}  {target}", flush=True)


def live(coach, start, days, seed=0):
    """Every tick that has work, and a workout on four days in ten."""
    trains = np.random.default_rng(seed).random(days) < 0.4
    now = start
    for offset in range(days):
        evening = start + offset * DAY + timedelta(hours=11)
        for until in (evening, start + (offset + 1) * DAY - timedelta(hours=2)):
            while (wake := coach.next_wake(now)) <= until:
                coach.tick(now := wake)
            if trains[offset] and until == evening:
                coach.log_workout(evening, 40, "run")


def history(days, end):
    offsets = np.flatnonzero(np.random.default_rng(days).random(days) < 0.4).tolist()
    return [Workout(end - (offset + 0.5) * DAY, 45, "run", source="log") for offset in offsets]


def make_home(folder, days, end):
    """A person who was coached for that many days."""
    (folder / "me").mkdir(parents=True)
    (folder / "me/settings.toml").write_text('timezone = "Europe/Paris"\nseed = 1\n')
    with Coach.open(folder / "me") as coach:
        live(coach, end - days * DAY, days)
    return folder


def filter_and_day(peer_python):
    coach = Coach.in_memory(CLASSIC)
    live(coach, START, 365)
    days = coach.days(START.date(), START.date() + 364 * DAY)
    for particles in (10_000, 1000):
        brick = Coach.in_memory(SETTINGS | {"filter": {"particles": particles}}).setup.bricks.filter
        command = [peer_python, str(Path(__file__).with_name("peer_filter.py"))]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(command, **pipes) as peer:
            print(json.dumps(peer_job(brick, days)), file=peer.stdin)
            ours, theirs, day = side_by_side(
                partial(filter_step, brick, days), partial(peer_step, peer), coached_day
            )
            check_same_model(brick, days, peer)
        show(
            f"Filter step, {particles:,} particles / `particles`",
            ours,
            theirs,
            "at most 1, aim 0.5",
        )
    show("Classic day in memory / `particles` step", day, theirs, "at most 10")
    show("Classic day in memory / own filter step", day, ours, "")


def peer_job(brick, days):
    def inputs(day):
        matrix, shift = brick.transition(day)
        features = brick.features(day.decision).tolist() if day.decision.drawn_dose else [0, 0, 0]
        facts = {"trained": day.trained, "ignored": len(day.ignored), "features": features}
        return {"matrix": matrix.tolist(), "shift": shift.tolist(), **facts}

    return {
        "model": written(brick),
        "particles": brick.particles,
        "mean": brick.prior_mean.tolist(),
        "std": brick.prior_std.tolist(),
        "noise": brick.noise_std.tolist(),
        "days": [inputs(day) for day in days],
    }


def run_filter(brick, days):
    state = brick.start(Dice(1, date.min, "prior"))
    for day in days:
        state = brick.update(state, day, Dice(1, day.date, "filter"))
    return state


def filter_step(brick, days):
    return timed(lambda: run_filter(brick, days)) / len(days)


def ask(peer):
    print(file=peer.stdin)
    return json.loads(peer.stdout.readline())


def peer_step(peer):
    return ask(peer)["seconds"]


def check_same_model(brick, days, peer):
    state = run_filter(brick, days)
    gap = np.abs(state.values @ state.weights - ask(peer)["means"])[:6].max()
    assert gap < 0.08, f"the two filters' final means differ by {gap}"


def coached_day(settings=CLASSIC):
    coach = Coach.in_memory(settings)
    live(coach, START, 28)  # past the ramp, which makes days cheaper
    return timed(lambda: live(coach, START + 28 * DAY, 182)) / 182


def presets():
    for name, changes in (("", {}), (", 3 a week", {"max_per_week": 3})):
        days = (partial(coached_day, each | changes) for each in (SETTINGS, CLASSIC))
        show(f"Adaptive day in memory / classic{name}", *side_by_side(*days), "at most 2")


def mornings(scratch):
    """Each is a fresh process's view: open the folder, plan the day, and close."""
    homes = [make_home(scratch / f"morning{days}", days, START) for days in (3650, 30)]
    offsets = [iter(range(10_000)) for _ in homes]

    def week(home, offset):
        seconds = 0
        for _ in range(7):
            with Coach.open(home / "me") as coach:
                seconds += timed(partial(coach.tick, START + next(offset) * DAY))
        return seconds / 7

    times = side_by_side(*map(partial, [week] * 2, homes, offsets))
    show("Morning, 10 coached years / a month", *times, "at most 1.5")

    def imported(days):
        coach = Coach.in_memory(SETTINGS)
        coach.import_workouts(history(days, START), START)
        coach.tick(START)
        return timed(lambda: [coach.tick(START + n * DAY) for n in range(1, 57)]) / 56

    times = side_by_side(partial(imported, 3650), partial(imported, 30))
    show("Morning, 10 imported years / a month", *times, "at most 1.5")
    megabytes = (homes[0] / "me/coach.db").stat().st_size / 1e6
    print(f"{'Database after 10 coached years':<52}{megabytes / 10:9.2f} MB a year  at most 3")


def run(*command, check=True):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return timed(lambda: subprocess.run(command, check=check, env=environment, **quiet))


def commands(scratch):
    today = datetime.now(UTC).replace(hour=6, minute=0, second=0, microsecond=0) - DAY
    yardstick = partial(run, sys.executable, "-c", "import numpy, sqlite_utils")
    for days in (30, 3650):
        home = make_home(scratch / f"commands{days}", days, today)
        times = side_by_side(partial(run, SCOP, "--home", home, "today"), yardstick, rounds=21)
        show(f"scop today, {days} days / importing libraries", *times, "at most 2")


def memory():
    def peak(days):
        coach = Coach.in_memory(SETTINGS)
        coach.import_workouts(history(days, START), START)
        tracemalloc.start()
        coach.tick(START)
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    show("Memory of a full replay, 10 years / 1", peak(3650), peak(365), "", 1e-6, "MB")


def main():
    filter_and_day(sys.argv[1])
    presets()
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (mornings, commands):
            benchmark(Path(scratch))
    memory()


if __name__ == "__main__":
    main()
