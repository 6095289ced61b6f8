"""Checks a logged decision against its own seed, and against its morning run again."""

from collections.abc import Mapping
from datetime import date
from math import isclose
from typing import Literal

import attrs

from scop_core.decision import Decision
from scop_core.dice import Dice
from scop_core.hindsight.replay import Replayed
from scop_core.store.codec import plain

TOLERANCE = 1e-4  # the filter is in single precision, whose last digits depend on the processor
OUTPUTS = (
    *("available", "p0", "floor", "utilities", "propensity", "drawn_dose", "times", "instants"),
    *("tone", "dose_probability", "times_probability", "tone_probability", "hourly_chance"),
    *("first_tone_chances", "workout_chance_silent", "workout_chance_reminded", "rolls"),
)


@attrs.frozen
class Check:
    day: date
    result: Literal["confirmed", "dose only", "differs"]
    detail: str = ""


def check(replayed: Replayed) -> Check:
    logged = replayed.logged
    if faults := _faults_of_the_draw(logged):
        return Check(logged.day, "differs", f"{', '.join(faults)}: not what the seed gives")
    if logged.p0 is None:  # a brick failed, so nothing was drawn
        return Check(logged.day, "confirmed")
    if replayed.again is None:
        return Check(logged.day, "dose only", replayed.why_not)
    old, new = plain(logged), plain(replayed.again.decision)
    if not agree(old["state"], new["state"]):
        return Check(logged.day, "dose only", "the facts as they are dated give another belief")
    if logged.policy_stamp != new["policy_stamp"]:
        return Check(logged.day, "dose only", "the policy has been trained again")
    old["first_tone_chances"] = old["first_tone_chances"] or new["first_tone_chances"]  # optional
    if faults := [name for name in OUTPUTS if not agree(old[name], new[name])]:
        return Check(logged.day, "differs", f"{', '.join(faults)}: not what its bricks give")
    return Check(logged.day, "confirmed")


def _faults_of_the_draw(logged: Decision) -> list[str]:
    """What can be checked from the record alone."""
    seed, chances = logged.settings["seed"], list(logged.propensity.values())
    if min(chances) < 0 or not isclose(sum(chances), 1):
        return ["propensity"]
    dice = {stage: Dice(seed, logged.day, stage) for stage in logged.rolls}
    holds = {
        "rolls": all(
            roll == dice[stage].uniform() for stage, each in logged.rolls.items() for roll in each
        ),
        "drawn_dose": Dice(seed, logged.day, "dose").pick(chances) == logged.drawn_dose,
        "dose_probability": logged.propensity.get(logged.drawn_dose) == logged.dose_probability,
        "times": len(logged.times) == len(logged.tone) == logged.drawn_dose,
    }
    return [name for name, is_right in holds.items() if not is_right]


def agree(one: object, other: object) -> bool:
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(agree(one[key], other[key]) for key in one)
    if isinstance(one, float) and isinstance(other, float):
        return isclose(one, other, rel_tol=TOLERANCE, abs_tol=1e-7 * (abs(one) > 1e-3))
    return one == other
