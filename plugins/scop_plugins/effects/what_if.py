"""What other settings would have done on the same days: doubly robust, and one day ahead.

With w the other settings' chance of the drawn plan over the logged one, a day's score for the
difference is (w - 1)·(Y - m(A)) + Σ (π'(a) - π(a))·m(a).
"""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from scop_core import TONES, Decision, Replayed, ScopError, Scored, count
from scop_plugins.effects.contrasts import prediction
from scop_plugins.effects.sequence import ConfidenceSequence, Interval, Term

FEWEST_EFFECTIVE_DAYS = 30
MOST_UNSUPPORTED = 0.05  # of the other settings' plans; up to here they widen the interval
LEAST_MEAN_WEIGHT = 0.7  # it is near 1 where the log holds the plans that they would draw


@attrs.frozen
class WhatIf:
    effect: Interval  # on a day's chance of a workout, over the days on which either could remind
    effective_days: float
    unsupported: float
    days_a_week: float  # of those days
    reminders_drawn: tuple[float, float]  # a week: as it was, and with the changes
    is_the_same: bool  # every plan would have had the same chance
    left_out: int  # earlier days, whose bricks cannot take the changes


def what_if(replays: Iterable[Replayed], scored: Sequence[Scored]) -> WhatIf:
    """Raises ScopError if the log does not support an answer."""
    terms, doses, left_out, why_not = [], [], 0, ""
    for day, replayed in zip(scored, replays, strict=False):
        logged = day.decision
        if logged.p0 is None:  # a brick failed, which says nothing of any setting
            continue
        why_not = replayed.why_not
        if replayed.again is None:  # as when that day had other bricks, with other options
            left_out += 1
            continue
        other = replayed.again.decision
        if logged.available or other.available:
            chance = logged.dose_probability * logged.times_probability * logged.tone_probability
            terms.append(_term(day, other, replayed.again.chance_of(logged) / chance))
            doses.append((_mean_dose(logged), _mean_dose(other)))
    if why_not:
        raise ScopError(why_not)
    effect = ConfidenceSequence(terms).interval
    if effect is None:
        raise ScopError("The log has no scored day on which a reminder could come.")
    weights = 1 + np.array([term.weight for term in terms])
    effective = float(weights.sum() ** 2 / max(np.square(weights).sum(), 1e-300))
    unsupported = float(np.mean([term.doubt for term in terms]))
    _require_support(unsupported, effective, float(weights.mean()), len(terms))
    is_the_same = bool(np.allclose(weights, 1)) and not unsupported
    weeks = (len(scored) - left_out) / 7
    before, after = (np.sum(doses, axis=0) / weeks).tolist()
    return WhatIf(
        effect, effective, unsupported, len(terms) / weeks, (before, after), is_the_same, left_out
    )


def _term(day: Scored, other: Decision, weight: float) -> Term:
    logged = day.decision
    shift = logged.propensity[0] - other.propensity[0]  # towards reminding
    offset = shift * (prediction(logged, 1) - prediction(logged, 0))
    shared = {n: p for n, p in logged.propensity.items() if p}
    variance = sum((other.propensity.get(n, 0) - p) ** 2 / p for n, p in shared.items())
    unseen_doses = sum(p for n, p in other.propensity.items() if n not in shared)
    # For times and tones, the other settings' own draw stands for all that they might draw.
    is_unseen_plan = other.drawn_dose in shared and not _could_draw(logged, other)
    doubt = min(unseen_doses + is_unseen_plan, 1)
    return Term(
        logged.day,
        weight - 1,
        prediction(logged, logged.drawn_dose),
        day.trained,
        variance,
        offset,
        doubt,
    )


def _could_draw(logged: Decision, other: Decision) -> bool:
    hours = {start[:2] for start in logged.hourly_chance}
    ceilings = [TONES.index(limit.ceiling) for limit in logged.limits if limit.ceiling]
    return (
        all(time[:2] in hours for time in other.times)
        and all(any(start <= at < end for start, end in logged.open_spans) for at in other.instants)
        and all(TONES.index(tone) >= max(ceilings, default=0) for tone in other.tone)
    )


def _mean_dose(decision: Decision) -> float:
    return sum(dose * chance for dose, chance in decision.propensity.items())


def _require_support(unsupported: float, effective: float, mean_weight: float, days: int) -> None:
    refusal = "The log cannot answer that."
    if unsupported > MOST_UNSUPPORTED:
        raise ScopError(
            f"{refusal} On {unsupported:.0%} of the days, those settings would "
            "choose a dose, a time "
            "or a tone to which your coach gave no chance at all."
        )
    if effective < FEWEST_EFFECTIVE_DAYS:
        raise ScopError(
            f"{refusal} Of {count(days, 'day')}, those with a plan that those settings would also "
            f"draw are worth {effective:.0f}, and it takes {FEWEST_EFFECTIVE_DAYS}."
        )
    if mean_weight < LEAST_MEAN_WEIGHT:
        raise ScopError(
            f"{refusal} Most of the plans that those settings would draw never came up."
        )
