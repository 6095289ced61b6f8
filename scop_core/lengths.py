"""A workout's length, as people and spreadsheets write it."""

import re

from scop_core.errors import ScopError

MAX_LENGTH = 100
_CLOCK = re.compile(r"(\d+):([0-5]\d(?:[.,]\d+(?!.*:))?)(?::([0-5]\d(?:[.,]\d+)?))?")
_NUMBER = r"\d+(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_UNITS = re.compile(
    rf"(?:({_NUMBER}) ?(?:h(?:ours?|rs?)?|std\.?) ?)?"
    rf"(?:({_NUMBER}) ?(?:(?:minutes?|mins?\.?|mn|m|') ?|$))?"
    rf"(?:({_NUMBER}) ?s(?:ecs?|econds?)?)?"
)


def parse_minutes(text: str, *, unit: float = 1, short_clock: bool = False) -> float:
    """45, 45,5, 45 min, 1h30 or 0:45:00. A bare number counts `unit` minutes.

    With `short_clock`, 26:42 is known to be minutes and seconds.
    """
    cell = " ".join(text.lower().split())
    if not 0 < len(cell) <= MAX_LENGTH:
        raise _no_length(text)
    # A space marks thousands, and so does a comma in a count of seconds.
    cell = re.sub(rf"^(\d{{1,3}})[ {',' * (unit < 1)}](?=\d{{3}}\b)", r"\1", cell)
    if clock := _CLOCK.fullmatch(cell):
        if clock[3] is None and short_clock:
            return int(clock[1]) + _number(clock[2]) / 60
        if clock[3] is None and int(clock[1]):
            raise ScopError(f'"{text}" could be hours or minutes. Write minutes, or h:mm:ss.')
        return int(clock[1]) * 60 + _number(clock[2]) + _number(clock[3]) / 60
    # Either reading is likely only for a few minutes, or for seconds.
    ambiguous = r"[1-4][.,]\d{3}" if unit == 1 else r"[1-9]\d{0,2}[.,]\d{3}"
    if unit <= 1 and re.fullmatch(ambiguous, cell):
        raise ScopError(f'"{text}" could have a decimal or a thousands mark. Write it without.')
    if re.fullmatch(_NUMBER, cell):
        return _number(cell) * unit
    if not (units := _UNITS.fullmatch(cell)):
        raise _no_length(text)
    hours, minutes, seconds = map(_number, units.groups())
    return hours * 60 + minutes + seconds / 60


def parse_number(text: str) -> float:
    """Not negative, and with a point or a comma as its decimal mark."""
    if len(text.strip()) > MAX_LENGTH or not re.fullmatch(_NUMBER, text.strip().lower()):
        raise ScopError(f'"{text[:MAX_LENGTH]}" is not a number.')
    return _number(text)


def _no_length(text: str) -> ScopError:
    return ScopError(f'"{text[:MAX_LENGTH]}" is not a length. Write minutes, such as 45.')


def _number(text: str | None) -> float:
    return float(text.replace(",", ".")) if text else 0
