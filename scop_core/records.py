"""The facts that the coach stores. Instants are aware datetimes, and days are the person's."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal, NamedTuple, get_args

import attrs

from scop_core.errors import ScopError

Tone = Literal["hard", "firm", "neutral", "encouraging", "celebration"]
MessageKind = Literal["reminder", "congratulation", "notice"]
Status = Literal["planned", "sent", "unknown", "undelivered", "cancelled", "expired", "voided"]
Answer = Literal["done", "later", "skip", "too_much", "injured"]
Wish = Literal["resume", "pause"]  # what answers a question of the coach's
PauseReason = Literal["break", "holiday", "illness", "injury"]

Json = Mapping[str, Any]  # of text, numbers, lists and more of the same

TONES: tuple[Tone, ...] = get_args(Tone)  # sternest first
ANSWERS: tuple[Answer, ...] = get_args(Answer)
PAUSE_REASONS: tuple[PauseReason, ...] = get_args(PauseReason)

FOLLOW_UP = "follow_up"  # the topic of a notice with the answers that had no room on a reminder
TRIAL_HEARD = "buttons_work"  # and of the one that answers a test message's button
UNTIMED = timedelta(hours=20)  # a slot this long is a workout planned for any time of its day


def as_utc(instant: datetime) -> datetime:
    """Python compares and subtracts in wall time within a zone, so the coach works in UTC."""
    if getattr(instant, "tzinfo", None) is UTC:
        return instant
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

    @property
    def is_untimed(self) -> bool:
        return self.end - self.start >= UNTIMED


def _distinct(slots: set[Span]) -> tuple[Span, ...]:
    """Two sources often hold the same plan. Keep one, and with its time if either has it."""
    kept: list[Span] = []
    for slot in sorted(slots, key=lambda each: (each.is_untimed, each)):
        if not any(slot.start < each.end and each.start < slot.end for each in kept):
            kept.append(slot)
    return tuple(sorted(kept))


@attrs.frozen
class Reply:
    id: int
    day: date  # the reminder's day, whenever the reply came
    answer: Answer | Wish
    at: datetime  # when the person gave it
    message_id: int | None

    @property
    def repeat_key(self) -> str:
        """Of the reminder that Later queues."""
        return f"later {self.id}"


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
    answers: tuple[Answer | Wish, ...] = ()  # those that a notice asks for

    @property
    def is_follow_up(self) -> bool:
        return (self.key or "").startswith(f"{FOLLOW_UP} ")

    @property
    def is_news(self) -> bool:
        """A notice that may hold personal facts."""
        topic = (self.key or "").partition(" ")[0]
        return self.kind == "notice" and topic not in (FOLLOW_UP, TRIAL_HEARD)

    @property
    def is_out(self) -> bool:
        """Whether it may have reached the person."""
        return self.status in ("sent", "unknown")

    @property
    def offers(self) -> tuple[Answer | Wish, ...]:
        return ANSWERS if self.kind == "reminder" else self.answers


@attrs.frozen
class Notice:
    """Something that the coach must say once, such as a question or a fault."""

    topic: str  # names its translations
    key: str  # a notice with the same topic and key is never queued again
    text: str  # used where the wording has no text for the topic
    facts: Mapping[str, str] = attrs.field(factory=dict)
    answers: tuple[Answer | Wish, ...] = ()  # buttons, on a channel that has them


@attrs.frozen
class Context:
    """What a source knows about a day, besides its workouts."""

    slots: tuple[Span, ...] = ()  # planned workouts
    busy: tuple[Span, ...] = ()  # no reminder in these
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
            _distinct({*self.slots, *other.slots}),
            tuple(sorted({*self.busy, *other.busy})),
            min(readiness, default=None),
            max(overloaded, default=None),
            self.pause or other.pause,
            {**self.extra, **other.extra},
        )


@attrs.frozen
class Problem:
    source: str
    text: str
    at: datetime
