"""Reads a plain workout log: a table with the columns start, minutes and sport."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import attrs

from scop_adapters.dates import DateOrder, date_order, parse_start
from scop_core import ScopError, Workout, parse_minutes

MAX_BYTES = 50_000_000
MAX_TITLE_LINES = 50
NOON, LAST_UNTIMED_MINUTE = time(12), 11 * 60
SEPARATORS = ",;\t|"
COLUMNS = {
    "start": ("start", "starttime", "started", "datetime"),
    "date": ("date", "day", "startdate"),
    "time": ("time",),
    "minutes": ("minutes", "min", "mins", "durationmin", "durationminutes", "duration"),
    "sport": ("sport", "activity", "type"),
}


@attrs.define
class Reading:
    workouts: list[Workout] = attrs.field(factory=list)
    bad_rows: list[tuple[int, str]] = attrs.field(factory=list)  # line number and cause


@attrs.frozen
class _Header:
    line: int
    separator: str
    names: list[str]

    def column(self, role: str) -> int | None:
        return next((self.names.index(name) for name in COLUMNS[role] if name in self.names), None)


class _Row(NamedTuple):
    line: int
    start: str = ""
    minutes: str = ""
    sport: str = ""
    fault: str = ""  # in its shape


class _Untimed:
    """Lays a date's rows end to end from noon, as midnight falls in the day before."""

    def __init__(self) -> None:
        self._starts: dict[tuple[date, float, str], datetime] = {}
        self._taken: dict[date, float] = {}

    def place(self, day: date, minutes: float, sport: str) -> datetime:
        if (day, minutes, sport) not in self._starts:
            taken = self._taken.get(day, 0)
            self._starts[day, minutes, sport] = datetime.combine(day, NOON) + timedelta(
                minutes=taken
            )
            self._taken[day] = min(taken + minutes, LAST_UNTIMED_MINUTE)
        return self._starts[day, minutes, sport]


def read_workouts(
    path: Path, zone: tzinfo, now: datetime, order: DateOrder | None = None
) -> Reading:
    """Times with no offset are wall times in `zone`."""
    lines = _lines(path)
    header = _find_header(lines)
    rows = list(_rows(lines, header))
    order = order or date_order(row.start for row in rows)
    reading, untimed = Reading(), _Untimed()
    for row in rows:
        try:
            if row.fault:
                raise ScopError(row.fault)
            start, minutes = parse_start(row.start, order), parse_minutes(row.minutes)
            if not isinstance(start, datetime):
                start = untimed.place(start, minutes, row.sport)
            start = start if start.tzinfo else start.replace(tzinfo=zone)
            workout = Workout(start, minutes, row.sport, source=path.name)
            workout.refuse_if_after(now, zone)
            reading.workouts.append(workout)
        except ScopError as error:
            reading.bad_rows.append((row.line, str(error)))
    return reading


def _lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ScopError(f"The file is over {MAX_BYTES // 1_000_000} MB. Split it.")
        return list(io.StringIO(content.decode("utf-8-sig"), newline=None))
    except OSError as error:
        raise ScopError(f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise ScopError('This is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _find_header(lines: list[str]) -> _Header:
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            names = [re.sub(r"[\W_]", "", name).lower() for name in line.split(separator)]
            header = _Header(number, separator, names)
            has_start = header.column("start") is not None or header.column("date") is not None
            if has_start and header.column("minutes") is not None:
                return header
    raise ScopError("No header was found. The first row should read: start,minutes,sport")


def _rows(lines: list[str], header: _Header) -> Iterator[_Row]:
    columns = [header.column(role) for role in ("date", "start", "time", "minutes", "sport")]
    width, repeated_header = len(header.names), lines[header.line - 1].strip()
    position = header.line
    while position < len(lines):
        number = position + 1
        following = (lines[index] for index in range(position, len(lines)))
        reader = csv.reader(
            following, delimiter=header.separator, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                cells = [cell.strip() for cell in row] + [""] * (width - len(row))
                if any(cells[width:]):
                    yield _Row(number, fault="It has more cells than the header.")
                elif any(cells) and lines[number - 1].strip() != repeated_header:
                    yield _row(number, *("" if at is None else cells[at] for at in columns))
                number = position + reader.line_num + 1
            return
        except csv.Error:
            # A stray quote would swallow every later row, so start again on the next line.
            yield _Row(number, fault="Its quotes do not pair up, or a cell is too long.")
            position = number


def _row(line: int, day: str, start: str, time: str, minutes: str, sport: str) -> _Row:
    """Beside a date column, `start` may hold only the time."""
    is_whole = len(start) > len("12:00:00 PM") or not day
    when = f"{start} {time}" if is_whole else f"{day} {start or time}"
    return _Row(line, when.strip(), minutes, sport)
