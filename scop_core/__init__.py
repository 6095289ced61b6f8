"""SCOP's public names. Plugins import these, and nothing deeper."""

from scop_core import web
from scop_core.belief import DIMENSIONS, Belief, Estimate, Floats
from scop_core.bricks import (
    Brief,
    Draw,
    Filter,
    Forecast,
    Learner,
    Morning,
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
from scop_core.channels import Button, Letter, Listening, Notifier
from scop_core.coach import Coach
from scop_core.day import Day, Sight, Today
from scop_core.decision import Decision, Limit
from scop_core.dice import Dice
from scop_core.engine.letters import LABELS
from scop_core.engine.tracking import Refresh
from scop_core.errors import (
    Blame,
    BrickFailure,
    ScopError,
    StoreFailure,
    Undelivered,
    redact,
    suggest,
)
from scop_core.events import BeliefUpdated, DoseDrawn, ObservationReceived, PreSend, RiskComputed
from scop_core.extras import require_extra
from scop_core.front.desk import Desk, Told
from scop_core.front.orders import MAX_ORDER_BYTES, ORDERS, carry_out, read_order
from scop_core.hindsight.reopening import Reopened
from scop_core.hindsight.replay import Replayed
from scop_core.hindsight.scoring import DELAY_DAYS, Scored
from scop_core.home import Home, write_private
from scop_core.hookspecs import Logs, Serving, hookimpl
from scop_core.host import Host
from scop_core.lengths import parse_minutes, parse_number
from scop_core.panels import Panel
from scop_core.phrases import clock_time, count, day_name, listed, printable
from scop_core.plans import Plans
from scop_core.records import (
    ANSWERS,
    PAUSE_REASONS,
    TONES,
    Answer,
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
from scop_core.rehearsal import Rehearsal, forecasts
from scop_core.running.ear import Ear
from scop_core.running.household import Household
from scop_core.running.switchboard import Shift
from scop_core.settings.model import Person, Settings
from scop_core.settings.options import option
from scop_core.settings.secrets import Secret
from scop_core.settings.setup import Setup, read_toml
from scop_core.settings.values import parse_minute, parse_zone
from scop_core.shield import Cap, Room, ShieldRule, Verdict
from scop_core.simulated import Family, Simulated, Waking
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
from scop_core.store.codec import to_json
from scop_core.store.workout_book import Tally
from scop_core.tables import find_header, read_limited
from scop_core.timetable import WEEKDAYS, DayTimes, Timetable
from scop_core.views.health import Health
from scop_core.views.status import StatusView, belief_lines
from scop_core.views.today import TodayView, learnt_lines
from scop_core.workout import MAX_UTC_OFFSET, Precision, Workout

__all__ = [
    "ANSWERS",
    "DELAY_DAYS",
    "DIMENSIONS",
    "LABELS",
    "MAX_ORDER_BYTES",
    "MAX_UTC_OFFSET",
    "MULTISPORT",
    "ORDERS",
    "PAUSE_REASONS",
    "SPORTS",
    "TONES",
    "WEEKDAYS",
    "Answer",
    "Belief",
    "BeliefUpdated",
    "Blame",
    "BrickFailure",
    "Brief",
    "Button",
    "Cap",
    "Coach",
    "Context",
    "DateOrder",
    "Day",
    "DayTimes",
    "Decision",
    "Desk",
    "Dice",
    "DoseDrawn",
    "Draw",
    "Ear",
    "Estimate",
    "Family",
    "Fault",
    "Filter",
    "Floats",
    "Forecast",
    "Health",
    "Home",
    "Host",
    "Household",
    "Learner",
    "Letter",
    "Limit",
    "Listening",
    "Logs",
    "Message",
    "Morning",
    "NeedsLogin",
    "Notice",
    "Notifier",
    "ObservationReceived",
    "Panel",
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
    "Rehearsal",
    "Reopened",
    "Replayed",
    "Reply",
    "Request",
    "Risk",
    "RiskComputed",
    "Room",
    "Schedule",
    "ScopError",
    "Scored",
    "Secret",
    "Serving",
    "Settings",
    "Setup",
    "ShieldRule",
    "Shift",
    "Sight",
    "Simulated",
    "Span",
    "StatusView",
    "StoreFailure",
    "Sync",
    "Tally",
    "Text",
    "Timetable",
    "Timing",
    "Today",
    "TodayView",
    "Told",
    "Tone",
    "ToneModel",
    "Tracker",
    "TryLater",
    "Undelivered",
    "Upload",
    "Utility",
    "Verdict",
    "Waking",
    "Wording",
    "Workout",
    "belief_lines",
    "carry_out",
    "classify",
    "clock_time",
    "count",
    "day_name",
    "find_header",
    "forecasts",
    "hookimpl",
    "learnt_lines",
    "listed",
    "option",
    "parse_minute",
    "parse_minutes",
    "parse_number",
    "parse_zone",
    "plain_words",
    "printable",
    "read_limited",
    "read_order",
    "read_toml",
    "redact",
    "require_extra",
    "suggest",
    "to_json",
    "web",
    "write_private",
]
