"""SCOP's public names. Plugins import these, and nothing deeper."""

from scop_core.belief import DIMENSIONS, Belief, Estimate, Floats
from scop_core.bricks import (
    Brief,
    Draw,
    Filter,
    Forecast,
    Learner,
    Morning,
    Notifier,
    Policy,
    Proposal,
    Risk,
    Schedule,
    Text,
    Timing,
    ToneModel,
    Tracker,
    Utility,
    Wording,
)
from scop_core.coach import Coach
from scop_core.day import Day, Today
from scop_core.decision import Decision, Limit
from scop_core.dice import Dice
from scop_core.errors import BrickFailure, ScopError, Undelivered, suggest
from scop_core.events import BeliefUpdated, DoseDrawn, ObservationReceived, PreSend, RiskComputed
from scop_core.hookspecs import hookimpl
from scop_core.lengths import parse_minutes
from scop_core.phrases import count, day_name
from scop_core.plans import Plans
from scop_core.records import (
    TONES,
    Context,
    Message,
    Notice,
    Pause,
    Problem,
    Reply,
    Span,
    Sync,
    Tone,
    Workout,
)
from scop_core.registry import Preset, Registry
from scop_core.settings.model import Person, Settings
from scop_core.settings.options import option
from scop_core.settings.setup import read_toml
from scop_core.settings.values import Secret
from scop_core.shield import Cap, Room, ShieldRule, Verdict
from scop_core.store.workouts import Tally
from scop_core.timetable import DayTimes

__all__ = [
    "DIMENSIONS",
    "TONES",
    "Belief",
    "BeliefUpdated",
    "BrickFailure",
    "Brief",
    "Cap",
    "Coach",
    "Context",
    "Day",
    "DayTimes",
    "Decision",
    "Dice",
    "DoseDrawn",
    "Draw",
    "Estimate",
    "Filter",
    "Floats",
    "Forecast",
    "Learner",
    "Limit",
    "Message",
    "Morning",
    "Notice",
    "Notifier",
    "ObservationReceived",
    "Pause",
    "Person",
    "Plans",
    "Policy",
    "PreSend",
    "Preset",
    "Problem",
    "Proposal",
    "Registry",
    "Reply",
    "Risk",
    "RiskComputed",
    "Room",
    "Schedule",
    "ScopError",
    "Secret",
    "Settings",
    "ShieldRule",
    "Span",
    "Sync",
    "Tally",
    "Text",
    "Timing",
    "Today",
    "Tone",
    "ToneModel",
    "Tracker",
    "Undelivered",
    "Utility",
    "Verdict",
    "Wording",
    "Workout",
    "count",
    "day_name",
    "hookimpl",
    "option",
    "parse_minutes",
    "read_toml",
    "suggest",
]
