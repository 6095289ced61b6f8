"""The contracts of what brings facts in: trackers, which are asked, and readers of files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from typing import IO, Literal, Protocol

import attrs

from scop_core.errors import ScopError
from scop_core.records import Context, Json
from scop_core.workout import Workout

DateOrder = Literal["dmy", "mdy"]


@attrs.frozen
class Request:
    now: datetime
    since: datetime | None = None  # workouts from here on are wanted; all of them, if None
    memo: Json = attrs.field(factory=dict)  # from the last answer that was stored


@attrs.frozen
class Sync:
    """A tracker's answer. It is stored whole, or not at all."""

    workouts: Sequence[Workout] = ()
    synced_until: datetime | None = None  # no workout before this instant is still to come
    context: Mapping[date, Context] = attrs.field(factory=dict)
    memo: Json | None = None  # for the next request; None keeps the last
    logs: Sequence[tuple[datetime, datetime]] = ()  # spans in which it holds every workout
    has_more: bool = False  # of its history, which comes in parts
    faults: Sequence[str] = ()  # what it had to leave out, for `scop status`


class Tracker(Protocol):
    """Optional attributes: `is_live = False` if it cannot say that a day had no workout, as a
    calendar cannot, and `poll_minutes` to be asked that often, besides each morning and send."""

    def fetch(self, request: Request) -> Sync:
        """Runs in a thread of its own. Repeats are harmless."""


class TryLater(ScopError):
    """Raised by a tracker whose service asks it to slow down. The wait doubles while that lasts."""

    def __init__(self, reason: str, wait: timedelta | None = None) -> None:
        super().__init__(reason)
        if not isinstance(wait, timedelta | None):
            raise TypeError(f"wait is a timedelta, not {wait!r}")
        self.wait = wait


class NeedsLogin(ScopError):
    """Raised by a tracker that only the person can put right. Its text is sent to them once."""


@attrs.frozen
class Fault:
    """Something in a file that could not be read."""

    cause: str
    place: str = ""  # such as "line 12"
    is_harmless: bool = False  # no workout was lost


@attrs.frozen
class Upload:
    """A file to read."""

    name: str
    path: str  # in full, through any archives
    head: bytes  # its first 64 KB
    open: Callable[[int], IO[bytes]]  # from its start, refusing more than that many bytes
    zone: tzinfo  # of times that have none
    now: datetime
    date_order: DateOrder | None = None
    is_named: bool = True  # by the person, and not just found in a folder or an archive


class Reader(Protocol):
    def recognises(self, upload: Upload) -> bool:
        """From its name and head alone."""

    def read(self, upload: Upload) -> Iterable[Workout | Fault]:
        """Raise ScopError to give up. What was yielded before is kept."""
