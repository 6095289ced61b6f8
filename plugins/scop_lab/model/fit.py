"""The paper's fit of P(context | run) / P(context).

Each side is P(weekday), times a Gaussian over hour and temperature for each combination of sky,
wind and humidity, weighted by that combination's frequency. So the log of the ratio is a term for
the weekday, plus a quadratic for the combination.

The paper fits the two sides apart and divides, which is biased, as the hours of a day are not
Gaussian. Here the ratio is fitted so that the hours, weighted by it, have the runs' frequencies,
means and covariances. Where both sides are Gaussian, that is the same.
"""

import math

import attrs
import numpy as np

from scop_lab.arrays import Floats, Ints
from scop_lab.model.context import WEATHER_CLASSES, Contexts

COMBINATIONS, TERMS = math.prod(WEATHER_CLASSES), 6
MAX_STEPS = 100
PRIOR_RUNS = 20.0  # what the default is worth
POOLED_RUNS = 400.0  # what the fit of all combinations together is worth, to each one
RIDGE = np.array([0, *[1e-3] * 5])  # for a combination with too few hours to fix a quadratic
MAX_RATIO = 10.0  # where a rested, reminded runner is certain to run


@attrs.frozen(eq=False)
class ContextFit:
    weekdays: Floats  # (7,)
    quadratics: Floats  # (COMBINATIONS, TERMS)

    def ratio(self, contexts: Contexts) -> Floats:
        log = self.log_ratio(contexts)
        ratio: Floats = np.exp(np.minimum(log, math.log(MAX_RATIO)))
        return ratio

    def log_ratio(self, contexts: Contexts) -> Floats:
        own = np.einsum("...i,...i", self.quadratics[_combination(contexts)], _terms(contexts))
        log: Floats = self.weekdays[contexts.weekday] + own
        return log


def fit_context(hours: Contexts, runs: Floats, default: Floats) -> ContextFit:
    """`runs` counts those that began in each hour. With few, the fit stays near `default`.

    It goes from coarse to fine, so that a rare combination takes after the common ones.
    """
    hours = Contexts(*map(np.ravel, hours))
    fit = ContextFit(np.zeros(7), np.zeros((COMBINATIONS, TERMS)))
    _refine(fit, hours, 1e9 * default.ravel())  # so many that nothing is shrunk
    if runs.any():
        _refine(fit, hours, runs.ravel())
    fit.quadratics[:, 0] -= np.log(np.exp(fit.log_ratio(hours)).mean())
    return fit


def _refine(fit: ContextFit, hours: Contexts, runs: Floats) -> None:
    """In place. Each step sees what the fit so far expects, and corrects one part of it."""
    terms, combination = _terms(hours), _combination(hours)

    def expected() -> Floats:
        weights: Floats = np.exp(fit.log_ratio(hours)) + 1e-300
        return weights * float(runs.sum() / weights.sum())

    def excess(groups: Ints, size: int, prior: float = PRIOR_RUNS) -> Floats:
        """Gamma-Poisson shrinkage, so that one run in a rare hailstorm proves little."""
        seen, due = (np.bincount(groups, each, size) + prior for each in (runs, expected()))
        log: Floats = np.log(seen / due)
        return log

    fit.quadratics[:] += _tilt(terms, runs, expected(), PRIOR_RUNS)
    fit.weekdays[:] += excess(hours.weekday, 7)
    for classes in np.unravel_index(range(COMBINATIONS), WEATHER_CLASSES):  # sky, wind, humidity
        fit.quadratics[:, 0] += excess(classes[combination], COMBINATIONS)[classes]
    due = expected()
    for which in np.unique(combination):
        own = combination == which
        fit.quadratics[which] += _tilt(terms[own], runs[own], due[own], POOLED_RUNS)
    fit.quadratics[:, 0] += excess(combination, COMBINATIONS, POOLED_RUNS)


def _tilt(terms: Floats, runs: Floats, expected: Floats, prior: float) -> Floats:
    """The quadratic that gives the expected runs the shape of the real ones, and keeps their total.

    It is Poisson regression, by Newton's method.
    """
    shares = expected / expected.sum()
    wanted = (runs + prior * shares) @ terms / (runs.sum() + prior)
    tilt = np.zeros(TERMS)
    for _ in range(MAX_STEPS):
        weights = shares * np.exp(terms @ tilt)
        curvature = terms.T @ (weights[:, None] * terms) + np.diag(RIDGE)
        step = np.linalg.solve(curvature, wanted - weights @ terms - RIDGE * tilt)
        largest = np.abs(terms @ step).max()
        tilt += step / max(largest, 1)  # a whole step may overshoot
        if largest < 1e-3:
            break
    return tilt


def _combination(contexts: Contexts) -> Ints:
    return np.ravel_multi_index((contexts.sky, contexts.wind, contexts.humidity), WEATHER_CLASSES)


def _terms(contexts: Contexts) -> Floats:
    hour, heat = (contexts.hour - 13) / 4, (contexts.temperature - 12) / 7  # of about unit spread
    return np.stack([np.ones(hour.shape), hour, heat, hour**2, hour * heat, heat**2], axis=-1)
