"""The article's person: the priors, how the state moves, and how it shows. No algorithm here.

A cloud is a (9, particles) array. Its rows are the state M, H, R, B, F, Q, then the three β.
"""

import math
from functools import cached_property

import attrs
import numpy as np

from scop_core import TONES, Day, Decision, Floats
from scop_plugins.constants import chosen, published
from scop_plugins.maths import sigmoid

MOTIVATION, HABIT, RECEPTIVITY, WEARINESS, FATIGUE, RELIABILITY = range(6)
STATE, BETA = slice(0, 6), slice(6, 9)
BETA_NAMES = ("beta_dose", "beta_time", "beta_tone")

MIDDAY_HOUR, HALF_DAY_HOURS = 14, 7  # so that lateness runs from -1 at 07:00 to 1 at 21:00
NEUTRAL = TONES.index("neutral")


@attrs.frozen(kw_only=True)
class Model:
    # Priors
    motivation: float = published(0.55, 0, 1)
    habit: float = published(0.45, 0, 1)
    receptivity: float = published(0.50, 0, 1)
    weariness: float = published(0.10, 0, 1)
    fatigue: float = chosen(0.05, 0, 1)
    reliability: float = published(0.60, 0, 1)
    motivation_std: float = chosen(0.20, 0, 1)
    habit_std: float = chosen(0.18, 0, 1)
    receptivity_std: float = chosen(0.20, 0, 1)
    weariness_std: float = chosen(0.06, 0, 1)
    fatigue_std: float = chosen(0.04, 0, 1)
    reliability_std: float = chosen(0.15, 0, 1)
    beta: float = chosen(0.5, -10, 10)
    beta_std: float = chosen(0.5, 0, 10)
    beta_side_std: float = chosen(0.25, 0, 10)

    # Transition
    discount: float = published(0.985, 0, 1)
    habit_rate: float = chosen(0.03, 0, 1)
    receptivity_rate: float = chosen(0.03, 0, 1)
    receptivity_wear: float = chosen(0.01, 0, 1)
    weariness_decay: float = chosen(0.90, 0, 1)
    weariness_per_reminder: float = chosen(0.015, 0, 1)
    weariness_per_complaint: float = chosen(0.20, 0, 1)
    fatigue_decay: float = chosen(0.75, 0, 1)
    fatigue_per_load: float = chosen(0.0005, 0, 1)
    reliability_rate: float = chosen(0.10, 0, 1)
    beta_discount: float = chosen(0.999, 0, 1)

    # Likelihood
    intercept: float = published(-1.25, -10, 10)
    saturation: float = chosen(1.4, 0.01, 10)
    reply_floor: float = chosen(0.05, 0.001, 0.25)
    reply_gain: float = chosen(0.6, 0, 0.7)
    slip: float = chosen(0.1, 0.001, 0.5)
    rested_readiness: float = chosen(0.75, 0, 1)
    readiness_std: float = chosen(0.2, 0.1, 10)

    @cached_property
    def prior_mean(self) -> Floats:
        state = (self.motivation, self.habit, self.receptivity)
        state_tail = (self.weariness, self.fatigue, self.reliability)
        return np.array([*state, *state_tail, self.beta, 0, 0], dtype=np.float32)

    @cached_property
    def prior_std(self) -> Floats:
        state = (self.motivation_std, self.habit_std, self.receptivity_std)
        state_tail = (self.weariness_std, self.fatigue_std, self.reliability_std)
        beta = (self.beta_std, self.beta_side_std, self.beta_side_std)
        return np.array([*state, *state_tail, *beta], dtype=np.float32)

    @cached_property
    def _retention(self) -> Floats:
        state = (self.discount, 1 - self.habit_rate, self.discount)
        state_tail = (self.weariness_decay, self.fatigue_decay, self.discount)
        return np.array([*state, *state_tail, *[self.beta_discount] * 3], dtype=np.float32)

    @cached_property
    def noise_std(self) -> Floats:
        """Just enough that, with no news, the cloud widens back to the prior. It keeps β alive."""
        return self.prior_std * np.sqrt(1 - self._retention**2)

    @cached_property
    def _quiet_day(self) -> tuple[Floats, Floats]:
        matrix = np.diag(self._retention)
        matrix[RECEPTIVITY, WEARINESS] = -self.receptivity_wear
        return matrix, self.prior_mean - matrix @ self.prior_mean

    def transition(self, day: Day) -> tuple[Floats, Floats]:
        """A (9, 9) and c (9,) in X' = clip(A·X + c + noise). Left alone, X nears its prior."""
        matrix, shift = (part.copy() for part in self._quiet_day)

        def pull(row: int, rate: float, target: float) -> None:
            matrix[row] *= 1 - rate
            shift[row] += rate * (target - shift[row])

        if day.outcome is not None:
            shift[HABIT] = self.habit_rate * day.outcome
        if heard := (answered := _answered(day)) + len(day.ignored):
            pull(RECEPTIVITY, self.receptivity_rate, answered / heard)
        if slots := day.slots_kept + day.slots_missed:
            pull(RELIABILITY, self.reliability_rate, day.slots_kept / slots)
        if day.delivered or day.replies:
            complaint = self.weariness_per_complaint * day.replied("too_much")
            shift[WEARINESS] += self.weariness_per_reminder * len(day.delivered) + complaint
        if day.trained:
            shift[FATIGUE] += self.fatigue_per_load * day.load
        return matrix, shift

    def likelihood(self, cloud: Floats, day: Day) -> Floats | None:
        """P(the day | each particle), up to a constant. None if the day is unknown or paused."""
        if day.outcome is None:
            return None
        log_odds = self.drive(cloud)
        if day.decision and day.decision.drawn_dose:
            log_odds += cloud[RECEPTIVITY] * (self.features(day.decision) @ cloud[BETA])
        chance = sigmoid(log_odds if day.outcome else -log_odds)

        # The other terms are conditional on the workout, which already explains a Done.
        answered, ignored = 0 if day.trained else _answered(day), len(day.ignored)
        if answered or ignored:
            replies = self.reply_floor + self.reply_gain * cloud[RECEPTIVITY] * (
                1 - cloud[WEARINESS]
            )
            chance *= replies**answered * (1 - replies) ** ignored
        if day.replied("too_much"):
            chance *= self._slipping(cloud[WEARINESS])
        if day.outcome and day.context.slots:
            keeps = self._slipping(cloud[RELIABILITY])
            chance *= keeps**day.slots_kept * (1 - keeps) ** day.slots_missed
        if day.context.readiness is not None:
            surprise = day.context.readiness - (self.rested_readiness - cloud[FATIGUE])
            squared = np.square(surprise / self.readiness_std)
            chance *= np.exp(-0.5 * (squared - squared.min()))
        return chance

    def drive(self, cloud: Floats) -> Floats:
        """The log-odds of a workout with no reminder: α₀ + M + H - F."""
        drive: Floats = cloud[MOTIVATION] + cloud[HABIT]
        drive -= cloud[FATIGUE]
        drive += self.intercept
        return drive

    def strength(self, dose: int) -> float:
        return 1 - math.exp(-self.saturation * dose)

    def features(self, decision: Decision) -> Floats:
        """φ(A) = (1 - e^(-γn))·(1, lateness, sternness), of what was drawn, not what was sent."""
        dose = decision.drawn_dose
        hour = sum(int(time[:2]) + int(time[3:]) / 60 for time in decision.times) / dose
        notch = sum(map(TONES.index, decision.tone)) / dose
        features = (1, (hour - MIDDAY_HOUR) / HALF_DAY_HOURS, (NEUTRAL - notch) / NEUTRAL)
        return np.array([self.strength(dose) * each for each in features], dtype=np.float32)

    def _slipping(self, level: Floats) -> Floats:
        """The chance of a sign that follows a level, but for a slip either way."""
        return self.slip + (1 - 2 * self.slip) * level


def _answered(day: Day) -> int:
    """How many delivered reminders had a reply other than a complaint."""
    if not day.replies:
        return 0
    answered = {reply.message_id for reply in day.replies if reply.answer != "too_much"}
    return sum(message.id in answered for message in day.delivered)
