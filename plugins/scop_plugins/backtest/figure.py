"""The calibration plot."""

import numpy as np
from matplotlib.figure import Figure

from scop_plugins.backtest.scores import Backtest
from scop_plugins.backtest.telling import headline

STYLES = {"coach": ("#0072b2", "o"), "moving_average": ("#d55e00", "s")}


def draw(found: Backtest) -> Figure:
    figure = Figure((6.5, 6.5), dpi=110, layout="constrained")
    figure.suptitle(headline(found), wrap=True, fontsize=11)
    axes = figure.add_subplot()
    axes.plot((0, 1), (0, 1), color="0.6", linestyle="--", label="perfect calibration")
    for forecaster, (colour, marker) in STYLES.items():
        days, said, came = np.transpose(found.calibration(forecaster))
        label = f"{forecaster.replace('_', ' ')}: log loss {found.log_loss(forecaster):.3f}"
        axes.plot(said, came, color=colour, lw=1, marker=marker, ms=3, label=label)
        axes.scatter(said, came, 900 * days / found.days, colour, marker=marker, alpha=0.4, lw=0)
    axes.set(
        xlabel="forecast chance of a workout (larger marks hold more days)",
        ylabel="share of those days with a workout",
        aspect="equal",
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure
