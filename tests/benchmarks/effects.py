"""Measures the causal estimates, for docs/figures.md.

Usage: python -m tests.benchmarks.effects FOLDER, which holds the two EXAMPLES of MRTAnalysis.
"""

import sys
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from scop_core import Coach
from scop_plugins.effects import telling
from scop_plugins.effects.estimators import emee, wcls
from scop_plugins.effects.report import Report
from tests.benchmarks.run import DAY, SCOP, make_home, run, show, side_by_side, timed

EXAMPLES = {
    "mimic_heartsteps.csv.gz": (wcls, "logstep_30min", "intervention", ["logstep_pre30min"]),
    "binary_example.csv": (emee, "Y", "A", ["time_var1", "time_var2"]),
}


def estimators(folder, scratch):
    for name, (method, outcome, treatment, controls) in EXAMPLES.items():
        rows = np.genfromtxt(folder / name, delimiter=",", names=True)
        columns = {"id": "userid", "outcome": outcome, "treatment": treatment}
        columns |= {"prob": "rand_prob", "availability": "avail"}
        calls, commands = [], []
        for copies in (10, 1):
            table = {key: np.tile(rows[key], copies) for key in rows.dtype.names}
            table["userid"] += np.arange(copies).repeat(len(rows)) * 1000
            calls.append(partial(timed, partial(method, table, **columns, controls=controls)))
            path = scratch / f"{copies}.csv"
            np.savetxt(
                path,
                np.transpose(list(table.values())),
                "%.15g",
                ",",
                header=",".join(table),
                comments="",
            )
            words = [f"--{key}={value}" for key, value in columns.items()]
            words += [f"--control={each}" for each in controls]
            commands.append(
                partial(run, SCOP, "effects", path, f"--method={method.__name__}", *words)
            )
        title = f"{method.__name__}, {10 * len(rows):,} rows / {len(rows):,}"
        show(title, *side_by_side(*calls, rounds=41), "at most 12")
        show(f"scop effects, {title}", *side_by_side(*commands, rounds=5), "")


def reports(scratch):
    now = datetime.now(UTC).replace(hour=6, minute=0, second=0, microsecond=0) - DAY
    homes = [make_home(scratch / str(days), days, now) for days in (3650, 365)]

    def report(home):
        with Coach.open(home / "me") as coach:
            return timed(lambda: telling.as_data(Report.of(coach, now)))

    show(
        "The report, 10 years / 1",
        *side_by_side(*(partial(report, home) for home in homes)),
        "at most 12",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        estimators(Path(sys.argv[1]), Path(place))
        reports(Path(place))
