"""A logged morning, as the article draws it."""

import math
from datetime import datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from scop_core import DIMENSIONS, TONES, Belief, Decision, Reopened, Tone
from scop_core.html import Plot

DOTS = 600
DAY_MINUTES = 24 * 60
ENDS = {0: "0", 0.5: "0.5", 1: "1"}


class Option(NamedTuple):
    """A dose or a tone."""

    name: str
    chance: float | None
    is_drawn: bool
    removed_by: str = ""  # the shield's reason
    utility: float | None = None


def cloud(belief: Belief) -> Plot:
    """Resampled evenly, so that each dot weighs the same."""
    picks = belief.weights.cumsum()[:-1].searchsorted((np.arange(DOTS) + 0.5) / DOTS)
    across, up = (belief.states[DIMENSIONS.index(name), picks] for name in ("motivation", "habit"))
    label = (
        f"A cloud around a motivation of {belief.mean('motivation'):.2f} and a habit of "
        f"{belief.mean('habit'):.2f}"
    )
    plot = Plot(label, (0, 1), (0, 1), ENDS | {0.5: "motivation →"}, ENDS | {0.5: "habit"}, "tall")
    plot.dots(across, up, "model")
    return plot


def doses(decision: Decision) -> list[Option]:
    options = []
    for dose, chance in decision.propensity.items():
        caps = (each for each in decision.limits if each.dose is not None and each.dose < dose)
        tightest = min(caps, key=lambda each: each.dose or 0, default=None)
        no_time = "no free time was left" * bool(dose and not decision.available)
        why = tightest.reason if tightest else no_time
        options.append(
            Option(
                str(dose), chance, dose == decision.drawn_dose, why, decision.utilities.get(dose)
            )
        )
    return _folded(options)


def _folded(options: list[Option]) -> list[Option]:
    """Doses with nothing to tell them apart share a row."""
    rows: list[Option] = []
    for option in options:
        if rows and not option.chance and option[1:] == rows[-1][1:]:
            rows[-1] = option._replace(name=f"{rows[-1].name.partition(' ')[0]} to {option.name}")
        else:
            rows.append(option)
    return rows


def tones(decision: Decision) -> list[Option]:
    def option(tone: Tone) -> Option:
        ceilings = (each for each in decision.limits if each.ceiling)
        why = next(
            (
                each.reason
                for each in ceilings
                if TONES.index(tone) < TONES.index(each.ceiling or tone)
            ),
            "",
        )
        chance = decision.first_tone_chances.get(tone, 0.0) if decision.first_tone_chances else None
        return Option(tone, chance, tone in decision.tone[:1], why)

    return list(map(option, TONES))


def minutes(decision: Decision, reopened: Reopened | None) -> tuple[Plot, bool]:
    """On that day's own clock. With whether each minute's weight is drawn, or only each hour's."""
    zone = ZoneInfo(decision.settings["timezone"])
    start = time.fromisoformat(decision.settings["day_start"])
    midnight = datetime.combine(decision.day, time(), zone)
    first = 60 * start.hour + start.minute

    def place(instant: datetime) -> float:
        return (instant.astimezone(zone) - midnight).total_seconds() / 60

    spans = [(place(each.start), place(each.end)) for each in decision.open_spans]
    low, high = (
        (max(spans[0][0] - 60, first), spans[-1][1] + 60) if spans else (first, first + DAY_MINUTES)
    )
    step = 60 * math.ceil((high - low) / 330)
    ticks = {
        float(m): f"{m // 60 % 24:02}:00"
        for m in range(0, 2 * DAY_MINUTES, step)
        if low <= m <= high
    }
    top = min(np.ceil(10 * max(decision.hourly_chance.values(), default=1)) / 10, 1)
    label = "The chance of a reminder: " + (
        ", ".join(f"{hour} {chance:.0%}" for hour, chance in decision.hourly_chance.items())
        or "none"
    )
    plot = Plot(label, (low, high), (0, top), ticks, {0: "0", top: f"{top:.0%}"})
    edges = [low, *(edge for span in spans for edge in span), high]
    plot.bars(edges[::2], edges[1::2], [top] * len(edges[::2]), "shut")
    hours = np.array(
        [
            (60 * int(each[:2]) + int(each[3:]) - first) % DAY_MINUTES + first
            for each in decision.hourly_chance
        ]
    )
    plot.bars(hours + 2, hours // 60 * 60 + 58, list(decision.hourly_chance.values()), "main soft")
    chances = reopened.minute_chances if reopened else None
    if chances is not None:
        day_start = decision.open_spans[0].start.timestamp() - 60 * (spans[0][0] - first)
        offsets = chances.nonzero()[0]
        places = np.array(
            [place(datetime.fromtimestamp(day_start + 60 * m, zone)) for m in offsets.tolist()]
        )
        width = 1.3 if len(offsets) > 48 else 5  # so that a lone minute shows
        plot.bars(
            places,
            places + width,
            0.9 * top * chances[offsets] / chances.max(),
            "model soft" if len(offsets) > 48 else "model",
        )
    for instant, text in zip(decision.instants, decision.times, strict=True):
        plot.mark(place(instant), text if decision.drawn_dose < 3 else "▼")
    return plot, chances is not None
