"""What listeners hear. Each event comes after the commit of what it reports."""

from datetime import date
from typing import ClassVar

import attrs

from scop_core.belief import Belief
from scop_core.bricks import Forecast
from scop_core.day import Day
from scop_core.decision import Decision
from scop_core.records import Message
from scop_core.shield import Verdict


@attrs.frozen
class Event:
    hook: ClassVar[str]
    person: str
    day: date


@attrs.frozen
class ObservationReceived(Event):
    hook = "observation_received"
    observation: Day  # yesterday


@attrs.frozen
class BeliefUpdated(Event):
    hook = "belief_updated"
    belief: Belief


@attrs.frozen
class RiskComputed(Event):
    hook = "risk_computed"
    forecast: Forecast


@attrs.frozen
class DoseDrawn(Event):
    hook = "dose_drawn"
    decision: Decision


@attrs.frozen
class PreSend(Event):
    hook = "pre_send"
    message: Message
    verdict: Verdict
