"""The contract of the people whom the arena coaches."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from scop_core.records import Answer, Tone

if TYPE_CHECKING:
    import numpy as np


class Waking(NamedTuple):
    """What is settled about a day as it begins."""

    is_paused: bool = False  # they have told the coach that they are ill
    days_late: int = 0  # after which a workout of this day reaches the coach
    is_muted: bool = False  # the coach is not told


class Simulated(Protocol):
    """One person. Day 0 is a Monday, and the first that is coached.

    So that policies meet the same luck, draw each day's numbers whatever happens in it.
    """

    history_weeks: int  # lived before day 0, with no coach
    alarm_hour: int  # at which they would best set a daily alarm
    responds: bool  # to reminders, at all
    settings: Mapping[str, Any]  # that they would write, such as slots

    def wake(self, day: int) -> Waking: ...

    def remind(self, hour: int, tone: Tone) -> None: ...

    def start(self, hour: int) -> int | None:
        """Called for each hour, after its reminders: the minute at which they train, if they do."""

    def sleep(self) -> list[Answer | None]:
        """Their answer to each of the day's reminders. The list may end early."""


class Family(Protocol):
    def person(self, generator: "np.random.Generator", /) -> Simulated:
        """All their chance comes from this, so the same seed gives the same person."""
