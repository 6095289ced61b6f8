"""The report's three figures: the effect by dose, the interval over time, and the belief."""

from typing import Literal

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scop_core import DIMENSIONS
from scop_plugins.effects.report import Report
from scop_plugins.effects.telling import headline

EVIDENCE, MODEL = "#0072b2", "#d55e00"
POINTS = "points of that day's chance"


def draw(report: Report) -> Figure:
    figure = Figure((12, 8), dpi=110, layout="constrained")
    figure.suptitle(headline(report), wrap=True)
    grid = figure.add_gridspec(3, 3, height_ratios=(2.4, 1, 1))
    _by_dose(figure.add_subplot(grid[0, 0]), report)
    _narrowing(figure.add_subplot(grid[0, 1:]), report)
    for place, name in enumerate(DIMENSIONS):
        _belief(figure.add_subplot(grid[1 + place // 3, place % 3]), report, name)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _by_dose(axes: Axes, report: Report) -> None:
    doses = [dose for dose in report.doses if report.was_offered(dose)]
    for dose in doses:
        label = dose == doses[0]
        if interval := report.doses[dose]:
            low, high = interval.ci95
            axes.vlines(dose, 100 * low, 100 * high, EVIDENCE, lw=5, alpha=0.3)
        if interval and not interval.says_nothing:
            axes.plot(
                dose, 100 * interval.estimate, "o", color=EVIDENCE, label="from the draws" * label
            )
        if model := report.model_effect(dose):
            axes.plot(
                dose + 0.2, 100 * model[0], "D", color=MODEL, ms=5, label="the model says" * label
            )
    axes.set(title="Each further reminder", xlabel="reminder of the day", xticks=doses)
    _finish_effect(axes, "lower left")
    axes.set_xlim(0.5, max(doses, default=1) + 0.6)


def _narrowing(axes: Axes, report: Report) -> None:
    days = [term.day for term in report.reminding.terms]
    estimate, _, _, low, high = 100 * report.reminding.paths
    axes.set_title("Reminding against silence, as the days add up")
    if days:
        stamps = dates.date2num(days)
        axes.fill_between(stamps, low, high, color=EVIDENCE, alpha=0.2, lw=0, label="95% interval")
        axes.plot(
            stamps, np.where(high - low < 200, estimate, np.nan), color=EVIDENCE, label="estimate"
        )
        _dated(axes)
    else:
        axes.text(0.5, 0.6, "No day to compare yet", ha="center", transform=axes.transAxes)
        axes.set_xticks([])
    _finish_effect(axes, "lower right")


def _belief(axes: Axes, report: Report, name: str) -> None:
    mornings = [each for each in report.decisions if name in each.state]
    stamps = dates.date2num([each.day for each in mornings])
    means, spreads = (
        np.array([getattr(m.state[name], key) for m in mornings]) for key in ("mean", "std")
    )
    axes.fill_between(stamps, means - spreads, means + spreads, color=MODEL, alpha=0.2, lw=0)
    axes.plot(stamps, means, color=MODEL, lw=1)
    axes.set(ylim=(0, 1), yticks=(0, 0.5, 1))
    axes.set_title(f"{name.capitalize()}, as the model believes", fontsize=10)
    _dated(axes)


def _finish_effect(axes: Axes, corner: Literal["lower left", "lower right"]) -> None:
    axes.axhline(0, color="black", lw=0.8)
    axes.set(ylim=(-100, 100), ylabel=POINTS)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False, loc=corner, fontsize=9)


def _dated(axes: Axes) -> None:
    locator = dates.AutoDateLocator(minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
