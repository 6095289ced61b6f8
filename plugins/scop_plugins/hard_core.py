"""The hard-core point process on a day's minutes, with an exact sampler and probabilities."""

import math
from collections.abc import Mapping

import numpy as np

from scop_core import Dice, Draw, Floats, Room


class HardCore:
    """A set of n minutes, each `spacing` apart, has a chance ∝ the product of its weights.

    `_later[k, i]` sums that product over the sets of k minutes that all come at or after i.
    So `_later[n, 0]` is the normaliser, and each row is a running sum over the one before.
    """

    def __init__(self, weights: Floats, room: Room) -> None:
        """`weights` has one entry for each minute of the day."""
        self._room = room
        self._first = int(room.minutes[0])
        span = slice(self._first, int(room.minutes[-1]) + 1)
        self._weights = weights[span] * room.open[span]
        self._later, self._starting = _running_sums(self._weights, room.spacing, room.max_dose)

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        picked, earliest = [], 0
        for left in range(dose, 0, -1):
            picked.append(earliest + dice.pick(self._starting[left - 1, earliest:]))
            earliest = picked[-1] + self._room.spacing
        minutes = tuple(self._first + minute for minute in picked)
        return Draw(minutes, self.probability(minutes))

    def probability(self, minutes: tuple[int, ...]) -> float:
        """Of minutes that the room allows, given their number."""
        product = math.prod(self._weights[minute - self._first] for minute in minutes)
        return float(product / self._later[len(minutes), 0])

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        """Sums, over each minute of an hour, the chance that it is that hour's first reminder."""
        room, length = self._room, len(self._weights)
        doses = room.max_dose
        # mirrored[j, i] is for the sets of j minutes that all come before length - i.
        mirrored, _ = _running_sums(self._weights[::-1], room.spacing, doses - 1)
        starts = room.today.times.hour_starts - self._first
        minutes = np.arange(length)
        hours = starts.searchsorted(minutes, side="right") - 1
        before = np.maximum(np.minimum(starts[hours], minutes - (room.spacing - 1)), 0)
        earlier = mirrored.take(length - before, axis=1)  # (doses, minutes)

        # mix[j, k] weighs the sets that have j minutes before this one, and k after it.
        scale = [propensity.get(n, 0) / self._later[n, 0] for n in range(1, doses + 1)]
        mix = np.array([scale[j:] + [0] * j for j in range(doses)])
        first_of_hour = (earlier * (mix @ self._starting)).sum(axis=0)
        return np.bincount(hours, first_of_hour, minlength=len(starts)).astype(float)


def _running_sums(weights: Floats, spacing: int, doses: int) -> tuple[Floats, Floats]:
    """`later`, and `starting[k, i]`: the sum over the sets that start at i and have k more."""
    length = len(weights)
    later = np.zeros((doses + 1, length + spacing))
    later[0] = 1
    starting = np.empty((doses, length))
    for k in range(doses):
        np.multiply(weights, later[k, spacing:], out=starting[k])
        starting[k, ::-1].cumsum(out=later[k + 1, length - 1 :: -1])
    return later, starting
