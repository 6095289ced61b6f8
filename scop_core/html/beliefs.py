"""The six beliefs over time."""

from collections.abc import Sequence

import numpy as np

from scop_core.belief import DIMENSIONS
from scop_core.decision import Decision
from scop_core.html.plot import Plot, date_ticks


def belief_plots(decisions: Sequence[Decision]) -> dict[str, Plot]:
    """By dimension, as each morning logged it. Empty with under two mornings."""
    mornings = [each for each in decisions if each.state]
    if len(mornings) < 2:
        return {}
    days = [each.day.toordinal() for each in mornings]
    ticks = date_ticks(mornings[0].day, mornings[-1].day)
    plots = {}
    for name in DIMENSIONS:
        means, spreads = np.array([(m.state[name].mean, m.state[name].std) for m in mornings]).T
        label = (
            f"{name.capitalize()} went from {means[0]:.2f} to {means[-1]:.2f} ± {spreads[-1]:.2f}"
        )
        plot = plots[name] = Plot(
            label, (days[0], days[-1]), (0, 1), ticks, {0: "0", 0.5: "0.5", 1: "1"}, "small"
        )
        plot.band(days, means - spreads, means + spreads, "model")
        plot.line(days, means, "model")
    return plots
