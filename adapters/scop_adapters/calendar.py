"""An iCalendar feed or file: its workouts are slots, and its other events are busy time."""

import hashlib
import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import attrs

from scop_adapters import plans
from scop_adapters.icalendar_events import Occurrence, occurrences
from scop_core import Context, Person, Request, ScopError, Secret, Span, Sync, plain_words, web

SLOT_WORDS = (
    *("workout", "gym", "run", "running", "jog", "ride", "swim", "swimming", "yoga", "pilates"),
    *("sport", "footing", "natation", "piscine", "muscu", "velo"),
)
NOT_SLOT_WORDS = ("school run", "dry run", "test run", "run through", "ride to", "ride home")
SHORTEST_SLOT = timedelta(minutes=30)


@attrs.frozen(kw_only=True)
class CalendarTracker:
    """Planned slots and busy time, from an iCalendar feed or file."""

    person: Person
    url: Secret | None = None
    path: Path | None = None
    slots: tuple[str, ...] = SLOT_WORDS
    not_slots: tuple[str, ...] = NOT_SLOT_WORDS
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
        recipe = (
            f"{first.start} {settings.timezone} {self.slots} {self.not_slots} {self.busy}".encode()
        )
        digest = hashlib.sha256(recipe + content).hexdigest()
        if request.memo.get("digest") == digest:
            return Sync(faults=request.memo["faults"])
        events, left_out = occurrences(
            content, first.start - timedelta(days=1), last.end, settings.timezone
        )
        faults = [f"Events left out, for a bad date or rule: {left_out}."] * bool(left_out)
        slots: list[Span] = []
        busy: list[Span] = []
        for event in events:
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
        context = {day: self._context(day, slots, busy) for day in days}
        return Sync(context=context, memo={"digest": digest, "faults": faults}, faults=faults)

    def _content(self) -> bytes:
        if self.url:
            return web.get(re.sub("^webcals?://", "https://", self.url.value.strip())).body
        path = self.person.resolve(self.path or Path())
        try:
            if path.stat().st_size > web.MAX_BYTES:
                raise ScopError(f"{path} is over {web.MAX_BYTES // 1_000_000} MB.")
            return path.read_bytes()
        except OSError as error:
            raise ScopError(f"{path}: {error.strerror}.") from None

    def _is_slot(self, event: Occurrence) -> bool:
        title = f" {plain_words(event.title)} "

        def has_any(words: tuple[str, ...]) -> bool:
            return any(word == "*" or f" {plain_words(word)} " in title for word in words)

        return has_any(self.slots) and not has_any(self.not_slots)

    def _context(self, day: date, slots: list[Span], busy: list[Span]) -> Context:
        timetable = self.person.settings.timetable
        start, end = plans.whole_day(timetable, day)
        within = {
            Span(max(b.start, start), min(b.end, end))
            for b in busy
            if b.start < end and start < b.end
        }
        return Context(plans.starting_on(timetable, day, slots), tuple(sorted(within)))
