"""Expands an iCalendar file into its occurrences."""

import math
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from typing import Any, NamedTuple

from scop_core import ScopError

MAX_REPEATS_A_DAY = 24


class Occurrence(NamedTuple):
    start: datetime | date  # in UTC, or a date for a whole day, with the end not included
    end: datetime | date
    title: str
    is_free: bool


def occurrences(
    content: bytes, start: datetime, end: datetime, zone: tzinfo
) -> tuple[list[Occurrence], int]:
    """Those that are not cancelled, and how many events were left out as unreadable.

    A time with no zone, or an unknown one, is in `zone`.
    """
    calendar, series, left_out = _parse(content), defaultdict(list), 0
    for event in calendar.walk("VEVENT"):
        if _is_usable(event):
            series[str(event.get("UID", id(event)))].append(event)
        else:
            left_out += 1
    # One series at a time: the library skips some bad ones without a word, and fails on others.
    found = []
    for events in series.values():
        calendar.subcomponents = events
        try:
            found += _expand(calendar, start, end, zone)
        except (ValueError, TypeError, AttributeError, OverflowError):
            left_out += 1
    return found, left_out


def _parse(content: bytes) -> Any:
    import icalendar  # slow to load

    with suppress(ValueError, OSError):  # a zone cut short, as "Europe/", is a folder
        if (calendar := icalendar.Calendar.from_ical(content)).name == "VCALENDAR":
            return calendar
    if b"BEGIN:VCALENDAR" in content[:100]:
        raise ScopError("The calendar is cut off or damaged.")
    raise ScopError("This is not an iCalendar file. A feed's address often ends in .ics.")


def _expand(calendar: Any, start: datetime, end: datetime, zone: tzinfo) -> list[Occurrence]:
    import recurring_ical_events

    # In the person's zone, as that is how the library compares times that have none.
    span = start.astimezone(zone), end.astimezone(zone)
    return [
        Occurrence(
            _in_utc(event["DTSTART"].dt, zone),
            _in_utc(event["DTEND"].dt, zone),
            str(event.get("SUMMARY", "")),
            str(event.get("TRANSP", "")).upper() == "TRANSPARENT",
        )
        for event in recurring_ical_events.of(calendar).between(*span)
        if str(event.get("STATUS", "")).upper() != "CANCELLED"
    ]


def _is_usable(event: Any) -> bool:
    """A rule that is not sane can repeat without end."""
    rules = event.get("RRULE", [])
    is_broken = any(name in ("DTSTART", "DTEND", "RRULE") for name, _ in event.errors)
    if is_broken or "DTSTART" not in event:
        return False
    return all(map(_is_sane, rules if isinstance(rules, list) else [rules]))


def _is_sane(rule: Any) -> bool:
    repeats = math.prod(len(rule.get(key, [0])) for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    is_slow = set(rule.get("FREQ", ["NONE"])) <= {"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
    return is_slow and repeats <= MAX_REPEATS_A_DAY and min(rule.get("INTERVAL", [1])) >= 1


def _in_utc(edge: datetime | date, zone: tzinfo) -> datetime | date:
    if not isinstance(edge, datetime):
        return edge
    return edge.replace(tzinfo=edge.tzinfo or zone).astimezone(UTC)
