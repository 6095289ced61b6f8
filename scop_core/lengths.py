"""A workout's length, as people and spreadsheets write it."""

import re

from scop_core.errors import ScopError

MAX_LENGTH = 100
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_NUMBER = r"\d+(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_UNITS = re.compile(
    rf"(?:({_NUMBER}) ?h(?:ours?|rs?)? ?)?(?:({_NUMBER}) ?(?:m|mn|mins?\.?|minutes?|')?)?"
)


def parse_minutes(text: str) -> float:
    """45, 45.5, 45,5, 45 min, 1h30 or 0:45:00."""
    cell = " ".join(text[:MAX_LENGTH].lower().split())
    cell = re.sub(r"^(\d) (?=\d{3}\b)", r"\1", cell)  # a space as the thousands mark
    if clock := _CLOCK.fullmatch(cell):
        if clock[3] is None and int(clock[1]):
            raise ScopError(f'"{text}" could be hours or minutes. Write minutes, or h:mm:ss.')
        return int(clock[1]) * 60 + int(clock[2]) + float(clock[3] or 0) / 60
    if re.fullmatch(r"[1-4][.,]\d{3}", cell):
        raise ScopError(f'"{text}" could have a decimal or a thousands mark. Write it without.')
    units = _UNITS.fullmatch(cell)
    if not (units and cell):
        raise ScopError(f'"{text[:MAX_LENGTH]}" is not a length. Write minutes, such as 45.')
    hours, minutes = (float((part or "0").replace(",", ".")) for part in units.groups())
    return hours * 60 + minutes
