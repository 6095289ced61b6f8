"""The report as HTML: a panel of the page, or a file that needs nothing else."""

from datetime import datetime
from typing import Any

import numpy as np

from scop_core import Coach
from scop_core.html import Plot, belief_plots, date_ticks, templates_of
from scop_plugins.effects import telling
from scop_plugins.effects.report import Report


class EffectsPanel:
    """What your reminders have caused, as `scop report` tells it."""

    def html(self, coach: Coach, now: datetime) -> str:
        return _render("effects.html", Report.of(coach, now))


def document(report: Report, coach: Coach, now: datetime) -> str:
    about = {"person": coach.setup.person.name, "day": coach.day_of(now)}
    return _render("report.html", report, beliefs=belief_plots(report.decisions), **about)


def _render(template: str, report: Report, **more: Any) -> str:
    return (
        templates_of("scop_plugins.effects")
        .get_template(template)
        .render(
            headline=telling.headline(report),
            sentences=list(telling.sentences(report)),
            rows=list(telling.rows(report)) if report.scored else [],
            caveats=list(telling.caveats(report)),
            narrowing=_narrowing(report),
            **more,
        )
    )


def _narrowing(report: Report) -> Plot | None:
    terms, interval = report.reminding.terms, report.reminding.interval
    if interval is None or interval.says_nothing or len(terms) < 2:
        return None
    days = np.array([term.day.toordinal() for term in terms])
    estimate, _, _, low, high = report.reminding.paths
    label = f"After {len(terms)} days, the interval runs from {telling.span(interval.ci95)} points"
    levels = {share: telling.points(share) for share in (-1, -0.5, 0, 0.5, 1)}
    plot = Plot(
        label, (days[0], days[-1]), (-1, 1), date_ticks(terms[0].day, terms[-1].day), levels, "tall"
    )
    plot.band(days, low, high)
    is_informed = high - low < 2
    plot.line(days[is_informed], estimate[is_informed])
    return plot
