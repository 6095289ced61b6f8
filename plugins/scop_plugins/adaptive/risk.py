"""Forecasts from the person's own rhythm: their level, weekdays, recovery and lapses."""

import math
from collections.abc import Iterator

import attrs

from scop_core import Day, Forecast, Today
from scop_plugins.constants import chosen, fitted

USUAL_SHARE = 0.35  # of days with a workout
PRIOR_DAYS = 6  # what that is worth
LEVEL_STEPS = (0.2, 0.05, 0.01)  # the days of late, the month, the season
WEEKDAY_STEPS = (0.12, 0.025)
GAP_STEP = 0.015
STRENGTHS = (0.0, 1.0, 1.25, 1.3)  # of each dose, beside one reminder
OUTCOME_VARIANCE = 0.2
LEAST_INFORMATION = 2.5  # about a month
SUREST = 0.005


@attrs.frozen
class Rhythm:
    """Moving averages of the outcomes, with what reminders added taken out."""

    levels: tuple[float, ...] = (USUAL_SHARE,) * len(LEVEL_STEPS)
    weekdays: tuple[tuple[float, ...], ...] = ((0.0,) * len(WEEKDAY_STEPS),) * 7  # over the level
    gaps: tuple[float, ...] = (0.0,) * 3  # likewise: 1, 2, or more days after a workout
    gap: int = 3  # the days since one, but for those that are unknown
    days: int = 0
    evidence: float = 0.0  # on the effect: Σ (a - E[a])·(Y - p)
    information: float = 0.0  # Σ Var[a]

    def features(self, weekday: int) -> tuple[float, ...]:
        of_late, _, season = map(_logit, self.levels)
        after = self.gaps[min(self.gap, len(self.gaps)) - 1]
        return (
            1,
            of_late,
            season,
            *self.weekdays[weekday],
            after,
            self.gap == 1,
            math.log(self.gap),
        )


@attrs.frozen(kw_only=True)
class RhythmRisk:
    """A logistic regression on moving averages of your days, with the effect learnt beside it."""

    weights: tuple[float, ...] = fitted((0.2, 0.42, 0.52, 1.06, 3.13, 5.18, -0.33, -0.18))
    effect: float = chosen(0.04, -1, 1)
    effect_std: float = chosen(0.08, 0.001, 1)
    effect_memory: float = chosen(0.998, 0, 1)

    def __attrs_post_init__(self) -> None:
        if len(self.weights) != len(Rhythm().features(0)) or not all(
            abs(w) <= 100 for w in self.weights
        ):
            raise ValueError("weights: Give eight numbers from -100 to 100.")

    def start(self) -> Rhythm:
        return Rhythm()

    def update(self, state: Rhythm, day: Day) -> Rhythm:
        if day.outcome is None:
            return attrs.evolve(state, gap=1 if day.trained else max(state.gap, 2))
        weekday, (effect, _) = day.date.weekday(), self._effect(state)
        chance = self._chance(state, weekday)
        drawn, mean, variance = _strength(day, _room(chance))
        outcome, (_, month, season) = day.outcome - effect * drawn, state.levels
        surprise, place = outcome - (month + season) / 2, min(state.gap, len(state.gaps)) - 1
        steps = (max(step, 1 / (state.days + 1 + PRIOR_DAYS)) for step in LEVEL_STEPS)
        weekdays, gaps = list(state.weekdays), list(state.gaps)
        weekdays[weekday] = tuple(
            x + step * (surprise - x)
            for x, step in zip(weekdays[weekday], WEEKDAY_STEPS, strict=True)
        )
        gaps[place] += GAP_STEP * (outcome - month - gaps[place])
        # Centring the draw on its logged chance makes the effect causal, however wrong p is.
        residual = day.outcome - chance - effect * mean if variance else 0
        return Rhythm(
            tuple(x + step * (outcome - x) for x, step in zip(state.levels, steps, strict=True)),
            tuple(weekdays),
            tuple(gaps),
            1 if day.trained else state.gap + 1,
            state.days + 1,
            self.effect_memory * state.evidence + (drawn - mean) * residual,
            self.effect_memory * state.information + variance,
        )

    def forecast(self, today: Today) -> Forecast:
        state = today.learnt(self)
        chance, (effect, variance) = self._chance(state, today.date.weekday()), self._effect(state)
        strengths = [_room(chance) * each for each in STRENGTHS]
        return Forecast(
            [_possible(chance + effect * each) for each in strengths],
            [variance * each**2 for each in strengths],
        )

    def describe(self, today: Today) -> Iterator[str]:
        state, forecast = today.learnt(self), self.forecast(today)
        effect = forecast.chance(1) - forecast.chance(0)
        spread = 2 * math.sqrt(forecast.effect_variance(1))
        if state.information < LEAST_INFORMATION:
            yield "It is too soon to guess whether reminders move you."
        else:
            verdict = (
                "Reminders seem to move you"
                if effect > spread
                else "It is not sure that reminders move you"
            )
            yield (
                f"{verdict}: it guesses that one adds {100 * effect:z.0f} ± "
                f"{100 * spread:.0f} points to today's chance."
            )

    def _chance(self, state: Rhythm, weekday: int) -> float:
        log_odds = sum(w * x for w, x in zip(self.weights, state.features(weekday), strict=True))
        return _possible(0.5 + 0.5 * math.tanh(log_odds / 2))

    def _effect(self, state: Rhythm) -> tuple[float, float]:
        """Of one reminder on a usual day's chance: its posterior mean and variance."""
        prior = OUTCOME_VARIANCE / self.effect_std**2
        information = state.information + prior
        return (state.evidence + prior * self.effect) / information, OUTCOME_VARIANCE / information


def _room(chance: float) -> float:
    """A reminder can only turn a day that would have had no workout."""
    return (1 - chance) / (1 - USUAL_SHARE)


def _strength(day: Day, room: float) -> tuple[float, float, float]:
    """That of the drawn dose, and its mean and variance before the draw."""
    if day.decision is None:
        return 0, 0, 0
    strengths = {
        dose: room * STRENGTHS[min(dose, len(STRENGTHS) - 1)] for dose in day.decision.propensity
    }
    chances = day.decision.propensity.items()
    mean = sum(p * strengths[dose] for dose, p in chances)
    return (
        strengths[day.decision.drawn_dose],
        mean,
        sum(p * (strengths[dose] - mean) ** 2 for dose, p in chances),
    )


def _possible(chance: float) -> float:
    return min(max(chance, SUREST), 1 - SUREST)


def _logit(share: float) -> float:
    share = min(max(share, 0), 1)
    return math.log((share + 0.02) / (1.02 - share))
