"""Learns which tone moves the person, and mostly uses it."""

from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np

from scop_core import TONES, Day, Dice, Draw, Floats, Morning, Today, Tone
from scop_plugins.constants import chosen

SLOPES = {0.2: 0.8, 0.6: 0.2}  # what each notch from the favourite takes off, and its prior chance
_NOTCHES = np.arange(len(TONES)) - np.arange(len(TONES))[:, None]  # (favourite, tone): warmer by
# Both are (favourite and slope, tone)
STRENGTHS = np.vstack([np.maximum(1 - slope * np.abs(_NOTCHES), 0) for slope in SLOPES])
COMPLAINTS = np.vstack([1 + np.maximum(-_NOTCHES, 0)] * len(SLOPES))  # times as likely to say so
NEGLIGIBLE = 0.02  # of the best tone's weight
LEAST_EFFECT = 0.02
SURE = 0.8


@attrs.frozen(eq=False)
class Taste:
    weights: Floats  # (favourite and slope,)


@attrs.frozen(kw_only=True)
class FavouriteTone:
    """One tone for the day, mostly the one that is expected to work best."""

    favourites: tuple[float, ...] = chosen((0.04, 0.25, 0.33, 0.35, 0.03))
    temperature: float = chosen(0.04, 0.001, 100)
    least_weight: float = chosen(0.06, 0, 1)
    evidence_memory: float = chosen(0.998, 0, 1)

    def __attrs_post_init__(self) -> None:
        if len(self.favourites) != len(TONES) or not all(0.001 <= p <= 1 for p in self.favourites):
            raise ValueError(
                "favourites: Give five chances from 0.001 to 1, the sternest tone first."
            )

    def start(self) -> Taste:
        return Taste(self._prior)

    def update(self, state: Taste, day: Day) -> Taste:
        decision = day.decision
        if day.outcome is None or decision is None or not decision.tone:
            return state
        silent = decision.workout_chance_silent or 0
        reminded = decision.workout_chance_reminded or 0
        tone = TONES.index(decision.tone[0])
        # The logged effect is that of the tones as they have been drawn, which are near the best.
        strengths = STRENGTHS[:, tone] / (state.weights @ STRENGTHS).max()
        chances = (silent + max(reminded - silent, LEAST_EFFECT) * strengths).clip(0.01, 0.99)
        weights = state.weights * (chances if day.outcome else 1 - chances)
        if day.replied("too_much"):
            weights *= COMPLAINTS[:, tone]
        weights = weights**self.evidence_memory * self._prior ** (1 - self.evidence_memory)
        return Taste(weights / weights.sum())

    def draw(self, morning: Morning, minutes: tuple[int, ...], dice: Dice) -> Draw[Tone]:
        chances = self._chances(morning)
        tone = list(chances)[dice.pick(list(chances.values()))]
        return Draw((tone,) * len(minutes), chances[tone], chances)

    def probability(
        self, morning: Morning, minutes: tuple[int, ...], tones: tuple[Tone, ...]
    ) -> float:
        return self._chances(morning).get(tones[0], 0.0) if len(set(tones)) == 1 else 0.0

    def describe(self, today: Today) -> Iterator[str]:
        favourites = today.learnt(self).weights.reshape(-1, len(TONES)).sum(axis=0)
        if favourites.max() >= SURE:
            yield f"The {TONES[favourites.argmax()]} tone seems to suit you best."

    def _chances(self, morning: Morning) -> dict[Tone, float]:
        tones = morning.room.tones
        strengths = (morning.today.learnt(self).weights @ STRENGTHS)[-len(tones) :]
        weights = np.exp((strengths - strengths.max()) / self.temperature)
        weights[weights < NEGLIGIBLE] = 0
        for place, tone in enumerate(tones):  # or it would stop learning, and never vary
            if abs(place - strengths.argmax()) == 1 and tone != "hard":
                weights[place] = max(weights[place], self.least_weight)
        return {
            tone: p for tone, p in zip(tones, (weights / weights.sum()).tolist(), strict=True) if p
        }

    @cached_property
    def _prior(self) -> Floats:
        prior: Floats = np.outer(list(SLOPES.values()), self.favourites).ravel() / sum(
            self.favourites
        )
        return prior
