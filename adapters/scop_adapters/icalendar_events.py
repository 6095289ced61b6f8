"""Expands an iCalendar file into its occurrences."""

import math
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple

from scop_core import ScopError

MAX_REPEATS_A_DAY = 24


class Occurrence(NamedTuple):
    start: datetime | date  # a date for a whole day, with the end not included
    end: datetime | date
    title: str
    is_free: bool


def occurrences(
    content: bytes, start: datetime, end: datetime, zone: tzinfo
) -> tuple[list[Occurrence], int]:
    """Those that are not cancelled, and how many events were left out as unreadable.

    A time with no zone, or an unknown one, is in `zone`.
    """
    import icalendar  # slow to load
    import recurring_ical_events

    try:
        calendar = icalendar.Calendar.from_ical(content)
        if calendar.name != "VCALENDAR":
            raise ValueError(calendar.name)
    except ValueError:
        if b"BEGIN:VCALENDAR" in content[:100]:
            raise ScopError("The calendar is cut off or damaged.") from None
        raise ScopError(
            "This is not an iCalendar file. A feed's address often ends in .ics."
        ) from None
    parts = calendar.subcomponents
    calendar.subcomponents = [part for part in parts if part.name != "VEVENT" or _is_usable(part)]
    # In the person's zone, as that is how the library compares times that have none.
    span = start.astimezone(zone), end.astimezone(zone)
    found = [
        Occurrence(
            _aware(event["DTSTART"].dt, zone),
            _aware(event["DTEND"].dt, zone),
            str(event.get("SUMMARY", "")),
            str(event.get("TRANSP", "")).upper() == "TRANSPARENT",
        )
        for event in recurring_ical_events.of(calendar, skip_bad_series=True).between(*span)
        if str(event.get("STATUS", "")).upper() != "CANCELLED"
    ]
    return found, len(parts) - len(calendar.subcomponents)


def _is_usable(event: Any) -> bool:
    """One event with no start fails the whole feed, and a bad rule can repeat without end."""
    rules = event.get("RRULE", [])
    is_broken = any(name in ("DTSTART", "DTEND", "RRULE") for name, _ in event.errors)
    if is_broken or "DTSTART" not in event:
        return False
    return all(map(_is_sane, rules if isinstance(rules, list) else [rules]))


def _is_sane(rule: Any) -> bool:
    repeats = math.prod(len(rule.get(key, [0])) for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    is_slow = set(rule.get("FREQ", ["NONE"])) <= {"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
    return is_slow and repeats <= MAX_REPEATS_A_DAY and min(rule.get("INTERVAL", [1])) >= 1


def _aware(edge: datetime | date, zone: tzinfo) -> datetime | date:
    return edge.replace(tzinfo=zone) if isinstance(edge, datetime) and not edge.tzinfo else edge
