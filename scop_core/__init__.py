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
    Utility,
    Wording,
)
from scop_core.coach import Coach
from scop_core.day import Day, Sight, Today
from scop_core.decision import Decision, Limit
from scop_core.dice import Dice
from scop_core.errors import BrickFailure, ScopError, Undelivered, suggest
from scop_core.events import BeliefUpdated, DoseDrawn, ObservationReceived, PreSend, RiskComputed
from scop_core.home import write_private
from scop_core.hookspecs import hookimpl
from scop_core.lengths import parse_minutes, parse_number
from scop_core.phrases import count, day_name, printable
from scop_core.plans import Plans
from scop_core.records import (
    TONES,
    Context,
    Message,
    Notice,
    Pause,
    PauseReason,
    Problem,
    Reply,
    Span,
    Tone,
)
from scop_core.registry import Preset, Registry
from scop_core.settings.model import Person, Settings
from scop_core.settings.options import option
from scop_core.settings.setup import read_toml
from scop_core.settings.values import Secret
from scop_core.shield import Cap, Room, ShieldRule, Verdict
from scop_core.sources import (
    DateOrder,
    Fault,
    NeedsLogin,
    Reader,
    Request,
    Sync,
    Tracker,
    TryLater,
    Upload,
)
from scop_core.sports import MULTISPORT, SPORTS, classify, plain_words
from scop_core.store.workout_book import Tally
from scop_core.timetable import DayTimes, Timetable
from scop_core.tracking import Refresh
from scop_core.workout import Precision, Workout

__all__ = [
    "DIMENSIONS",
    "MULTISPORT",
    "SPORTS",
    "TONES",
    "Belief",
    "BeliefUpdated",
    "BrickFailure",
    "Brief",
    "Cap",
    "Coach",
    "Context",
    "DateOrder",
    "Day",
    "DayTimes",
    "Decision",
    "Dice",
    "DoseDrawn",
    "Draw",
    "Estimate",
    "Fault",
    "Filter",
    "Floats",
    "Forecast",
    "Learner",
    "Limit",
    "Message",
    "Morning",
    "NeedsLogin",
    "Notice",
    "Notifier",
    "ObservationReceived",
    "Pause",
    "PauseReason",
    "Person",
    "Plans",
    "Policy",
    "PreSend",
    "Precision",
    "Preset",
    "Problem",
    "Proposal",
    "Reader",
    "Refresh",
    "Registry",
    "Reply",
    "Request",
    "Risk",
    "RiskComputed",
    "Room",
    "Schedule",
    "ScopError",
    "Secret",
    "Settings",
    "ShieldRule",
    "Sight",
    "Span",
    "Sync",
    "Tally",
    "Text",
    "Timetable",
    "Timing",
    "Today",
    "Tone",
    "ToneModel",
    "Tracker",
    "TryLater",
    "Undelivered",
    "Upload",
    "Utility",
    "Verdict",
    "Wording",
    "Workout",
    "classify",
    "count",
    "day_name",
    "hookimpl",
    "option",
    "parse_minutes",
    "parse_number",
    "plain_words",
    "printable",
    "read_toml",
    "suggest",
    "write_private",
]
