"""Causal excursion effects: WCLS (Boruvka et al. 2018) and EMEE (Qian et al. 2021).

Both solve Σ d·r = 0 for θ = (α, β), with r a row's residual and x = (z, (A - p̃)·s). The controls z
and the moderators s each have an intercept. The small-sample correction is Mancl and DeRouen's.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np
from scipy.linalg import block_diag
from scipy.special import stdtr, stdtrit

from scop_core import Floats, ScopError, count
from scop_plugins.effects.trial import INTERCEPT, Columns, Table, Trial

CORRECTED_UP_TO = 50  # clusters, for WCLS, as in R's MRTAnalysis
MAX_STEPS = 100
COLLINEAR = 1e-12  # the share of a column's square that the earlier ones leave unexplained


@attrs.frozen
class Coefficient:
    term: str
    estimate: float
    se: float
    ci95_low: float
    ci95_high: float
    p_value: float


@attrs.frozen
class Fit:
    method: str
    effects: list[Coefficient]  # β, intercept first
    effect_vcov: list[list[float]]
    controls: list[Coefficient]  # α
    n_clusters: int
    df: int
    small_sample_correction: bool


class _Solved(NamedTuple):
    """At the solution. Each array but the first and the last has a row for each of the trial's."""

    theta: Floats
    d: Floats
    residuals: Floats
    slopes: Floats  # g = ∂r/∂θ
    jacobian: Floats  # M, of the whole sum


def wcls(table: Table, **columns: Any) -> Fit:
    """The effect as a difference in means. The keywords are the fields of `Columns`."""
    return fit_wcls(Trial.of(table, Columns(**columns)))


def emee(table: Table, **columns: Any) -> Fit:
    """The effect on a yes-or-no outcome, as the log of a relative risk."""
    return fit_emee(Trial.of(table, Columns(**columns)))


def fit_wcls(trial: Trial) -> Fit:
    columns, clusters = trial.columns, len(trial.starts)
    design = _Design(
        trial,
        [*columns.controls, *(m for m in columns.moderators if m not in columns.controls)],
        clusters,
    )
    x, d, y = design.x, design.weighted, trial[columns.outcome]
    theta = np.linalg.solve(gram := d.T @ x, d.T @ y)
    return design.summary(
        "wcls", _Solved(theta, d, y - x @ theta, -x, -gram), clusters <= CORRECTED_UP_TO
    )


def fit_emee(trial: Trial) -> Fit:
    columns = trial.columns
    y, treated = trial[columns.outcome], trial[columns.treatment]
    if not np.isin(y, (0, 1)).all():
        raise ScopError(f'EMEE needs an outcome of 0 or 1, unlike "{columns.outcome}". Try WCLS.')
    design = _Design(trial, columns.controls, trial.all_clusters)
    z, moderated = design.z, treated[:, None] * design.s
    theta = np.zeros(design.x.shape[1])
    for _ in range(MAX_STEPS):
        base, undo = np.exp(z @ theta[: z.shape[1]]), np.exp(-moderated @ theta[z.shape[1] :])
        jacobian = -design.weighted.T @ np.hstack(
            [base[:, None] * z, (y * undo)[:, None] * moderated]
        )
        step = np.linalg.lstsq(jacobian, design.weighted.T @ (y * undo - base), 1e-13)
        largest = np.abs(design.x @ step[0]).max()
        if step[2] < len(theta):
            break
        if largest < 1e-11:
            mean = base / undo
            slopes = -mean[:, None] * np.hstack([z, moderated])
            solved = _Solved(theta, design.weighted * undo[:, None], y - mean, slopes, jacobian)
            return design.summary("emee", solved, is_corrected=True)
        theta -= step[0] / max(largest, 1)  # a whole step may overshoot
    raise ScopError(
        f'EMEE found no solution. "{columns.outcome}" may never be 1 in an arm, or '
        "at some level of a column."
    )


