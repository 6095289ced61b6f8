"""The log of one morning. It is written once, and never changes."""

from collections.abc import Mapping
from datetime import date, datetime

import attrs

from scop_core.belief import Estimate
from scop_core.records import Json, Span, Tone


@attrs.frozen
class Limit:
    """What one shield rule said."""

    rule: str
    reason: str
    dose: int | None
    ceiling: Tone | None


@attrs.frozen(kw_only=True)
class Decision:
    """The defaults describe a morning on which a brick failed: silence, with certainty."""

    day: date
    made_at: datetime
    reason: str
    available: bool = False  # whether the shield left room for a reminder
    excused: bool = False  # whether a rule said that no workout is no miss
    tracked: bool = False  # whether a live tracker says if this day had a workout

    # The article's fields
    p0: float | None = None
    floor: int = 0
    utilities: Mapping[int, float] = attrs.field(factory=dict)
    propensity: Mapping[int, float] = attrs.field(factory=lambda: {0: 1.0})
    drawn_dose: int = 0
    times: tuple[str, ...] = ()  # on the person's clock
    tone: tuple[Tone, ...] = ()

    # π_N, π_T and π_C of what was drawn
    dose_probability: float = 1.0
    times_probability: float = 1.0
    tone_probability: float = 1.0

    instants: tuple[datetime, ...] = ()  # the times, in UTC
    hourly_chance: Mapping[str, float] = attrs.field(factory=dict)  # of at least one reminder
    first_tone_chances: Mapping[Tone, float] = attrs.field(factory=dict)  # given dose and times
    workout_chance_silent: float | None = None
    workout_chance_reminded: float | None = None  # None where no reminder was possible

    # Inputs
    state: Mapping[str, Estimate] = attrs.field(factory=dict)
    limits: tuple[Limit, ...] = ()
    open_spans: tuple[Span, ...] = ()  # what the shield left of the day
    policy_stamp: str = ""  # names what the policy read besides its options, such as a file
    rolls: Mapping[str, tuple[float, ...]] = attrs.field(factory=dict)  # by stage
    settings: Json = attrs.field(factory=dict)  # with each brick's name and options
