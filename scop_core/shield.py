"""The shield: rules that can only narrow what the coach may do, and say why."""

from collections.abc import Mapping, Sequence
from datetime import time
from functools import cached_property
from itertools import pairwise
from typing import Literal, Protocol

import attrs
import numpy as np
from numpy.typing import NDArray

from scop_core.day import Today
from scop_core.errors import PLUGIN_ERRORS, BrickFailure, describe
from scop_core.records import TONES, Message, Notice, Span, Tone, softer
from scop_core.timetable import MINUTE, minute_of

NO_TIME_LEFT = "no free time is left in today's window"


@attrs.frozen
class Cap:
    """One rule's limit on today. Each field narrows it, and none can widen it."""

    dose: int | None = None  # the most reminders in the whole day
    reason: str = attrs.field(kw_only=True)  # completes "No reminder, because ..."
    ceiling: Tone | None = attrs.field(default=None, kw_only=True)  # the sternest tone allowed
    blocked: tuple[Span, ...] = attrs.field(default=(), kw_only=True)  # no message in these
    congratulate: bool = attrs.field(default=False, kw_only=True)  # rather than cancel
    excuses: bool = attrs.field(default=False, kw_only=True)  # no workout is then no miss
    notice: Notice | None = attrs.field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.notice is not None and not isinstance(self.notice, Notice):
            raise ValueError(f"{self.notice!r} is not a Notice")
        if self.dose is not None and not (isinstance(self.dose, int) and self.dose >= 0):
            raise ValueError(f"a cap's dose is a whole number from 0, not {self.dose!r}")
        if self.ceiling is not None and self.ceiling not in TONES:
            raise ValueError(f"{self.ceiling!r} is not a tone")
        if not (isinstance(self.reason, str) and self.reason):
            raise ValueError("a cap needs a reason")
        if isinstance(self.blocked, Span):
            raise ValueError("blocked is a tuple of Spans, so write (span,)")
        if self.blocked and not all(
            getattr(edge, "tzinfo", None) for span in self.blocked for edge in span
        ):
            raise ValueError("a blocked span needs aware datetimes")


class ShieldRule(Protocol):
    def limit(self, today: Today) -> Cap | None:
        """Runs each morning, and again on fresh facts before each reminder."""


def rule_label(name: str) -> str:
    return f'shield rule "{name}"'


@attrs.frozen
class Verdict:
    action: Literal["send", "congratulate", "cancel"]
    reason: str = ""


@attrs.frozen(eq=False)
class Room:
    """What the shield leaves open. A minute is counted from the start of the person's day."""

    today: Today
    caps: Mapping[str, Cap]  # by rule

    @classmethod
    def left_by(cls, rules: Mapping[str, ShieldRule], today: Today) -> "Room":
        caps = {}
        for name, rule in rules.items():
            try:
                cap = rule.limit(today)
                if cap is None:
                    continue
                if not isinstance(cap, Cap):
                    raise TypeError(f"limit() must return a Cap or None, not {cap!r}")
            except PLUGIN_ERRORS as error:
                raise BrickFailure(rule_label(name), describe(error)) from error
            caps[name] = cap
        return cls(today, caps)

    @cached_property
    def open(self) -> NDArray[np.bool_]:
        """For each minute of the day, whether a reminder may be placed on it."""
        times = self.today.times
        is_open = np.ones(len(times.clock), dtype=bool)
        is_open[: times.minute(self.today.now)] = False
        for cap in self.caps.values():
            for start, end in cap.blocked:
                rounded_up = -((times.start - end) // MINUTE)
                is_open[max(times.minute(start), 0) : max(rounded_up, 0)] = False
        is_open.flags.writeable = False
        return is_open

    @cached_property
    def minutes(self) -> NDArray[np.intp]:
        return self.open.nonzero()[0]

    @cached_property
    def first_minutes(self) -> dict[int, int]:
        """Of each open hour, by its place in the day: 0 is the hour of `day_start`."""
        return self.today.times.first_minutes(self.minutes, self.today.settings.day_start.hour)

    @property
    def spacing(self) -> int:
        return self.today.settings.spacing_minutes

    @property
    def max_dose(self) -> int:
        """The most reminders that every rule allows, and that fit in the open minutes."""
        return len(self.packed)

    @cached_property
    def packed(self) -> tuple[int, ...]:
        """The earliest plan that has that many."""
        doses = (cap.dose for cap in self.caps.values() if cap.dose is not None)
        limit = min(doses, default=self.today.settings.max_per_day)
        fitted, index = list[int](), 0
        while len(fitted) < limit and index < len(self.minutes):
            fitted.append(int(self.minutes[index]))
            index = int(self.minutes.searchsorted(self.minutes[index] + self.spacing))
        return tuple(fitted)

    @cached_property
    def ceiling(self) -> Tone:
        sternest: Tone = "hard"
        for cap in self.caps.values():
            sternest = softer(sternest, cap.ceiling) if cap.ceiling else sternest
        return sternest

    @property
    def tones(self) -> tuple[Tone, ...]:
        return TONES[TONES.index(self.ceiling) :]

    @property
    def why_silent(self) -> str:
        return next((cap.reason for cap in self.caps.values() if cap.dose == 0), NO_TIME_LEFT)

    def allows(self, minutes: Sequence[int]) -> bool:
        """Whether a whole plan is within the caps, on open minutes, in order, and spaced."""
        return (
            len(minutes) <= self.max_dose
            and all(0 <= minute < len(self.open) and self.open[minute] for minute in minutes)
            and all(later - earlier >= self.spacing for earlier, later in pairwise(minutes))
        )

    def minute_at(self, clock: time) -> int | None:
        """The minute at which the clock shows this time, unless it is closed or past."""
        matches = self.minutes[self.today.times.clock[self.minutes] == minute_of(clock)]
        return int(matches[0]) if len(matches) else None

    def spans(self) -> tuple[Span, ...]:
        padded = np.concatenate(([False], self.open, [False]))
        changes = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
        edges = [self.today.times.instant(minute) for minute in changes]
        return tuple(map(Span, edges[::2], edges[1::2]))

    def judge(self, message: Message) -> Verdict:
        """The second look. Cancel outranks congratulate, which outranks send."""
        others = [m for m in self.today.day.messages if m.attempts and m.id != message.id]
        claimed = sum(other.kind == "reminder" for other in others)
        praise = None
        for cap in self.caps.values():
            if any(start <= self.today.now < end for start, end in cap.blocked):
                return Verdict("cancel", cap.reason)
            if cap.dose is not None and claimed >= cap.dose:
                if not cap.congratulate:
                    return Verdict("cancel", cap.reason)
                praise = cap.reason
        if praise is None:
            return Verdict("send")
        praised = any(other.kind == "congratulation" for other in others)
        return Verdict("cancel" if praised else "congratulate", praise)
