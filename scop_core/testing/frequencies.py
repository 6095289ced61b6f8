"""Compares the probabilities that a brick reports with how often its draws really come up."""

import math
from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any

from scop_core.bricks import Draw
from scop_core.dice import Dice

DRAWS = 1000
SURPRISE_LIMIT = 18  # an honest probability passes this about once in e¹⁸ tries


def is_plausible(hits: int, chance: float) -> bool:
    """Chernoff's bound on seeing this many hits in DRAWS."""
    surprise = 0.0
    for seen, expected in ((hits, chance * DRAWS), (DRAWS - hits, (1 - chance) * DRAWS)):
        if seen:
            surprise += seen * math.log(seen / max(expected, 1e-9))
    return surprise < SURPRISE_LIMIT


def check_draws(
    draw: Callable[[Dice], Draw[Any]], ask: Callable[[Any], float] | None = None
) -> Counter[tuple[Any, ...]]:
    """Returns how often each outcome came up. `ask` is the brick's own `probability`."""
    counts: Counter[tuple[Any, ...]] = Counter()
    reported: dict[tuple[Any, ...], float] = {}
    for seed in range(DRAWS):
        drawn = draw(Dice(seed, date.min, "check"))
        outcome = tuple(drawn.values)
        counts[outcome] += 1
        if not math.isclose(reported.setdefault(outcome, drawn.probability), drawn.probability):
            raise AssertionError(f"{outcome} was drawn with two different probabilities.")
    for outcome, hits in counts.items():
        if hits > 1 and not is_plausible(hits, reported[outcome]):
            raise AssertionError(
                f"{outcome} came up {hits} times in {DRAWS}, but its reported probability is "
                f"{reported[outcome]:.3g}. Were the weights renormalised after the shield?"
            )
    # By Good and Turing, the outcomes never seen hold about the share of those seen once.
    expected = 1 - sum(hits == 1 for hits in counts.values()) / DRAWS
    total = sum(reported.values())
    if total > 1 + 1e-6 or abs(total - expected) > 0.12:
        raise AssertionError(
            f"The reported probabilities of the outcomes drawn sum to {total:.3g}, "
            f"and should be near {expected:.3g}."
        )
    for outcome, chance in reported.items():
        if ask and not math.isclose(ask(outcome), chance, rel_tol=1e-4):
            raise AssertionError(f"probability() and draw() disagree on the chance of {outcome}.")
    return counts
