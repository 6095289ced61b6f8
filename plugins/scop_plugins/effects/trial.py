"""The rows of a micro-randomised trial, checked."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from scop_core import Floats, ScopError, count, suggest

INTERCEPT = "(Intercept)"
Table = Mapping[str, ArrayLike]  # or a pandas DataFrame


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names)


@attrs.frozen(kw_only=True)
class Columns:
    """Each names a column of the table. A probability may be a number instead."""

    id: str
    outcome: str
    treatment: str
    prob: str | float
    availability: str | None = None
    numerator: str | float = 0.5
    moderators: Sequence[str] = attrs.field(default=(), converter=_several)
    controls: Sequence[str] = attrs.field(default=(), converter=_several)

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(each, str | Real) for each in (self.prob, self.numerator)):
            raise ScopError("Give prob and numerator each as a column's name, or as one number.")
        for name in {self.outcome, self.treatment} & {*self.moderators, *self.controls}:
            raise ScopError(f'"{name}" is not known before the treatment, so it cannot explain it.')

    @property
    def names(self) -> list[str]:
        single = (
            self.id,
            self.outcome,
            self.treatment,
            self.prob,
            self.availability,
            self.numerator,
        )
        named = (
            each for each in (*single, *self.moderators, *self.controls) if isinstance(each, str)
        )
        return list(dict.fromkeys(named))


@attrs.frozen(eq=False)
class Trial:
    """The available rows, with each cluster's together."""

    columns: Columns
    values: Mapping[str, Floats]
    starts: NDArray[np.intp]  # each cluster's first row
    all_clusters: int  # those that were never available included

    @classmethod
    def of(cls, table: Table, columns: Columns, lines: Sequence[int] | None = None) -> Self:
        """Errors name the `lines` of a file, or else rows from 1."""
        checker = _Checker(table, columns.names, lines)
        clusters = checker.clusters(columns.id)
        if columns.availability:
            checker.rows = np.flatnonzero(checker.binary(columns.availability))
        if not len(checker.rows):
            raise ScopError("No row is available.")
        checker.rows = checker.rows[np.argsort(clusters[checker.rows], kind="stable")]
        numeric = (columns.outcome, *columns.moderators, *columns.controls)
        values = {name: checker.numbers(name) for name in numeric}
        values[columns.treatment] = checker.binary(columns.treatment)
        for chance in (columns.prob, columns.numerator):
            values[str(chance)] = checker.probability(chance)
        starts = np.flatnonzero(np.diff(clusters[checker.rows], prepend=-1))
        return cls(columns, values, starts, int(clusters.max()) + 1)

    def __getitem__(self, name: str | float) -> Floats:
        return self.values[str(name)]

    def design(self, names: Sequence[str]) -> Floats:
        """(rows, 1 + names), with an intercept in front."""
        return np.column_stack(
            [np.ones(len(self[self.columns.outcome])), *map(self.__getitem__, names)]
        )


class _Checker:
    def __init__(self, table: Table, names: Sequence[str], lines: Sequence[int] | None) -> None:
        for name in names:
            if name not in table:
                raise ScopError(f'There is no column "{name}". {suggest(name, map(str, table))}')
        self._cells = {name: np.asarray(table[name]) for name in names}
        if (
            len(shapes := {cells.shape for cells in self._cells.values()}) > 1
            or len(min(shapes)) != 1
        ):
            raise ScopError("The columns must be lists of one length.")
        self._lines = lines
        self.rows = np.arange(min(shapes)[0])  # those that are checked and returned

    def clusters(self, name: str) -> NDArray[np.intp]:
        ids = self._cells[name]
        if ids.dtype.kind not in "iuf":
            ids = ids.astype(str)
            self._refuse(name, np.isin(ids, ("", "NA", "nan", "None", "<NA>")), "is missing")
        else:
            self._refuse(name, np.isnan(ids), "is missing")
        return np.unique(ids, return_inverse=True)[1]

    def numbers(self, name: str) -> Floats:
        try:
            if self._cells[name].dtype.kind in "mM":
                raise TypeError  # dates would pass as nanoseconds
            values = self._cells[name][self.rows].astype(float)
        except (ValueError, TypeError):
            raise ScopError(
                f'The column "{name}" does not hold numbers. Code it as numbers.'
            ) from None
        self._refuse(name, np.isnan(values), "is missing")
        self._refuse(name, np.abs(values) > 1e100, "is too large")
        return values

    def binary(self, name: str) -> Floats:
        values = self.numbers(name)
        self._refuse(name, (values != 0) & (values != 1), "is neither 0 nor 1")
        return values

    def probability(self, chance: str | float) -> Floats:
        if not isinstance(chance, str):
            if not 0 < chance < 1:
                raise ScopError(f"A probability of {chance:g} is not strictly between 0 and 1.")
            return np.full(len(self.rows), float(chance))
        values = self.numbers(chance)
        self._refuse(chance, (values <= 0) | (values >= 1), "is not strictly between 0 and 1")
        return values

    def _refuse(self, name: str, is_bad: NDArray[Any], fault: str) -> None:
        if len(bad := self.rows[is_bad]):
            first = (
                f"row {bad.min() + 1}"
                if self._lines is None
                else f"line {min(self._lines[i] for i in bad)}"
            )
            raise ScopError(f'"{name}" {fault} in {count(len(bad), "row")}, first at {first}.')
