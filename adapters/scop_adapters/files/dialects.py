"""Tells whose table a header belongs to, as dialects.toml describes each service's."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import attrs

from scop_adapters.files.typed import LENGTHS
from scop_core import ScopError, plain_words

MAX_TITLE_ROWS = 50


@attrs.frozen
class Dialect:
    name: str
    columns: Mapping[str, Sequence[str]]
    marks: Sequence[str] = ()
    is_utc: bool = False
    short_clock: bool = False
    sport: str = ""

    @property
    def is_typed(self) -> bool:
        return not self.marks


class Header(NamedTuple):
    dialect: Dialect
    cells: Sequence[str]
    columns: Mapping[str, Sequence[int]]  # by role, best first

    @property
    def is_vague(self) -> bool:
        """Whether nothing in it says that the table is of workouts, and not of sleep."""
        sports = {_key(self.cells[index]) for index in self.columns.get("sport", ())}
        return self.dialect.is_typed and sports <= {"type"}

    def refuse_blocks(self) -> None:
        for role in LENGTHS if self.dialect.is_typed else ():
            names = [_key(self.cells[index]) for index in self.columns.get(role, ())]
            if len(set(names)) < len(names):
                raise ScopError("It has tables side by side. Put each workout on a row of its own.")

    def pick(self, cells: Sequence[str]) -> dict[str, str]:
        """The row's cell for each role that has one."""
        picked = {}
        for role, indices in self.columns.items():
            for index in indices:
                if index < len(cells) and (cell := cells[index].strip()):
                    picked[role] = cell
                    break
        return picked


def _key(name: str) -> str:
    return plain_words(name[:100].lower()).replace(" ", "")


@cache
def _dialects() -> list[Dialect]:
    text = files("scop_adapters.files").joinpath("dialects.toml").read_text(encoding="utf-8")
    dialects = []
    for name, table in tomllib.loads(text).items():
        columns = {role: list(map(_key, names)) for role, names in table.pop("columns").items()}
        marks = list(map(_key, table.pop("marks", ())))
        dialects.append(Dialect(name, columns, marks, **table))
    return dialects


def as_header(cells: Sequence[str], *, is_named: bool) -> Header | None:
    keys = [_key(cell) for cell in cells[:1000]]
    for dialect in _dialects():
        if dialect.marks and not set(dialect.marks) & set(keys):
            continue
        columns = {
            role: [at for name in names for at in reversed(range(len(keys))) if keys[at] == name]
            for role, names in dialect.columns.items()
        }
        roles = {role for role, indices in columns.items() if indices}
        if "distance" in roles and "time" in roles and not roles & {"end", *LENGTHS}:
            columns["length"], roles = columns["time"], roles ^ {"time", "length"}  # a race's time
        # Exports also hold tables of sleep and the like, with a date and a length but no sport.
        is_of_workouts = dialect.marks or is_named or "sport" in roles
        if roles & {"start", "date"} and roles & {"end", "elapsed", *LENGTHS} and is_of_workouts:
            return Header(dialect, cells, {role: columns[role] for role in roles})
    return None
