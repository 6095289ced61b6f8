"""For each family, the workouts that each entrant adds against the reminders that it sends."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure

from scop_lab.arena import standings
from scop_lab.arena.contest import Years
from scop_lab.arena.rivals import RIVALS

# Okabe and Ito's colours, which most eyes can tell apart
COACH_COLOURS = ("#d55e00", "#0072b2", "#56b4e9", "#009e73", "#cc79a7", "#e69f00")
MARKERS = "ov^sDPX*<>ph"
COLUMNS = 3


def draw(results: Mapping[str, Years]) -> Figure:
    columns, rows = min(len(results), COLUMNS), math.ceil(len(results) / COLUMNS)
    figure = Figure((max(4.2 * columns, 7), 3.6 * rows + 1.4), dpi=110, layout="constrained")
    figure.suptitle("Simulated people: up and to the left is better (bars are 95% intervals)")
    names = list(
        dict.fromkeys(
            name for years in results.values() for name in years if name != standings.BASELINE
        )
    )
    colours, handles = cycle(COACH_COLOURS), dict[str, Any]()
    styles: dict[str, dict[str, Any]] = {
        name: {"marker": marker, "color": "0.45" if name in RIVALS else next(colours)}
        for name, marker in zip(names, cycle(MARKERS), strict=False)
    }
    for place, (family, years) in enumerate(results.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        for name, each in standings.standings(years).items():
            if name in styles:
                x, y = each.reminders, each.added_workouts
                handles[name] = axes.errorbar(
                    x.mean, y.mean, _half(y), _half(x), ms=7, lw=0, elinewidth=1, **styles[name]
                )
        axes.axhline(0, color="black", lw=0.8)
        axes.set_title(family, parse_math=False)
        axes.set(xlabel="reminders a week", ylabel="added workouts a week", xlim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend(
        [*handles.values()],
        [*handles],
        loc="outside lower center",
        ncols=max(columns + 1, 3),
        frameon=False,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _half(figure: standings.Figure) -> float:
    return figure.ci95[1] - figure.mean if figure.ci95 else 0
