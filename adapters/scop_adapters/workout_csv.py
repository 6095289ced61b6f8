"""Reads a plain workout log: a table with the columns start, minutes and sport."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime, tzinfo
from itertools import islice
from pathlib import Path

import attrs

from scop_adapters.dates import DateOrder, date_order, parse_minutes, parse_start
from scop_core import ScopError, Workout

MAX_BYTES = 50_000_000
MAX_TITLE_LINES = 50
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


def read_workouts(
    path: Path, zone: tzinfo, now: datetime, order: DateOrder | None = None
) -> Reading:
    """Times with no offset are wall times in `zone`."""
    lines = _lines(path)
    header = _find_header(lines)
    rows = list(_rows(lines, header))
    order = order or date_order(start for _, start, _, _, _ in rows)
    reading = Reading()
    for line, start_text, minutes, sport, fault in rows:
        try:
            if fault:
                raise ScopError(fault)
            start = parse_start(start_text, order)
            start = start if start.tzinfo else start.replace(tzinfo=zone)
            workout = Workout(start, parse_minutes(minutes), sport, source=path.name)
            workout.refuse_if_after(now)
            reading.workouts.append(workout)
        except ScopError as error:
            reading.bad_rows.append((line, str(error)))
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


def _rows(lines: list[str], header: _Header) -> Iterator[tuple[int, str, str, str, str]]:
    """The line number, start, length and sport of each row, and what is wrong with its shape."""
    day, start, time, minutes, sport = map(
        header.column, ("date", "start", "time", "minutes", "sport")
    )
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
                if any(cells) and lines[number - 1].strip() != repeated_header:
                    start_text, minutes_text, sport_text = _pick(
                        cells, day, start, time, minutes, sport
                    )
                    extra = "It has more cells than the header." if any(cells[width:]) else ""
                    yield number, start_text, minutes_text, sport_text, extra
                number = position + reader.line_num + 1
            return
        except csv.Error:
            # A stray quote would swallow every later row, so start again on the next line.
            yield number, "", "", "", "Its quotes do not pair up, or a cell is too long."
            position = number


def _pick(cells: list[str], *columns: int | None) -> tuple[str, str, str]:
    day, start, time, minutes, sport = ("" if at is None else cells[at] for at in columns)
    is_whole = len(start) > len("12:00:00 PM") or not day
    return (f"{start} {time}" if is_whole else f"{day} {start or time}").strip(), minutes, sport
