"""The arena's results as JSON, and on the terminal."""

from collections.abc import Mapping
from typing import Any

import attrs
import click

from scop_core import printable
from scop_core.cli import heading, print_table, print_wrapped
from scop_lab.arena.contest import Years
from scop_lab.arena.entrants import USUAL
from scop_lab.arena.standings import BASELINE, DEFAULT, Figure, Standing, baseline, standings

BUILT_IN = {each.name for each in USUAL}
HEADERS = (
    "",
    "added workouts",
    "over the alarm",
    "reminders",
    "muted",
    "worst tenth",
    "unresponsive",
)
KEY = (
    "Counts are for a week, and ± is the 95% interval. Added workouts are beside the same people "
    "with no reminders, and the alarm is the well-set one. Muted is the share who ever muted the "
    "coach. Worst tenth is the workouts added for those who gained least. Unresponsive is the "
    "reminders sent, in the second half, to those who never respond, if there are any.",
    "The people are simulated, from assumptions and not from measurements.",
)


def as_data(results: Mapping[str, Years]) -> dict[str, Any]:
    def entrants(years: Years) -> dict[str, Any]:
        rows = {name: attrs.asdict(each, recurse=False) for name, each in standings(years).items()}
        return {
            name: {key: f and f._asdict() for key, f in row.items()} for name, row in rows.items()
        }

    return {
        family: {"workouts_with_no_reminders": baseline(years), "entrants": entrants(years)}
        for family, years in results.items()
    }


def print_results(results: Mapping[str, Years]) -> None:
    for family, years in results.items():
        people = len(years[BASELINE])
        heading(
            f"{family}: {people} people, who do {baseline(years):.2f} workouts "
            "a week with no reminders"
        )
        ranked = sorted(standings(years).items(), key=lambda each: -each[1].added_workouts.mean)
        rows = (
            (
                printable(name),
                _cell(each.added_workouts, "z.3f"),
                _cell(each.over_alarm, "+z.3f"),
                _cell(each.reminders, ".2f"),
                _share(each.muted),
                _cell(each.worst_tenth, "+z.2f"),
                _cell(each.unresponsive_reminders, ".1f"),
            )
            for name, each in ranked
            if name != BASELINE
        )
        print_table(rows, HEADERS)
        print_wrapped(_against_default(*each) for each in ranked if each[0] not in BUILT_IN)
        click.echo()
    print_wrapped(KEY, dim=True)


def _against_default(name: str, its: Standing) -> str:
    if not its.differs.mean:
        return f"{printable(name)} changed nobody's workouts or reminders, beside {DEFAULT}."
    return (
        f"{printable(name)}, beside {DEFAULT}: {_cell(its.over_adaptive, '+z.3f')} workouts and "
        f"{_cell(its.reminders_over_adaptive, '+z.2f')} reminders. The counts differ for "
        f"{its.differs.mean:.0%} of the people."
    )


def _share(figure: Figure) -> str:
    low, high = figure.ci95 or (0, 1)
    return f"{figure.mean:.0%} ({100 * low:.0f}-{100 * high:.0f})"


def _cell(figure: Figure | None, style: str) -> str:
    if figure is None:
        return "-"
    low, high = figure.ci95 or (0, 0)
    return f"{figure.mean:{style}}" + f" ±{(high - low) / 2:{style.lstrip('+')}}" * (high > low)
