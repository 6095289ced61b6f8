"""An iCalendar feed or file: its workouts are slots, and its other events are busy time."""

import hashlib
import re
from datetime import date, datetime, timedelta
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
STAMP = re.compile(rb"\nDTSTAMP:.*")  # in a feed, often the time of the download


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
        timetable, zone = self.person.settings.timetable, self.person.settings.timezone
        days = plans.coming_days(timetable, request.now)
        start, end = timetable.times(days[0]).start, timetable.times(days[-1]).end
        content = self._content()
        # Expanding years of events takes seconds, so it is done only when something changed.
        recipe = f"{start} {zone} {self.slots} {self.not_slots} {self.busy}"
        digest = hashlib.sha256(recipe.encode() + STAMP.sub(b"", content)).hexdigest()
        if request.memo.get("digest") == digest:
            return Sync(faults=request.memo["faults"])
        events, left_out = occurrences(content, start - timedelta(days=1), end, zone)
        faults = [f"Events left out, for a bad date or rule: {left_out}."] if left_out else []
        slots, busy = self._spans(events, days)
        context = {day: self._context(day, slots, busy) for day in days}
        return Sync(context=context, memo={"digest": digest, "faults": faults}, faults=faults)

    def _spans(self, events: list[Occurrence], days: list[date]) -> tuple[list[Span], list[Span]]:
        """The slots, and the busy time."""
        timetable, slots, busy = self.person.settings.timetable, [], []
        for start, end, title, is_free in events:
            if isinstance(start, datetime) and isinstance(end, datetime):
                if self._is_slot(title):
                    slots.append(Span(start, max(end, start + SHORTEST_SLOT)))
                if self.busy and not is_free and start < end:
                    busy.append(Span(start, end))
            elif self._is_slot(title):  # never busy: a birthday is no reason for a silent day
                slots += [plans.whole_day(timetable, day) for day in days if start <= day < end]
        return slots, busy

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

    def _is_slot(self, title: str) -> bool:
        padded = f" {plain_words(title)} "

        def has_any(words: tuple[str, ...]) -> bool:
            return any(word == "*" or f" {plain_words(word)} " in padded for word in words)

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
