"""The facts that the coach stores. Instants are aware datetimes, and days are the person's."""

from collections.abc import Mapping, Sequence
from datetime import MAXYEAR, UTC, date, datetime, timedelta, tzinfo
from typing import Any, Literal, NamedTuple, get_args

import attrs

from scop_core.errors import ScopError

Tone = Literal["hard", "firm", "neutral", "encouraging", "celebration"]
MessageKind = Literal["reminder", "congratulation", "notice"]
Status = Literal["planned", "sent", "unknown", "undelivered", "cancelled", "expired", "voided"]
Answer = Literal["done", "later", "skip", "too_much", "injured"]
PauseReason = Literal["break", "holiday", "illness", "injury"]

Json = Mapping[str, Any]  # of text, numbers, lists and more of the same

TONES: tuple[Tone, ...] = get_args(Tone)  # sternest first
ANSWERS: tuple[Answer, ...] = get_args(Answer)
PAUSE_REASONS: tuple[PauseReason, ...] = get_args(PauseReason)

MAX_WORKOUT_MINUTES = 72 * 60
MAX_SPORT_LENGTH = 100
FIRST_YEAR = 1970
CLOCK_TOLERANCE = timedelta(minutes=5)  # a watch and a server never quite agree


def as_utc(instant: datetime) -> datetime:
    """Python compares and subtracts in wall time within a zone, so the coach works in UTC."""
    if not isinstance(instant, datetime):
        raise ScopError(f"{instant!r} is not a datetime. Pass an aware one.")
    if instant.tzinfo is None:
        raise ScopError(f"{instant} has no time zone. Pass an aware datetime.")
    return instant.astimezone(UTC)


def softer(one: Tone, other: Tone) -> Tone:
    return max(one, other, key=TONES.index)


class Span(NamedTuple):
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime


def _tidy_sport(sport: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in sport)
    return " ".join(printable.lower().split()) or "other"


@attrs.frozen
class Workout:
    start: datetime
    minutes: float = attrs.field(converter=float)
    sport: str = attrs.field(default="other", converter=_tidy_sport)
    load: float | None = None  # training load, where an easy hour is about 60
    source: str = "manual"  # or "reply", a file's name, or a tracker's
    source_id: str | None = None  # the source's own id, which lets it correct the workout
    id: int | None = None  # set by the store, like day
    day: date | None = None

    def __attrs_post_init__(self) -> None:
        if isinstance(self.start, datetime) and not FIRST_YEAR <= self.start.year < MAXYEAR:
            raise ScopError(f"A workout cannot start in the year {self.start.year}.")
        as_utc(self.start)
        if not 0 < self.minutes <= MAX_WORKOUT_MINUTES:
            raise ScopError(
                f"A workout cannot last {self.minutes:g} minutes: "
                f"the length must be above 0 and at most {MAX_WORKOUT_MINUTES}."
            )
        if self.load is not None and not 0 <= self.load < float("inf"):
            raise ScopError(f"A workout cannot have a load of {self.load:g}.")
        if len(self.sport) > MAX_SPORT_LENGTH:
            raise ScopError(f"A sport's name has at most {MAX_SPORT_LENGTH} characters.")

    @property
    def end(self) -> datetime:
        return as_utc(self.start) + timedelta(minutes=self.minutes)

    @property
    def effort(self) -> float:
        """The load, or else the minutes, which are on about the same scale."""
        return self.minutes if self.load is None else self.load

    def refuse_if_after(self, now: datetime, zone: tzinfo) -> None:
        if self.start > now + CLOCK_TOLERANCE:
            local = f"{self.start.astimezone(zone):%Y-%m-%d at %H:%M}"
            raise ScopError(f"A workout cannot start in the future, on {local}. Check its day.")


@attrs.frozen
class Reply:
    id: int
    day: date  # the reminder's day, whenever the reply came
    answer: Answer | Literal["resume"]
    at: datetime
    message_id: int | None


@attrs.frozen
class Pause:
    id: int
    first: date
    last: date
    reason: PauseReason


@attrs.frozen
class Message:
    id: int
    day: date
    kind: MessageKind
    status: Status
    due: datetime
    tone: Tone
    text: str = ""  # written at the last moment, so that its facts are fresh
    template: str = ""  # the wording brick's id for the text
    reason: str = ""  # why it did not go out, or changed
    wake: datetime | None = None  # when the coach next acts on it; None once it is settled
    attempts: int = 0
    sent_at: datetime | None = None
    channel: str = ""
    answerable: bool = False  # whether its channel can take replies
    key: str | None = None  # no second message is queued with the same one


@attrs.frozen
class Notice:
    """Something that the coach must say once, such as a question or a fault."""

    topic: str  # names its translations
    key: str  # a notice with the same topic and key is never queued again
    text: str  # used where the wording has no text for the topic
    facts: Mapping[str, str] = attrs.field(factory=dict)


@attrs.frozen
class Context:
    """What a source knows about a day, besides its workouts."""

    slots: tuple[Span, ...] = ()  # planned workouts
    readiness: float | None = attrs.field(  # 0 is exhausted, and 1 is fresh
        default=None,
        validator=attrs.validators.optional([attrs.validators.ge(0), attrs.validators.le(1)]),
    )
    overloaded: bool | None = None
    pause: PauseReason | None = None
    extra: Json = attrs.field(factory=dict)  # any JSON, such as the weather

    def merged(self, other: "Context") -> "Context":
        """Both sources' view. Where they disagree, the more careful one wins."""
        readiness = [each.readiness for each in (self, other) if each.readiness is not None]
        overloaded = [each.overloaded for each in (self, other) if each.overloaded is not None]
        return Context(
            tuple(sorted({*self.slots, *other.slots})),
            min(readiness, default=None),
            max(overloaded, default=None),
            self.pause or other.pause,
            {**self.extra, **other.extra},
        )


@attrs.frozen
class Sync:
    """A tracker's answer."""

    workouts: Sequence[Workout] = ()
    synced_until: datetime | None = None  # no workout before this instant is still to come
    context: Mapping[date, Context] = attrs.field(factory=dict)


@attrs.frozen
class Problem:
    source: str
    text: str
    at: datetime
