"""An iCalendar feed or file: its workouts are slots, and its other events are busy time."""

import hashlib
import math
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from scop_adapters import plans, web
from scop_core import Context, Person, Request, ScopError, Secret, Span, Sync, plain_words

SLOT_WORDS = (
    *("workout", "gym", "run", "running", "jog", "ride", "swim", "swimming", "yoga", "pilates"),
    *("sport", "footing", "natation", "piscine", "muscu", "velo"),
)
SHORTEST_SLOT = timedelta(minutes=30)
MAX_REPEATS_A_DAY = 24


class Occurrence(NamedTuple):
    start: datetime | date  # a date for a whole day, with the end not included
    end: datetime | date
    title: str
    is_free: bool


@attrs.frozen(kw_only=True)
class CalendarTracker:
    """Planned slots and busy time, from an iCalendar feed or file."""

    person: Person
    url: Secret | None = None
    path: Path | None = None
    slots: tuple[str, ...] = SLOT_WORDS
    busy: bool = True
    is_live = False

    def __attrs_post_init__(self) -> None:
        if (self.url is None) == (self.path is None):
            raise ValueError("Give the calendar's url, or its path, and not both.")

    def fetch(self, request: Request) -> Sync:
        settings = self.person.settings
        days = plans.coming_days(settings.timetable, request.now)
        first, last = (settings.timetable.times(day) for day in (days[0], days[-1]))
        content = self._content()
        # Expanding years of events takes seconds, so it is done only when something changed.
        recipe = f"{first.start} {settings.timezone} {self.slots} {self.busy}".encode()
        memo = {"digest": hashlib.sha256(recipe + content).hexdigest()}
        if request.memo == memo:
            return Sync()
        slots: list[Span] = []
        busy: list[Span] = []
        for event in occurrences(
            content, first.start - timedelta(days=1), last.end, settings.timezone
        ):
            if not (isinstance(event.start, datetime) and isinstance(event.end, datetime)):
                # A birthday, or "at the office", is no reason for a silent day.
                whole = (
                    day for day in days if event.start <= day < event.end and self._is_slot(event)
                )
                slots += [plans.whole_day(settings.timetable, day) for day in whole]
                continue
            start, end = event.start.astimezone(UTC), event.end.astimezone(UTC)
            if self._is_slot(event):
                slots.append(Span(start, max(end, start + SHORTEST_SLOT)))
            if self.busy and not event.is_free and start < end:
                busy.append(Span(start, end))
        return Sync(context={day: self._context(day, slots, busy) for day in days}, memo=memo)

    def _content(self) -> bytes:
        if self.url:
            return web.get(re.sub("^webcals?://", "https://", self.url.value.strip()))
        path = self.person.resolve(self.path or Path())
        try:
            if path.stat().st_size > web.MAX_BYTES:
                raise ScopError(f"{path} is over {web.MAX_BYTES // 1_000_000} MB.")
            return path.read_bytes()
        except OSError as error:
            raise ScopError(f"{path}: {error.strerror}.") from None

    def _is_slot(self, event: Occurrence) -> bool:
        title = f" {plain_words(event.title)} "
        return any(word == "*" or f" {plain_words(word)} " in title for word in self.slots)

    def _context(self, day: date, slots: list[Span], busy: list[Span]) -> Context:
        timetable = self.person.settings.timetable
        start, end = plans.whole_day(timetable, day)
        within = {
            Span(max(b.start, start), min(b.end, end))
            for b in busy
            if b.start < end and start < b.end
        }
        return Context(plans.starting_on(timetable, day, slots), tuple(sorted(within)))


def occurrences(
    content: bytes, start: datetime, end: datetime, zone: tzinfo
) -> Iterator[Occurrence]:
    """Those that are not cancelled. A time with no zone, or an unknown one, is in `zone`."""
    import icalendar  # slow to load
    import recurring_ical_events

    try:
        calendar = icalendar.Calendar.from_ical(content)
        if calendar.name != "VCALENDAR":
            raise ValueError(calendar.name)
    except ValueError:
        raise ScopError(
            "This is not an iCalendar file. A feed's address often ends in .ics."
        ) from None
    calendar.subcomponents = [part for part in calendar.subcomponents if _is_usable(part)]
    # In the person's zone, as that is how the library compares times that have none.
    span = start.astimezone(zone), end.astimezone(zone)
    for event in recurring_ical_events.of(calendar, skip_bad_series=True).between(*span):
        if str(event.get("STATUS", "")).upper() != "CANCELLED":
            edges = [_aware(event[key].dt, zone) for key in ("DTSTART", "DTEND")]
            is_free = str(event.get("TRANSP", "")).upper() == "TRANSPARENT"
            yield Occurrence(edges[0], edges[1], str(event.get("SUMMARY", "")), is_free)


def _is_usable(component: Any) -> bool:
    """One event with no start fails the whole feed, and one that repeats each second never ends."""
    if component.name != "VEVENT":
        return True
    rules = component.get("RRULE", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        parts = rule if isinstance(rule, dict) else {}
        repeats = math.prod(len(parts.get(key, [0])) for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        if {"SECONDLY", "MINUTELY", "HOURLY"} & set(
            parts.get("FREQ", [])
        ) or repeats > MAX_REPEATS_A_DAY:
            return False
    return "DTSTART" in component


def _aware(edge: datetime | date, zone: tzinfo) -> datetime | date:
    return edge.replace(tzinfo=zone) if isinstance(edge, datetime) and not edge.tzinfo else edge
