"""The tone of each reminder, drawn from an ordinal scale."""

import math
from collections.abc import Sequence
from itertools import pairwise

import attrs

from scop_core import TONES, Dice, Draw, Morning, Tone
from scop_plugins.constants import chosen

WARMEST_FIRST = TONES[::-1]
SCORE_LIMIT = 20  # keeps every tone possible, however far the options push the score


@attrs.frozen(kw_only=True)
class OrdinalTone:
    """A cumulative logit from celebration to hard, which moves one notch at most within a day.

    z = θ₀ + θ_P·p⁰ + θ_M·misses + θ_i·i - θ_B·B - θ_F·F + θ_S·successes
    Pr(tone k or warmer) = σ(cut_k - z)
    """

    intercept: float = chosen(-2.0, -20, 20)
    risk: float = chosen(3.0, -20, 20)
    misses: float = chosen(0.4, -20, 20)
    rank: float = chosen(0.4, -20, 20)
    weariness: float = chosen(2.0, -20, 20)
    fatigue: float = chosen(3.0, -20, 20)
    successes: float = chosen(-0.35, -20, 20)
    recent_days: int = chosen(7, 1, 35)
    cuts: tuple[float, ...] = chosen((-3.5, -0.5, 1.5, 4.0))

    def __attrs_post_init__(self) -> None:
        rising = all(low < high for low, high in pairwise((-10, *self.cuts, 10)))
        if len(self.cuts) != len(TONES) - 1 or not rising:
            raise ValueError("cuts: Give four rising numbers between -10 and 10.")

    def draw(self, morning: Morning, minutes: tuple[int, ...], dice: Dice) -> Draw[Tone]:
        score, tones, steps = self.score(morning), list[Tone](), []
        for _ in minutes:
            steps.append(chances := self._next(morning, score, tones))
            tones.append(list(chances)[dice.pick(list(chances.values()))])
        probability = math.prod(chances[tone] for chances, tone in zip(steps, tones, strict=True))
        return Draw(tuple(tones), probability, steps[0])

    def probability(
        self, morning: Morning, minutes: tuple[int, ...], tones: tuple[Tone, ...]
    ) -> float:
        score = self.score(morning)
        return math.prod(
            self._next(morning, score, tones[:at]).get(tone, 0) for at, tone in enumerate(tones)
        )

    def _next(self, morning: Morning, score: float, earlier: Sequence[Tone]) -> dict[Tone, float]:
        """The chance of each tone that may follow these."""
        sternest = WARMEST_FIRST.index(morning.room.ceiling)
        last = WARMEST_FIRST.index(earlier[-1]) if earlier else None
        allowed = (
            range(sternest + 1)
            if last is None
            else range(max(last - 1, 0), min(last + 1, sternest) + 1)
        )
        chances = self._chances(score + self.rank * len(earlier))
        total = sum(chances[notch] for notch in allowed)
        return {WARMEST_FIRST[notch]: chances[notch] / total for notch in allowed}

    def score(self, morning: Morning) -> float:
        """z for the first reminder. A miss is a day with a missed slot or an ignored reminder."""
        belief, recent = morning.today.belief, morning.today.past[-self.recent_days :]
        return (
            self.intercept
            + self.risk * morning.forecast.p0
            + self.misses * sum(bool(day.slots_missed or day.ignored) for day in recent)
            - self.weariness * belief.mean("weariness")
            - self.fatigue * belief.mean("fatigue")
            + self.successes * sum(day.trained for day in recent)
        )

    def _chances(self, score: float) -> list[float]:
        score = max(-SCORE_LIMIT, min(score, SCORE_LIMIT))
        below = [1 / (1 + math.exp(score - cut)) for cut in self.cuts]
        return [high - low for low, high in pairwise((0, *below, 1))]