class _Design:
    """Columns are centred and scaled for the sums, so that days since 1970 lose no digits."""

    def __init__(self, trial: Trial, controls: Sequence[str], clusters: int) -> None:
        columns = trial.columns
        self._trial, self._clusters = trial, clusters
        self._controls, self._moderators = [INTERCEPT, *controls], [INTERCEPT, *columns.moderators]
        (self.z, from_z), (self.s, from_s) = (
            _standard(trial.design(names)) for names in (controls, columns.moderators)
        )
        self._to_original = block_diag(from_z, from_s)
        treated = trial[columns.treatment]
        chance = trial[columns.prob]
        numerator = trial[columns.numerator]
        if treated.min() == treated.max():
            raise ScopError(f'"{columns.treatment}" is {treated[0]:g} in every available row.')
        weights = np.where(treated, numerator / chance, (1 - numerator) / (1 - chance))
        self.x = np.hstack([self.z, (treated - numerator)[:, None] * self.s])
        self.weighted = weights[:, None] * self.x
        if clusters <= (size := self.x.shape[1]):
            raise ScopError(
                f'"{columns.id}" has {count(clusters, "cluster")}, and {size} '
                "coefficients need at least "
                f"{size + 1}. For one person, take days or weeks as the clusters."
            )
        self._refuse_collinear(self.weighted.T @ self.x)

    def summary(self, method: str, solved: _Solved, is_corrected: bool) -> Fit:
        covariance = (
            self._to_original @ self._covariance(solved, is_corrected) @ self._to_original.T
        )
        theta, errors = self._to_original @ solved.theta, np.sqrt(covariance.diagonal().clip(0))
        df, split = self._clusters - len(theta), len(self._controls)
        half, ratio = stdtrit(df, 0.975) * errors, np.abs(theta) / np.maximum(errors, 1e-300)
        table = np.array(
            [theta, errors, theta - half, theta + half, 2 * stdtr(df, -ratio)]
        ).T.tolist()
        rows = [
            Coefficient(term, *row)
            for term, row in zip(self._controls + self._moderators, table, strict=True)
        ]
        effect_vcov = covariance[split:, split:].tolist()
        return Fit(
            method, rows[split:], effect_vcov, rows[:split], self._clusters, df, is_corrected
        )

    def _covariance(self, solved: _Solved, is_corrected: bool) -> Floats:
        """Σ δδᵀ over the clusters, with δ = (M - DG)⁻¹u, or M⁻¹u if it is not corrected."""
        starts, d = self._trial.starts, solved.d
        scores = np.add.reduceat(d * solved.residuals[:, None], starts)
        jacobians = solved.jacobian[None]
        if is_corrected:
            own = [np.add.reduceat(column[:, None] * solved.slopes, starts) for column in d.T]
            jacobians = jacobians - np.stack(own, axis=1)
            if np.linalg.cond(jacobians).max() > 1 / COLLINEAR:
                raise ScopError(
                    "One cluster alone decides a coefficient, so it has no standard error. "
                    "Drop any column that varies in only one cluster."
                )
        shifts = (np.linalg.inv(jacobians) @ scores[:, :, None])[:, :, 0]
        covariance: Floats = shifts.T @ shifts
        return covariance

    def _refuse_collinear(self, gram: Floats) -> None:
        names = [f'The control "{n}"' for n in self._controls] + [
            f'The moderator "{n}"' for n in self._moderators
        ]
        names[len(self._controls)] = "The treatment"
        for at in range(1, len(gram)):
            explained = gram[at, :at] @ np.linalg.solve(gram[:at, :at], gram[:at, at])
            if gram[at, at] - explained <= COLLINEAR * gram[at, at]:
                raise ScopError(
                    f"{names[at]} is constant, or collinear with the columns before it."
                )


def _standard(design: Floats) -> tuple[Floats, Floats]:
    """With the matrix that takes coefficients of the new columns to those of the old."""
    means, spreads = design.mean(axis=0), design.std(axis=0)
    spreads[np.ptp(design, axis=0) == 0] = np.inf  # which leaves a constant column all 0
    means[0], spreads[0] = 0, 1
    back = np.diag(1 / spreads)
    back[0] -= means / spreads
    return (design - means) / spreads, back
