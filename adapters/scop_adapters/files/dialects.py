"""Reads the rows of any table of workouts, as dialects.toml describes each service's."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from statistics import median
from typing import NamedTuple

import attrs

from scop_adapters.files.dates import date_order, parse_start
from scop_core import (
    DateOrder,
    Fault,
    Precision,
    ScopError,
    Upload,
    Workout,
    parse_minutes,
    parse_number,
    plain_words,
)

MAX_TITLE_ROWS = 50
MINUTES_IN = {"minutes": 1, "length": 1, "hours": 60, "seconds": 1 / 60, "elapsed": 1 / 60}
NOTHING = ("", "-", "--", "0")
REST = ("", "rest", "rest day", "off", "repos")
DIGIT = re.compile(r"\d")
TOTAL = re.compile(r"(?i)(sub|grand )?totals?|sum|summe|gesamt|totaal|average|moyenne")
NOON, LAST_UNTIMED_MINUTE = time(12), 11 * 60
LIKELY_SECONDS = 600  # a usual "duration" above this is not in minutes

Row = tuple[int, Sequence[str]]  # its line, and its cells


@attrs.frozen
class Dialect:
    name: str
    columns: Mapping[str, Sequence[str]]
    marks: Sequence[str] = ()
    is_utc: bool = False
    short_clock: bool = False
    sport: str = ""


class Header(NamedTuple):
    dialect: Dialect
    cells: Sequence[str]
    columns: Mapping[str, Sequence[int]]  # by role, best first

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
        table["columns"] = {
            role: list(map(_key, names)) for role, names in table["columns"].items()
        }
        dialects.append(Dialect(name, **table | {"marks": list(map(_key, table.get("marks", ())))}))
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
        # Exports also hold tables of sleep and the like, with a date and a length but no sport.
        is_of_workouts = dialect.marks or is_named or "sport" in roles
        if roles & {"start", "date"} and roles & {"end", *MINUTES_IN} and is_of_workouts:
            return Header(dialect, cells, {role: columns[role] for role in roles})
    return None


def read_rows(
    header: Header, rows: Iterable[Row | Fault], upload: Upload
) -> Iterator[Workout | Fault]:
    picked: dict[tuple[tuple[str, str], ...], int] = {}  # each distinct row, with its first line
    for row in rows:
        if isinstance(row, Fault):
            yield row
        elif any(cell.strip() for cell in row[1][len(header.cells) :]):
            yield Fault("It has more cells than the header.", f"line {row[0]}")
        elif _may_be_a_workout(row[1], header):
            picked.setdefault(tuple(header.pick(row[1]).items()), row[0])
    records = [(line, dict(cells)) for cells, line in picked.items() if cells]
    _refuse_seconds_as_minutes([cells.get("length", "") for _, cells in records])
    order = upload.date_order or date_order(_start_text(cells) for _, cells in records)
    builder = _Builder(header.dialect, upload, order)
    for line, cells in records:
        try:
            if not _is_rest_day(cells, header):
                yield builder.workout(cells)
        except ScopError as error:
            yield Fault(str(error), f"line {line}")


def _may_be_a_workout(cells: Sequence[str], header: Header) -> bool:
    """Not a total, a month's title, a row of units, or the header again."""
    first = next((cell for cell in cells if cell.strip()), "")
    has_digits = any(map(DIGIT.search, cells))
    return (
        has_digits and not TOTAL.fullmatch(first.strip(" :")) and list(cells) != list(header.cells)
    )


def _refuse_seconds_as_minutes(lengths: list[str]) -> None:
    numbers = [int(cell[:9]) for cell in lengths if cell.isdecimal()]
    if numbers and median(numbers) > LIKELY_SECONDS:
        raise ScopError('Its lengths look like seconds. Name their column "seconds", or "minutes".')


def _is_rest_day(cells: Mapping[str, str], header: Header) -> bool:
    """People who keep a row for each day leave some blank."""
    has_no_length = all(cells.get(role, "") in NOTHING for role in ("end", *MINUTES_IN))
    is_typed = not header.dialect.marks
    return is_typed and has_no_length and cells.get("sport", "").lower() in REST


def _start_text(cells: Mapping[str, str]) -> str:
    """Beside a date column, `start` may hold only the time."""
    day, start, clock = cells.get("date", ""), cells.get("start", ""), cells.get("time", "")
    is_whole = len(start) > len("12:00:00 PM") or not day
    return (f"{start} {clock}" if is_whole else f"{day} {start or clock}").strip()


@attrs.define
class _Builder:
    dialect: Dialect
    upload: Upload
    order: DateOrder | None
    _untimed: dict[date, float] = attrs.field(factory=dict)  # minutes laid out on each day

    def workout(self, cells: Mapping[str, str]) -> Workout:
        start = parse_start(_start_text(cells), self.order)
        lengths = {
            role: parse_minutes(cells[role], unit=unit, short_clock=self.dialect.short_clock)
            for role, unit in MINUTES_IN.items()
            if cells.get(role, "") not in NOTHING
        }
        minutes = next(filter(None, lengths.values()), None) or self._until_end(start, cells)
        start, precision = self._placed(start, minutes)
        workout = Workout(
            start,
            minutes,
            self.dialect.sport or cells.get("sport", ""),
            _optional_number(cells.get("load")),
            self.dialect.name,
            cells.get("id"),
            _optional_number(cells.get("heart_rate")),
            lengths.get("elapsed"),
            precision,
        )
        workout.refuse_if_after(self.upload.now, self.upload.zone)
        return workout

    def _until_end(self, start: datetime | date, cells: Mapping[str, str]) -> float:
        if "end" not in cells or not isinstance(start, datetime):
            raise ScopError("It has no length. Write its minutes, such as 45.")
        is_clock = len(cells["end"]) <= len("12:00:00 PM")
        end = parse_start(
            f"{start.date()} {cells['end']}" if is_clock else cells["end"], self.order
        )
        if not isinstance(end, datetime):
            raise ScopError(f'Its end, "{cells["end"]}", has no time.')
        zone = start.tzinfo or self.upload.zone
        seconds = (
            end.replace(tzinfo=end.tzinfo or zone).timestamp()
            - start.replace(tzinfo=zone).timestamp()
        )
        return seconds / 60 % (24 * 60) if is_clock else seconds / 60

    def _placed(self, start: datetime | date, minutes: float) -> tuple[datetime, Precision]:
        if not isinstance(start, datetime):
            # End to end from noon, so that each counts. Midnight would fall in the day before.
            taken = self._untimed.get(start, 0)
            self._untimed[start] = min(taken + minutes, LAST_UNTIMED_MINUTE)
            noon = datetime.combine(start, NOON, self.upload.zone)
            return noon + timedelta(minutes=taken), "rough"
        if start.tzinfo or self.dialect.is_utc:
            return start.replace(tzinfo=start.tzinfo or UTC), "instant"
        return start.replace(tzinfo=self.upload.zone), "wall"


def _optional_number(cell: str | None) -> float | None:
    """A workout still counts if its heart rate reads "--"."""
    try:
        return parse_number(cell) if cell else None
    except ScopError:
        return None
