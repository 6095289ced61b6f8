"""Fits the weights of the risk `rhythm` to real logs, and scores each person on the others' fit.

Usage: python -m tests.benchmarks.forecasts FOLDER_OF_WORKOUT_LOGS
"""

import csv
import sys
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.special import expit

from scop_core import Day, Workout
from scop_plugins.adaptive.risk import RhythmRisk

GROUPS = {"level": (1, 2), "weekdays": (3, 4), "recovery and lapses": (5, 6, 7)}


def days_of(path):
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if float(row["minutes"]) >= 10]
    starts = (datetime.fromisoformat(row["start"] + "+00:00") for row in rows)
    found = {(start - timedelta(hours=4)).date(): (Workout(start, 30),) for start in starts}
    dates = map(date.fromordinal, range(min(found).toordinal(), max(found).toordinal() + 1))
    return [Day(day, known=True, workouts=found.get(day, ())) for day in dates]


def table(days):
    risk, rows = RhythmRisk(), []
    state = risk.start()
    for day in days:
        rows.append(state.features(day.date.weekday()))
        state = risk.update(state, day)
    return np.array(rows, float), np.array([day.trained for day in days], float)


def fit(tables):
    """By Newton's method, with each person weighing the same."""
    features, outcomes = map(np.concatenate, zip(*tables, strict=True))
    shares = np.concatenate([np.full(len(y), 1 / len(y)) for _, y in tables])
    weights = np.zeros(features.shape[1])
    for _ in range(8):
        chances = expit(features @ weights)
        curvature = features.T * (shares * chances * (1 - chances)) @ features
        weights += np.linalg.solve(curvature, features.T @ (shares * (outcomes - chances)))
    return weights


def left_out_loss(tables, without=()):
    tables, losses = [(np.delete(x, without, axis=1), y) for x, y in tables], []
    for person, (features, outcomes) in enumerate(tables):
        chances = expit(features @ fit(tables[:person] + tables[person + 1 :]))
        losses.append(-np.log(np.where(outcomes, chances, 1 - chances)).mean())
    return np.mean(losses)


if __name__ == "__main__":
    tables = [table(days_of(path)) for path in sorted(Path(sys.argv[1]).glob("*.csv"))]
    print("weights", fit(tables).round(2).tolist())
    print(f"Log loss, each person left out: {left_out_loss(tables):.4f}")
    for name, columns in GROUPS.items():
        print(f"  without {name}: {left_out_loss(tables, columns):.4f}")
