"""The paper's Fig. 3 and Fig. 4, in one picture."""

import calendar
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure, SubFigure
from matplotlib.markers import MarkerStyle

from scop_lab.agents.reinforce import RAN, SENT
from scop_lab.agents.rivals import RIVALS
from scop_lab.model.scenarios import PAPER_HOURS
from scop_lab.paper.experiment import LEARNERS, Results
from scop_lab.paper.report import TITLES, verdict

# Okabe and Ito's colours, which most eyes can tell apart
COLOURS = dict(
    zip(
        (*RIVALS, *LEARNERS),
        ("#999999", "#56b4e9", "#009e73", "#d55e00", "#0072b2", "#cc79a7"),
        strict=True,
    )
)
HALVES = (
    (SENT, MarkerStyle("o", "left"), "reminder"),
    (RAN, MarkerStyle("o", "right"), "run"),
)


def draw(results: Results, setting: str, path: Path) -> None:
    figure = Figure((13, 9), dpi=110, layout="constrained")
    figure.suptitle(f"A simulated runner, {setting}\n{verdict(results)}", fontsize=13)
    rows = figure.add_gridspec(2, height_ratios=(3, 2))
    curves, calendars = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    left, right = curves.subplots(1, 2)
    _curves(left, results, (LEARNERS[0], *reversed(RIVALS)), "Against blind rivals")
    _curves(right, results, LEARNERS, "Three ways to restrict")
    _calendars(calendars, results)
    figure.savefig(path)


def _curves(axes: Axes, results: Results, agents: tuple[str, ...], title: str) -> None:
    weeks = results.design.curve_weeks
    axes.axhline(results.exact["planner"], color="black", linestyle="--", label=TITLES["planner"])
    for agent in agents:
        curves, colour = results.curves(agent), COLOURS[agent]
        axes.plot(weeks, curves.mean(axis=0), color=colour, label=TITLES[agent])
        axes.fill_between(
            weeks, *np.quantile(curves, (0.1, 0.9), axis=0), color=colour, alpha=0.15, lw=0
        )
    axes.set(
        title=title,
        xlabel="week (a band holds 8 runs in 10)",
        ylabel=f"runs a week, over {results.design.window} weeks",
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=2, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, -0.13))


def _calendars(figure: SubFigure, results: Results) -> None:
    run, panels = results.runs[LEARNERS[0]][0], figure.subplots(1, 3, sharey=True)
    hours, days = (each.ravel() for each in np.meshgrid(PAPER_HOURS, range(7)))
    scale = TwoSlopeNorm(1, 0, 2.5)
    for axes, week, record, ratio in zip(
        panels, results.design.shown_weeks, run.shown, run.shown_ratios, strict=True
    ):
        dots = axes.scatter(hours, days, 330, ratio, cmap="RdBu_r", norm=scale, edgecolors="0.6")
        for bit, marker, label in HALVES:
            where = record & bit > 0
            axes.scatter(hours[where], days[where], 200, "black", marker=marker, lw=0, label=label)
        axes.set(
            title=f"Week {week:,} of training", xticks=PAPER_HOURS, xlabel="hour", ylim=(6.6, -0.6)
        )
        axes.set_yticks(range(7), calendar.day_abbr)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    figure.colorbar(dots, ax=panels, label="how well the hour suits a run", extend="max", pad=0.01)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
