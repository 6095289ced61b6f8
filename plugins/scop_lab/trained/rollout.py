"""An hourly policy, rolled through a day with no run, as an exact distribution over plans."""

from collections.abc import Mapping, Sequence

import numpy as np

from scop_core import Dice, Draw, Room
from scop_lab.arrays import Floats


class Rollout:
    """`chances[i, k, j]` is that of sending at `minutes[i]`, after k reminders of which the last
    was at `minutes[j - 1]`. With none, j is 0. The largest k is the most that may be sent."""

    def __init__(self, room: Room, minutes: Sequence[int], chances: Floats) -> None:
        self._room, self._minutes = room, minutes
        is_spaced = np.subtract.outer(minutes, [-np.inf, *minutes]) >= room.spacing
        self._sends = chances * is_spaced[:, None, :]
        self._sends[:, -1] = 0
        hours, counts, lasts = chances.shape
        # _ending[i, k, j, n]: from that state, the chance that the day ends with n reminders.
        self._ending = np.zeros((hours + 1, counts + 1, lasts, counts))
        self._ending[hours, :-1] = np.eye(counts)[:, None, :]
        for i in reversed(range(hours)):
            sends, after = self._sends[i, :, :, None], self._ending[i + 1]
            self._ending[i, :-1] = (1 - sends) * after[:-1] + sends * after[1:, i + 1, None]

    @property
    def dose_chances(self) -> Floats:
        chances: Floats = self._ending[0, 0, 0]
        return chances

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        plan: list[int] = []
        last = 0
        for i, minute in enumerate(self._minutes):
            sends = self._sends[i, len(plan), last]
            after = self._ending[i + 1, len(plan) :, :, dose]
            ways = ((1 - sends) * after[0, last], sends * after[1, i + 1])
            is_sent = dice.pick(ways) if all(ways) else int(ways[1] > 0)
            if is_sent:
                plan, last = [*plan, minute], i + 1
        return Draw(tuple(plan), self.probability(tuple(plan)))

    def probability(self, minutes: tuple[int, ...]) -> float:
        """Given their number."""
        sent, last, chance = 0, 0, 1.0
        for i, minute in enumerate(self._minutes):
            sends = self._sends[i, sent, last]
            chance *= sends if minute in minutes else 1 - sends
            sent, last = (sent + 1, i + 1) if minute in minutes else (sent, last)
        return float(chance / self.dose_chances[sent]) if sent == len(minutes) and chance else 0.0

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        starts = self._room.today.times.hour_starts
        weights = [propensity.get(n, 0) / p if p else 0 for n, p in enumerate(self.dose_chances)]
        hourly, reached = np.zeros(len(starts)), np.zeros(self._sends.shape[1:])
        reached[0, 0] = 1
        for i, minute in enumerate(self._minutes):
            sent = (reached * self._sends[i]).sum(axis=1)
            hour = starts.searchsorted(minute, side="right") - 1
            hourly[hour] = sent @ self._ending[i + 1, 1:, i + 1] @ weights
            reached *= 1 - self._sends[i]
            reached[1:, i + 1] = sent[:-1]
        return hourly
