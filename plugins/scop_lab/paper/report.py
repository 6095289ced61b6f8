"""The results as JSON, and on the terminal."""

import calendar
from typing import Any

import click
import numpy as np

from scop_core import count
from scop_core.cli import heading, print_table
from scop_lab.agents.reinforce import RAN, SENT
from scop_lab.arrays import Floats
from scop_lab.intervals import interval
from scop_lab.model.scenarios import PAPER_HOURS
from scop_lab.paper.experiment import LEARNERS, RECOVERIES, RETENTIONS, Results

TITLES = {
    "random_week": "14 random hours a week",
    "random_day": "2 random hours a day",
    "fixed": "12:00 and 16:00",
    "reinforce_agent": "REINFORCE, restricted in the agent",
    "reinforce_environment": "REINFORCE, restricted in the environment",
    "reinforce_late": "REINFORCE, restricted late",
    "average_week": "Planner that sees no weather",
    "planner": "Planner that sees today's weather",
    "optimum": "Optimum, knowing all weather",
}
MARKS = {0: "·", SENT: "!", RAN: "●", SENT | RAN: "◉"}
BARS = "▁▂▃▄▅▆▇█"
PAPER_WEEKS = 20_000
SPARK_LENGTH = 40


def as_data(results: Results) -> dict[str, Any]:
    design, shown = results.design, results.runs[LEARNERS[0]][0]
    calendars = zip(design.shown_weeks, shown.shown, shown.shown_ratios, strict=True)
    return {
        "runs": design.runs,
        "weeks": design.weeks,
        "seed": design.seed,
        "runs_per_week": {agent: results.means[agent] for agent in TITLES},
        "ci95": {agent: interval(results.scores(agent)) for agent in results.runs},
        "reminders_per_week": {agent: _reminders(results, agent) for agent in results.runs},
        "late_restriction": dict(zip(("before", "after"), results.around_late, strict=True)),
        "curves": {"week": design.curve_weeks.tolist()}
        | {agent: results.curves(agent).mean(axis=0).round(4).tolist() for agent in results.runs},
        "calendars": [
            {
                "week": week,
                "sent": (record & SENT > 0).reshape(7, -1).tolist(),
                "ran": (record & RAN > 0).reshape(7, -1).tolist(),
                "ratio": ratio.reshape(7, -1).round(3).tolist(),
            }
            for week, record, ratio in calendars
        ],
        "sweep": {
            "retention": RETENTIONS,
            "recovery": RECOVERIES,
            "runs_per_week": results.sweep.tolist(),
        },
    }


def print_results(results: Results, setting: str) -> None:
    design = results.design
    heading(
        f"A simulated runner, {setting}: {count(design.runs, 'run')} of {design.weeks:,} weeks\n"
    )
    rows = []
    for agent, title in TITLES.items():
        bounds = _bounds(results.scores(agent)) if agent in results.runs else "exact"
        curve = _spark(results.curves(agent).mean(axis=0)) if agent in LEARNERS else ""
        rows.append((title, f"{results.means[agent]:.2f}", bounds, curve))
    print_table(rows, ("agent", "runs a week", "95% interval", "learning, each on its own scale"))
    before, after = results.around_late
    click.echo(f"\n{verdict(results)}")
    click.echo(
        f"With no limit it reaches {before:.2f}, and falls to {after:.2f} when the limit comes."
    )
    _print_calendars(results)
    _print_sweep(results.sweep)


def verdict(results: Results) -> str:
    lead, bounds = results.lead, interval(results.lead)
    rival = f"the best blind rival ({TITLES[results.best_rival]})"
    if bounds is None:
        return f"In this one run, REINFORCE's lead over {rival} is {lead.mean():+.2f}."
    if bounds[0] > 0:
        return f"The paper's claim holds: REINFORCE beats {rival} by {lead.mean():.2f}."
    if bounds[1] < 0 and results.design.weeks < PAPER_WEEKS:
        return f"REINFORCE trails {rival} by {-lead.mean():.2f}, but the paper trains for longer."
    if bounds[1] < 0:
        return f"The paper's claim fails: REINFORCE trails {rival} by {-lead.mean():.2f}."
    return f"These runs cannot tell REINFORCE from {rival}."


def _reminders(results: Results, agent: str) -> float:
    return float(np.mean([run.reminders for run in results.runs[agent]]))


def _bounds(scores: Floats) -> str:
    return "{:.2f} to {:.2f}".format(*bounds) if (bounds := interval(scores)) else ""


def _spark(curve: Floats) -> str:
    points = curve[np.linspace(0, len(curve) - 1, SPARK_LENGTH).astype(int)]
    levels = (points - points.min()) / (np.ptp(points) or 1) * (len(BARS) - 1)
    return "".join(BARS[round(level)] for level in levels)


def _print_calendars(results: Results) -> None:
    run = results.runs[LEARNERS[0]][0]
    heading(f"\nThree weeks of its training, from {PAPER_HOURS[0]:02}:00 to {PAPER_HOURS[-1]}:00")
    rows = []
    for day, name in enumerate(calendar.day_abbr):
        hours = slice(day * len(PAPER_HOURS), (day + 1) * len(PAPER_HOURS))
        weeks = zip(run.shown[:, hours].tolist(), run.shown_ratios[:, hours].tolist(), strict=True)
        rows.append((name, *(" ".join(map(_mark, *week)) + " " for week in weeks)))
    print_table(rows, ("", *(f"week {week:,}" for week in results.design.shown_weeks)))
    click.secho(
        "  ! is a reminder, ● a run, and ◉ both. Red hours suit a run, and blue do not.", dim=True
    )


def _mark(record: int, ratio: float) -> str:
    return click.style(MARKS[record], fg="red" if ratio > 1.25 else "blue" if ratio < 0.8 else None)


def _print_sweep(sweep: Floats) -> None:
    heading("\nA check of the simulator: runs a week with 14 random reminders")
    rows = [
        (f"retention {retention}", *(f"{cell:.2f}" for cell in row))
        for retention, row in zip(RETENTIONS, sweep, strict=True)
    ]
    print_table(rows, ("recovery", *map(str, RECOVERIES)))
    rises = all((np.diff(sweep, axis=axis) > 0).all() for axis in (0, 1))
    click.echo(
        "  They rise with both, as they should."
        if rises
        else "  They should rise with both, but do not. Try more --weeks."
    )
