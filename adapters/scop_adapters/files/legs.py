"""What the readers of recordings share: legs that follow one another are one workout."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from scop_core import MULTISPORT, Fault, Precision, ScopError, Workout

LONGEST_TRANSITION = 30 * 60  # seconds
CUT_OFF = Fault("It is cut off or damaged, so only its first part was read.", is_harmless=True)


class Leg(NamedTuple):
    start: datetime
    timer: float | None  # seconds, like elapsed
    elapsed: float | None
    sport: str
    heart_rate: float | None = None
    load: float | None = None

    @property
    def seconds(self) -> float:
        return self.timer or self.elapsed or 0

    def end_since(self, instant: datetime) -> float:
        """In seconds, as a damaged length may end beyond any date."""
        breaks = (self.elapsed or 0) - self.seconds
        if not 0 < breaks < 86_400:  # more comes from a clock that was set on the way
            breaks = 0
        return (self.start - instant).total_seconds() + self.seconds + breaks


def join(
    legs: Iterable[Leg], source: str, precision: Precision = "instant"
) -> Iterator[Workout | Fault]:
    runs: list[list[Leg]] = []
    for leg in sorted((leg for leg in legs if leg.seconds > 0), key=lambda leg: leg.start):
        if runs and runs[-1][-1].end_since(leg.start) >= -LONGEST_TRANSITION:
            runs[-1].append(leg)
        else:
            runs.append([leg])
    for run in runs:
        try:
            yield _workout(run, source, precision)
        except ScopError as error:
            yield Fault(str(error), f"the workout of {run[0].start:%Y-%m-%d %H:%M}")


def mean_heart_rate(legs: Iterable[Leg]) -> float | None:
    beats = [(leg.heart_rate, leg.seconds) for leg in legs if leg.heart_rate and leg.seconds]
    total = sum(seconds for _, seconds in beats)
    return sum(rate * seconds for rate, seconds in beats) / total if total else None


def _workout(run: list[Leg], source: str, precision: Precision) -> Workout:
    first = run[0]
    whole = max(leg.end_since(first.start) for leg in run)
    has_breaks = len(run) > 1 or (first.timer and first.elapsed)
    return Workout(
        first.start,
        (whole if len(run) > 1 else first.seconds) / 60,
        first.sport if len({leg.sport for leg in run}) == 1 else MULTISPORT,
        max((leg.load for leg in run if leg.load), default=None),  # each leg's is a running total
        source,
        heart_rate=mean_heart_rate(run),
        elapsed_minutes=whole / 60 if has_breaks else None,
        precision=precision,
    )
