"""The questions that the log can answer. Each compares two actions, on days when both could come.

For actions a and b, the weight is W = 1[a]/P(a) - 1[b]/P(b), of what was drawn. What was sent is no
use: a workout cancels reminders, and so makes good days look like low doses.
"""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from scop_core import Decision, Scored, Tone
from scop_plugins.effects.sequence import ConfidenceSequence, Term

PARTS_OF_DAY = {
    "morning": range(4, 12),
    "afternoon": range(12, 17),
    "evening": (*range(17, 24), *range(4)),
}
TONE_GROUPS: dict[str, tuple[Tone, ...]] = {
    "stern": ("hard", "firm"),
    "warm": ("encouraging", "celebration"),
}
# An action that is rarer than this would widen the interval for years, and is taken as impossible.
RAREST = 0.01


class Arm(NamedTuple):
    drawn: float  # 1 or 0, or a count
    expected: float  # its mean, before the draw
    prediction: float  # of a workout, if it is drawn


Contrast = Callable[[Decision], tuple[Arm, Arm] | None]


def sequence_of(contrast: Contrast, scored: Iterable[Scored]) -> ConfidenceSequence:
    terms = []
    for day in scored:
        arms = contrast(day.decision) if day.decision.available else None
        if arms and min(arm.expected for arm in arms) >= RAREST:
            one, other = arms
            # Of all the predictions that are one number, this has the least variance.
            share = other.expected / (one.expected + other.expected)
            prediction = share * one.prediction + (1 - share) * other.prediction
            weight = one.drawn / one.expected - other.drawn / other.expected
            variance = 1 / one.expected + 1 / other.expected
            terms.append(Term(day.decision.day, weight, prediction, day.trained, variance))
    return ConfidenceSequence(terms)


def prediction(decision: Decision, dose: int) -> float:
    """Logged before the draw. A wrong one costs precision, and never biases."""
    chance = decision.workout_chance_reminded if dose else None
    chance = decision.workout_chance_silent if chance is None else chance
    return 0.5 if chance is None else chance


def _doses(decision: Decision, doses: Collection[int]) -> Arm:
    chance = sum(decision.propensity.get(dose, 0) for dose in doses)
    return Arm(decision.drawn_dose in doses, chance, prediction(decision, max(doses, default=0)))


def reminding(decision: Decision) -> tuple[Arm, Arm]:
    """Any reminders, as the policy would draw them, against silence."""
    return _doses(decision, decision.propensity.keys() - {0}), _doses(decision, {0})


def one_more(dose: int, decision: Decision) -> tuple[Arm, Arm]:
    return _doses(decision, {dose}), _doses(decision, {dose - 1})


def part_of_day(part: str, decision: Decision) -> tuple[Arm, Arm]:
    """A reminder then against one at another time, with any others as the policy draws them."""
    drawn = {int(time[:2]) for time in decision.times}
    chances = [(int(start[:2]), chance) for start, chance in decision.hourly_chance.items()]

    def arm(is_within: bool) -> Arm:
        hours = {hour for hour in range(24) if (hour in PARTS_OF_DAY[part]) == is_within}
        expected = sum(chance for hour, chance in chances if hour in hours)
        return Arm(len(drawn & hours), expected, prediction(decision, 1))

    return arm(True), arm(False)


def first_tone(group: str, decision: Decision) -> tuple[Arm, Arm] | None:
    """Against neutral. The tone is drawn after the dose, so only reminded days count."""

    def arm(tones: Collection[Tone]) -> Arm:
        chance = sum(decision.first_tone_chances.get(tone, 0) for tone in tones)
        return Arm(decision.tone[0] in tones, chance, prediction(decision, 1))

    return (arm(TONE_GROUPS[group]), arm(["neutral"])) if decision.tone else None
