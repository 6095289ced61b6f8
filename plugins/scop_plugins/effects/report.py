"""All that one person's log says of their reminders."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property, partial

import attrs

from scop_core import BrickFailure, Coach, Decision, Forecast, Scored
from scop_plugins.effects import contrasts
from scop_plugins.effects.sequence import ConfidenceSequence, Interval, terms_needed
from scop_plugins.effects.wear import wear

USEFUL_HALF_WIDTH = 0.15
TRIAL_VARIANCE = 1 / (4 * 0.2 * 0.8)  # a day's, at the worst that the trial setting allows
RECENT_DAYS = 91  # whose pace is taken to go on


@attrs.frozen
class Outlook:
    """How many more calendar days, until the interval is within USEFUL_HALF_WIDTH."""

    at_this_pace: int | None  # None if no day is being compared
    with_trial: int | None


@attrs.frozen
class Report:
    scored: Sequence[Scored]
    decisions: Sequence[Decision]  # those too recent to score included
    forecast: Forecast | None  # today's; None if a brick fails
    is_trial: bool

    @classmethod
    def of(cls, coach: Coach, now: datetime) -> "Report":
        scored, forecast = coach.scored(now), None
        with suppress(BrickFailure):
            forecast = coach.forecast(now)
        recent = coach.decisions(scored[-1].decision.day)[1:] if scored else coach.decisions()
        return cls(
            scored, [*(each.decision for each in scored), *recent], forecast, coach.settings.trial
        )

    @cached_property
    def reminding(self) -> ConfidenceSequence:
        return contrasts.sequence_of(contrasts.reminding, self.scored)

    @cached_property
    def doses(self) -> dict[int, Interval | None]:
        """By dose, against one fewer."""
        most = max((max(each.decision.propensity) for each in self.scored), default=0)
        return {n: self._interval(partial(contrasts.one_more, n)) for n in range(1, most + 1)}

    @cached_property
    def times(self) -> dict[str, Interval | None]:
        return {
            p: self._interval(partial(contrasts.part_of_day, p)) for p in contrasts.PARTS_OF_DAY
        }

    @cached_property
    def tones(self) -> dict[str, Interval | None]:
        return {g: self._interval(partial(contrasts.first_tone, g)) for g in contrasts.TONE_GROUPS}

    @property
    def wear(self) -> Interval | None:
        return wear(self.reminding)

    @property
    def is_of_logged_workouts(self) -> bool:
        return not all(each.tracked for each in self.decisions)

    @cached_property
    def days(self) -> dict[str, int]:
        """How many were compared, and why each of the others was not."""
        compared = {term.day for term in self.reminding.terms}
        counts = Counter(_use_of(each.decision, compared) for each in self.scored)
        counts["too_recent"] = len(self.decisions) - len(self.scored)
        return {
            use: counts[use] for use in ("compared", "closed", "floor", "certain", "too_recent")
        }

    def was_offered(self, dose: int) -> bool:
        return any(each.decision.propensity.get(dose) for each in self.scored)

    def model_effect(self, dose: int) -> tuple[float, float | None] | None:
        """The model's own estimate for today against one fewer, with its spread for the first."""
        if self.forecast is None:
            return None
        effect = self.forecast.chance(dose) - self.forecast.chance(dose - 1)
        return effect, math.sqrt(self.forecast.effect_variance(1)) if dose == 1 else None

    @property
    def outlook(self) -> Outlook:
        """From the decisions themselves, so that a new setting shows before its days are scored."""
        recent = self.decisions[-RECENT_DAYS:]
        span = (recent[-1].day - recent[0].day).days + 1 if recent else 1
        paced = contrasts.sequence_of(
            contrasts.reminding, (Scored(each, None) for each in recent)
        ).terms
        variance = sum(term.weight_variance for term in paced) / 4 / max(len(paced), 1)
        open_days = sum(each.available for each in recent)
        return Outlook(
            self._wait(variance, len(paced) / span), self._wait(TRIAL_VARIANCE, open_days / span)
        )

    def _wait(self, variance_each: float, terms_a_day: float) -> int | None:
        done = len(self.reminding.terms)
        so_far = self.reminding.sums(0, done)[3]
        more = terms_needed(USEFUL_HALF_WIDTH, variance_each, done, so_far)
        return math.ceil(more / terms_a_day) if terms_a_day else None

    def _interval(self, contrast: contrasts.Contrast) -> Interval | None:
        return contrasts.sequence_of(contrast, self.scored).interval


def _use_of(decision: Decision, compared: set[date]) -> str:
    if decision.day in compared:
        return "compared"
    return "closed" if not decision.available else "floor" if decision.floor else "certain"
