"""Dates as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from dateutil import parser

from scop_core import ScopError

DateOrder = Literal["dmy", "mdy"]

MAX_CELL_LENGTH = 100
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))  # noqa: DTZ001
_NAMED_OFFSET = re.compile(r"(?i)(UTC|GMT) ?(?=[+-])")  # dateutil would take UTC+2 for -02:00
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2\d\d(?:\d\d)?(?!\d)")


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a column shows, through a day above 12. None if it shows both or neither."""
    pairs = [(int(m[1]), int(m[3])) for cell in cells if (m := _DAY_AND_MONTH.search(cell))]
    day_first = any(first > 12 >= second for first, second in pairs)
    month_first = any(second > 12 >= first for first, second in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def parse_start(text: str, order: DateOrder | None) -> datetime | date:
    """Naive, unless the text gives an offset. A date, if it gives no time."""
    try:
        if len(text) > len("2027-01-02"):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    text = text[:MAX_CELL_LENGTH]
    numbers = _DAY_AND_MONTH.search(text)
    if numbers and order is None and int(numbers[1]) != int(numbers[3]):
        raise ScopError(
            f'"{text}": the file does not show one order of day and month. '
            "Add --date-order dmy, or mdy."
        )
    try:
        if numbers and int(numbers[3 if order == "dmy" else 1]) > 12:
            raise ValueError("dateutil would swap the day and the month")
        # dateutil fills what is missing from its default, so two defaults expose a partial date.
        one, other = (
            parser.parse(
                _NAMED_OFFSET.sub("", text),
                default=default,
                dayfirst=bool(numbers) and order == "dmy",
                tzinfos=_offset,
            )
            for default in _DEFAULTS
        )
        if one.date() == other.date():
            return one if one == other else one.date()
    except ScopError:
        raise
    except (ValueError, OverflowError):
        pass
    raise ScopError(f'"{text}" is not a date. Write it like 2027-01-31 18:30.')


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ScopError(f'The zone "{name}" is ambiguous. Write an offset such as +01:00, or none.')
    return seconds
