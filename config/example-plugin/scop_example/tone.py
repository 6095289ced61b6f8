import math

import attrs

from scop_core import Dice, Draw, Morning, Tone


@attrs.frozen
class Sunny:
    """Only the two warmest tones."""

    def draw(self, morning: Morning, minutes: tuple[int, ...], dice: Dice) -> Draw[Tone]:
        weights: dict[Tone, float] = {"encouraging": 3, "celebration": 1}
        allowed = [tone for tone in weights if tone in morning.room.tones]
        total = sum(weights[tone] for tone in allowed)
        chances = [weights[tone] / total for tone in allowed]
        picks = [dice.pick(chances) for _ in minutes]
        return Draw(tuple(allowed[pick] for pick in picks), math.prod(chances[p] for p in picks))
