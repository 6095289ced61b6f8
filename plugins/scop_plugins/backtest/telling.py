"""A backtest as JSON, and on the terminal."""

from typing import Any

import click

from scop_core import count, printable
from scop_core.cli import print_table, print_wrapped
from scop_plugins.backtest.scores import FORECASTERS, Backtest

FEWEST_DAYS = 60  # to say which is better
ALIKE = 0.002


def as_data(found: Backtest) -> dict[str, Any]:
    return {
        "risk": found.risk,
        "days": found.days,
        "log_loss": {each: found.log_loss(each) for each in FORECASTERS},
        "logs": [
            {
                "name": r.name,
                "days": len(r.outcomes),
                "log_loss": {each: r.log_loss(each) for each in FORECASTERS},
            }
            for r in found.records
        ],
        "calibration": {
            each: [b._asdict() for b in found.calibration(each)] for each in FORECASTERS
        },
    }


def headline(found: Backtest) -> str:
    own, average = map(found.log_loss, FORECASTERS)
    verdict = "better than" if own < average else "worse than"
    if abs(own - average) < ALIKE:
        verdict = "about as well as"
    short = sum(len(each.outcomes) < FEWEST_DAYS for each in found.records)
    caveat = (
        " That is too few days to go by."
        if short == len(found.records)
        else f" But {count(short, 'log')} of under {FEWEST_DAYS} days weighs as much as any."
        * bool(short)
    )
    return (
        f'Over {count(found.days, "day")}, the risk "{found.risk}" forecast '
        f"{verdict} a moving average.{caveat}"
    )


def print_results(found: Backtest) -> None:
    print_wrapped([headline(found)], bold=True)
    click.echo(
        "Log loss of each morning's chance of a workout. Lower is better, and a coin has 0.693.\n"
    )
    rows = [
        (printable(r.name), len(r.outcomes), *(f"{r.log_loss(each):.3f}" for each in FORECASTERS))
        for r in found.records
    ]
    mean = ("mean", "", *(f"{found.log_loss(each):.3f}" for each in FORECASTERS))
    print_table(
        [*rows, mean] if len(rows) > 1 else rows, ("log", "days", "coach", "moving average")
    )
    click.echo()
    bins = [(f"{b.forecast:.0%}", f"{b.observed:.0%}", b.days) for b in found.calibration("coach")]
    print_table(bins, ("the coach said", "a workout came", "days"))
