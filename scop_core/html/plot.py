"""Small SVG charts that fit any width, and take their colours from the stylesheet.

The shapes stretch inside a nested picture. The labels stay outside it, and so keep their size.
"""

from collections.abc import Mapping
from datetime import date

import attrs
import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

SIZE = 1000  # of the nested picture, each way
MOST_TICKS = 5
MOST_POINTS = 400  # in a line


@attrs.define
class Plot:
    """A `style` is in the stylesheet: main, model, faint, shut or goal, perhaps with soft."""

    label: str  # says in words what it shows
    xs: tuple[float, float]
    ys: tuple[float, float]
    x_ticks: Mapping[float, str]
    y_ticks: Mapping[float, str]
    size: str = "medium"  # or small, or tall
    _shapes: list[Markup] = attrs.field(factory=list, init=False)
    _marks: list[Markup] = attrs.field(factory=list, init=False)

    def line(self, x: ArrayLike, y: ArrayLike, style: str = "main") -> None:
        points = _thinned(self._points(x, y))
        self._path(f"line {style}", f"M{'L'.join(points)}h0" if points else "")

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: str = "main") -> None:
        points = _thinned(self._points(x, low)) + _thinned(self._points(x, high))[::-1]
        self._path(f"band {style}", f"M{'L'.join(points)}z" if points else "")

    def dots(self, x: ArrayLike, y: ArrayLike, style: str = "main") -> None:
        self._path(f"dots {style}", "".join(f"M{point}h0" for point in self._points(x, y)))

    def bars(self, left: ArrayLike, right: ArrayLike, top: ArrayLike, style: str = "main") -> None:
        """They rise from the bottom."""
        corners = zip(self._points(left, top), self._across(right), strict=True)
        self._path(
            f"bars {style}", "".join(f"M{c}H{x:.1f}V{SIZE}H{c.split()[0]}z" for c, x in corners)
        )

    def mark(self, x: float, text: str) -> None:
        """An upright line, with a word above it."""
        at = f"{self._across(x)[0] * 100 / SIZE:.2f}%"
        shape = (
            '<line class="mark" x1="{0}" x2="{0}" y2="100%"/><text class="mark" '
            'x="{0}" y="-6">{1}</text>'
        )
        self._marks.append(Markup(shape).format(at, text))

    def __html__(self) -> Markup:
        parts = []
        for y, text in self.y_ticks.items():
            shape = (
                '<line class="grid" x2="100%" y1="{0}" y2="{0}"/><text class="y" '
                'x="-6" y="{0}">{1}</text>'
            )
            parts.append(Markup(shape).format(f"{self._down(y)[0] * 100 / SIZE:.2f}%", text))
        inner = '<svg viewBox="0 0 {0} {0}" preserveAspectRatio="none">{1}</svg>'
        parts.append(Markup(inner).format(SIZE, Markup().join(self._shapes)))
        for x, text in self.x_ticks.items():
            shape = '<text class="x" x="{:.2f}%" y="100%" dy="17">{}</text>'
            parts.append(Markup(shape).format(self._across(x)[0] * 100 / SIZE, text))
        whole = '<div class="plot {}"><svg role="img" aria-label="{}">{}</svg></div>'
        return Markup(whole).format(self.size, self.label, Markup().join(parts + self._marks))

    def _path(self, style: str, steps: str) -> None:
        self._shapes.append(Markup('<path class="{}" d="{}"/>').format(style, steps))

    def _points(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        return [f"{a:.1f} {b:.0f}" for a, b in zip(self._across(x), self._down(y), strict=True)]

    def _across(self, x: ArrayLike) -> list[float]:
        places: list[float] = np.interp(
            np.atleast_1d(np.asarray(x, float)), self.xs, (0, SIZE)
        ).tolist()
        return places

    def _down(self, y: ArrayLike) -> list[float]:
        places: list[float] = np.interp(
            np.atleast_1d(np.asarray(y, float)), self.ys, (SIZE, 0)
        ).tolist()
        return places


def _thinned(points: list[str]) -> list[str]:
    return points[:-1][:: len(points) // MOST_POINTS + 1] + points[-1:]


def date_ticks(first: date, last: date) -> dict[float, str]:
    """By ordinal: a few days, months or years."""
    days = [date.fromordinal(each) for each in range(first.toordinal(), last.toordinal() + 1)]
    months = [day for day in days if day.day == 1]
    years = [day for day in months if day.month == 1]
    if len(years) > 2:
        labels = {day: str(day.year) for day in years}
    elif len(months) > 2:
        labels = {day: f"{day:%b}" if day.month > 1 else str(day.year) for day in months}
    else:
        labels = {day: f"{day.day} {day:%b}" for day in days}
    shown = list(labels)[:: -(-len(labels) // MOST_TICKS)]
    return {day.toordinal(): labels[day] for day in shown}
