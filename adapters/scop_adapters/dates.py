"""Dates and lengths as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from dateutil import parser

from scop_core import ScopError

DateOrder = Literal["dmy", "mdy"]

MAX_CELL_LENGTH = 100
_NOON = 12  # of a date with no time, as midnight would fall in the day before
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2\d\d(?:\d\d)?(?!\d)")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_NUMBER = r"\d+(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_UNITS = re.compile(
    rf"(?:({_NUMBER}) ?h(?:ours?|rs?)? ?)?(?:({_NUMBER}) ?(?:m|mn|mins?\.?|minutes?|')?)?"
)


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a column shows, through a day above 12. None if it shows both or neither."""
    pairs = [(int(m[1]), int(m[3])) for cell in cells if (m := _DAY_AND_MONTH.search(cell))]
    day_first = any(first > 12 >= second for first, second in pairs)
    month_first = any(second > 12 >= first for first, second in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def parse_start(text: str, order: DateOrder | None) -> datetime:
    """Naive, unless the text gives an offset."""
    try:
        if len(text) > len("2027-01-02"):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    numbers = _DAY_AND_MONTH.search(text)
    if numbers and order is None and int(numbers[1]) != int(numbers[3]):
        raise ScopError(
            f'"{text}" could be day first or month first. Add --date-order dmy, or mdy.'
        )
    try:
        if numbers and int(numbers[3 if order == "dmy" else 1]) > 12:
            raise ValueError("dateutil would swap the day and the month")
        # dateutil fills what is missing from its default, so two defaults expose a partial date.
        one, other = (
            parser.parse(
                text[:MAX_CELL_LENGTH],
                default=datetime(year, month, month, _NOON),  # noqa: DTZ001
                dayfirst=bool(numbers) and order == "dmy",
                tzinfos=_offset,
            )
            for year, month in ((2000, 1), (2004, 3))
        )
        if one == other:
            return one
    except ScopError:
        raise
    except (ValueError, OverflowError):
        pass
    raise ScopError(f'"{text[:MAX_CELL_LENGTH]}" is not a date. Write it like 2027-01-31 18:30.')


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ScopError(f'The zone "{name}" is ambiguous. Write an offset such as +01:00, or none.')
    return seconds


def parse_minutes(text: str) -> float:
    """45, 45.5, 45,5, 45 min, 1h30 or 0:45:00."""
    cell = " ".join(text[:MAX_CELL_LENGTH].lower().split())
    cell = re.sub(r"^(\d) (?=\d{3}\b)", r"\1", cell)  # a space as the thousands mark
    if clock := _CLOCK.fullmatch(cell):
        if clock[3] is None and int(clock[1]):
            raise ScopError(f'"{text}" could be hours or minutes. Write minutes, or h:mm:ss.')
        return int(clock[1]) * 60 + int(clock[2]) + float(clock[3] or 0) / 60
    if re.fullmatch(r"[1-4][.,]\d{3}", cell):
        raise ScopError(f'"{text}" could have a decimal or a thousands mark. Write it without.')
    units = _UNITS.fullmatch(cell)
    if not (units and cell):
        raise ScopError(f'"{text[:MAX_CELL_LENGTH]}" is not a length. Write minutes, such as 45.')
    hours, minutes = (float((part or "0").replace(",", ".")) for part in units.groups())
    return hours * 60 + minutes
