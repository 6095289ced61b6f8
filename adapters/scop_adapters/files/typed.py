"""Tidies a table that a person typed into the plain cells that an export would have."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from scop_core import ScopError, parse_minutes, plain_words

Cells = dict[str, str]  # by role

LENGTHS = ("minutes", "length", "hours", "seconds", "hours_and_minutes")
REST = re.compile(
    r"(rest|off|repos|ruhe|pause|descanso|riposo|rust)( ?(day|tag|dag))?|day off|n a|0|"
)
TOTAL = re.compile(r"(\w+ )?(sub)?totals?|sum|summe|gesamt|totaal|average|moyenne")
CLOCK = r"\d\d?[:.h]\d\d(?::\d\d)? ?(?:[ap]m)?"
TIME_OF_DAY = re.compile(rf"(?i){CLOCK}( ?[-–] ?{CLOCK})?|\d\d? ?([ap]m|h)")
MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")
LIKELY_SECONDS = 600  # a usual "duration" above this is not in minutes
LIKELY_MISREAD_HOURS = 8  # a spreadsheet turns a typed 45:30 into 45 hours and a half


def is_total(text: str) -> bool:
    return TOTAL.fullmatch(plain_words(text[:40])) is not None if text[:1].isalpha() else False


def tidy(rows: Sequence[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
    """Less rest days and totals, and with each start in one cell."""
    numbers = [int(c["length"][:9]) for _, c in rows if c.get("length", "").isdecimal()]
    if numbers and median(numbers) > LIKELY_SECONDS:
        raise ScopError('Its lengths look like seconds. Name their column "seconds", or "minutes".')
    kept = [(line, cells | _start_and_end(cells)) for line, cells in rows if not _is_rest(cells)]
    # Some programs write every bare date as its midnight, which would fall in the day before.
    are_dates = all(MIDNIGHT.search(cells["start"]) for _, cells in kept)
    for line, cells in kept:
        yield line, cells | {"start": MIDNIGHT.sub("", cells["start"])} if are_dates else cells


def minutes_of(cells: Cells) -> float | None:
    """None if it has no length, but it may have an end."""
    if clock := cells.get("hours_and_minutes"):
        return parse_minutes(f"{clock}:00" if clock.count(":") == 1 else clock)
    text = cells.get("minutes") or cells.get("length")
    hours = parse_minutes(cells["hours"], unit=60) if "hours" in cells else 0
    seconds = parse_minutes(cells["seconds"], unit=1 / 60) if "seconds" in cells else 0
    if text is None:
        return hours or seconds or None
    minutes = parse_minutes(text)
    if re.fullmatch(r"\d+:\d\d:00", text) and minutes >= LIKELY_MISREAD_HOURS * 60:
        raise ScopError(f'"{text}" could be hours or minutes. Write minutes, such as 45.')
    if re.fullmatch(r"\d{3,} ?m", text):
        raise ScopError(f'"{text}" could be metres. Write minutes as a number, or with "min".')
    # Columns that hold 1, 30 and 15 are parts of one length. Those that hold 1.5 and 90 repeat it.
    return minutes + (hours if minutes < 60 and hours % 60 == 0 else 0) + (seconds < 1) * seconds


def _is_rest(cells: Cells) -> bool:
    """People who keep a row for each day leave some blank, or write why."""
    sport = cells.get("sport", "")
    lengths = [cells[role] for role in ("end", *LENGTHS) if role in cells]
    if sport and (is_total(sport) or (plain_words(sport) and REST.fullmatch(plain_words(sport)))):
        return True
    has_no_length = all(REST.fullmatch(plain_words(each)) for each in lengths)
    has_range = re.search(rf"{CLOCK} ?[-–] ?\d", cells.get("time", ""))
    return has_no_length and not has_range and not plain_words(sport)


def _start_and_end(cells: Cells) -> Cells:
    """Beside a date column, `start` may hold only the time, or a range such as 18:30-19:15."""
    day, start, clock = cells.get("date", ""), cells.get("start", ""), cells.get("time", "")
    if day and (not start or TIME_OF_DAY.fullmatch(start)):
        start, clock = day, start or clock
    clock, _, end = clock.replace("–", "-").partition("-")
    clock, end = (re.sub(r"^(\d\d?)\.(?=\d\d)", r"\1:", each.strip()) for each in (clock, end))
    return {"start": f"{start} {clock}".strip()} | ({"end": end} if end else {})
