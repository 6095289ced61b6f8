"""Measures the lab, for docs/figures.md.

Usage: python -m tests.benchmarks.lab KNMI_FILE [FOLDER_OF_WORKOUT_LOGS]
"""

import csv
import json
import subprocess
import sys
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path
from time import perf_counter

import gymnasium
import numpy as np
import psutil
from scipy import stats

from scop_lab.agents import compiled, network
from scop_lab.agents.reinforce import Restriction
from scop_lab.trained.habits import time_shares
from tests.benchmarks.run import SCOP, run, show, side_by_side, timed
from tests.helpers import BASE, MONDAY, make_coach, write_settings
from tests.lab.lives import history, live, trained_file
from tests.lab.samples import knmi_text

WEEKS = 20_000


def training(weather):
    """The yardstick only acts, and is spared the learning."""
    environment = gymnasium.make("scop_lab.environment:scop/Runner-v0", weather=weather).unwrapped
    world, generator = environment.world, np.random.default_rng(1)
    weights = network.initial_weights(generator)

    def stepping(weeks=200):
        observation, _ = environment.reset(seed=1)
        for _ in range(weeks * 84):
            sends = generator.random() < network.send_chances(weights, observation)
            observation, *_ = environment.step(sends)

    for name, restriction in (("agent", Restriction(True)), ("environment", Restriction(False))):
        learn = partial(compiled.learn, world, compiled.life_of(world, 1, 0), restriction, WEEKS)
        ours, theirs = side_by_side(partial(timed, learn), lambda: timed(stepping) * WEEKS / 200)
        show(f"Stepping Gymnasium / training, limit in the {name}", theirs, ours, "at least 50")


def whole_paper(*words):
    start, peak = perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = [SCOP, "lab", "paper", "--json", *map(str, words)]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            psutil.wait_procs([process], 0.05)
        output.seek(0)
        results = json.load(output)
    print(
        f"{' '.join(map(str, words[2:])):<40}{perf_counter() - start:6.1f} s {peak / 1e6:5.0f} MB"
    )
    return results


def papers(weather, scratch):
    for scenario in ("flat", "peaks", "pooled"):
        picture = scratch / "figure.png"
        results = whole_paper("--weather", weather, "--scenario", scenario, "--plot", picture)
        for agent, mean in results["runs_per_week"].items():
            print(f"  {agent:<24}{mean:.3f}  {np.round(results['ci95'].get(agent, []), 2)}")
        print(f"  late: {results['late_restriction']}", flush=True)
    whole_paper("--weather", weather, "--weeks", 10 * WEEKS)
    (scratch / "forty years.txt").write_text(knmi_text(14_900))
    whole_paper("--runs", 20, "--weather", scratch / "forty years.txt")


def commands(scratch):
    homes = []
    for weeks in (500, 50):
        homes.append(home := scratch / f"home{weeks}")
        write_settings(home / "me", BASE)
        rows = "".join(f"{each.start.isoformat()},40,run\n" for each in history(weeks=weeks))
        (home / "log.csv").write_text(f"start,minutes,sport\n{rows}")
        run(SCOP, "--home", home, "import", home / "log.csv")
    for agent in ("planner", "reinforce"):
        each = (partial(run, SCOP, "--home", h, "lab", "train", "--agent", agent) for h in homes)
        show(f"scop lab train, {agent}, 10 years / 1", *side_by_side(*each, rounds=3), "")


def in_the_real_coach(scratch, years=6):
    """Under the default shield, with the runner whom the policies were made for."""
    policies = {"classic": "softmax"}
    for agent in ("planner", "reinforce"):
        (scratch / agent).mkdir()
        trained, policies[agent] = trained_file(scratch / agent, agent=agent, weeks=WEEKS)
        print(f"The model expects {trained.runs_per_week:.2f} runs a week of the {agent}")
    for name, policy in policies.items():
        coach, days, start = make_coach(policy=policy), 364 * years, perf_counter()
        sent = live(coach, trained.saved.habits, days)
        runs = np.bincount(
            [(each.day - MONDAY).days // 7 for each in coach.workouts()], minlength=days // 7
        )
        reminders = 7 * sum(each.kind == "reminder" for each in sent) / days
        print(
            f"{name:<12}{runs.mean():.2f} ± {1.96 * stats.sem(runs):.2f} runs and {reminders:.1f} "
            f"reminders a week, {(perf_counter() - start) / days * 1e3:.1f} ms a day"
        )


def hours_of_real_people(folder):
    """Each log's last quarter, from the rest: how likely each workout's weekday and hour was."""
    losses = []
    for path in sorted(folder.glob("*.csv")):
        with path.open() as file:
            starts = sorted(datetime.fromisoformat(row["start"]) for row in csv.DictReader(file))
        past, future = starts[: len(starts) * 3 // 4], starts[len(starts) * 3 // 4 :]
        hours = [each.hour for each in past]
        bell = stats.norm(np.mean(hours), np.std(hours) + 0.5).pdf(range(24)) + 1e-4
        gaussian = np.outer(np.bincount([each.weekday() for each in past], minlength=7) + 1, bell)
        shares = (time_shares(past), gaussian / gaussian.sum())
        losses.append([-np.mean([np.log(s[e.weekday(), e.hour]) for e in future]) for s in shares])
    table, gaussian = np.transpose(losses)
    print(
        f"Log loss of the hour: table {table.mean():.2f}, one Gaussian {gaussian.mean():.2f};",
        end="",
    )
    print(f" the table is better for {(table < gaussian).sum()} of {len(table)} people")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        training(sys.argv[1])
        commands(Path(scratch))
        in_the_real_coach(Path(scratch))
        for folder in sys.argv[2:]:
            hours_of_real_people(Path(folder))
        papers(sys.argv[1], Path(scratch))


if __name__ == "__main__":
    main()
