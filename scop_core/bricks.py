"""The contracts of the bricks, and the records that pass between them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

import attrs

from scop_core.belief import Belief, Floats
from scop_core.day import Day, Today
from scop_core.dice import Dice
from scop_core.errors import Blame
from scop_core.records import MessageKind, Notice, Tone
from scop_core.shield import Room, ShieldRule, rule_label

State = TypeVar("State")
Value = TypeVar("Value")


def _floats(values: Sequence[float]) -> tuple[float, ...]:
    return tuple(map(float, values))


@attrs.frozen
class Forecast:
    """Today's chance of a workout, by dose. The last entry also stands for any higher dose."""

    chances: tuple[float, ...] = attrs.field(converter=_floats)
    effect_variances: tuple[float, ...] = attrs.field(default=(0.0,), converter=_floats)

    def __attrs_post_init__(self) -> None:
        if not (self.chances and all(0 <= chance <= 1 for chance in self.chances)):
            raise ValueError(f"chances lie between 0 and 1, unlike {self.chances}")

    @property
    def p0(self) -> float:
        """The drift risk: the chance of no workout if the coach stays silent."""
        return 1 - self.chances[0]

    def chance(self, dose: int) -> float:
        return self.chances[min(dose, len(self.chances) - 1)]

    def effect_variance(self, dose: int) -> float:
        return self.effect_variances[min(dose, len(self.effect_variances) - 1)]


@attrs.frozen
class Draw(Generic[Value]):
    """One value for each reminder, and the exact probability of drawing just these."""

    values: tuple[Value, ...]
    probability: float
    first_chances: Mapping[Value, float] = attrs.field(factory=dict)  # of the first tone; optional


class Schedule(Protocol):
    """Today's distribution over the reminders' minutes. It may have `probability(minutes)`."""

    def draw(self, dose: int, dice: Dice) -> Draw[int]:
        """`dose` open minutes, in order, at least `room.spacing` apart."""

    def hourly(self, propensity: Mapping[int, float]) -> Floats:
        """The chance of at least one reminder in each hour of `today.times.hour_starts`."""


@attrs.frozen
class Proposal:
    propensity: Mapping[int, float]  # by dose, summing to 1
    utilities: Mapping[int, float] = attrs.field(factory=dict)
    floor: int = 0
    schedule: Schedule | None = None  # from a policy that chooses the times too
    stamp: str = ""  # names anything else that it went by, such as the content of a file


@attrs.frozen
class Brief:
    """What the wording is asked to write."""

    kind: MessageKind
    tone: Tone
    today: Today
    recent: tuple[str, ...]  # the templates of the last messages, newest first
    is_discreet: bool = False  # strangers may read it, so it must say nothing of the person


@attrs.frozen
class Text:
    body: str
    template: str = ""  # an id that comes back in Brief.recent

    def __attrs_post_init__(self) -> None:
        if not (isinstance(self.body, str) and self.body and isinstance(self.template, str)):
            raise ValueError("a text's body and template are strings, and the body is not empty")


@runtime_checkable
class Learner(Protocol[State]):
    """Any brick may learn. The core keeps its state, and replays it when the facts change.

    It may have `describe(today)`, which yields sentences on what it has learnt.
    """

    def start(self) -> State:
        """An attrs record of numbers, text, dates, tuples, dicts and NumPy arrays."""

    def update(self, state: State, day: Day) -> State:
        """A new state. It is called once for each day, in order, and must not change `state`."""


class Filter(Protocol[State]):
    """A learner that needs chance, and whose state gives the belief."""

    def start(self, dice: Dice) -> State: ...

    def update(self, state: State, day: Day, dice: Dice) -> State:
        """From the morning of `day` to the next morning."""

    def belief(self, state: State) -> Belief: ...


class Risk(Protocol):
    def forecast(self, today: Today) -> Forecast: ...


class Utility(Protocol):
    def score(self, morning: "Morning", dose: int) -> float: ...


class Policy(Protocol):
    def propose(self, morning: "Morning") -> Proposal:
        """Chances for the doses from 0 to `morning.room.max_dose`. The core draws."""


class Timing(Protocol):
    def schedule(self, morning: "Morning") -> Schedule: ...


class ToneModel(Protocol):
    """It may have `probability(morning, minutes, tones)`."""

    def draw(self, morning: "Morning", minutes: tuple[int, ...], dice: Dice) -> Draw[Tone]:
        """One of `morning.room.tones` for each reminder."""


class Wording(Protocol):
    """Set `can_be_discreet = True` if it heeds `Brief.is_discreet`."""

    def write(self, brief: Brief, dice: Dice) -> Text: ...

    def translate(self, notice: Notice) -> str: ...


@attrs.frozen(eq=False)
class Bricks:
    """The bricks that one person chose."""

    filter: Filter[Any]
    risk: Risk
    policy: Policy
    utility: Utility
    timing: Timing
    tone: ToneModel
    wording: Wording
    shield: Mapping[str, ShieldRule]
    labels: Mapping[str, str]  # by kind, such as 'policy "softmax"'

    def blame(self, kind: str) -> Blame:
        return Blame(self.labels[kind])

    @cached_property
    def learners(self) -> Mapping[str, Learner[Any]]:
        """The bricks that learn, besides the filter, by label."""
        bricks = {
            **{self.labels[k]: getattr(self, k) for k in self.labels if k != "filter"},
            **{rule_label(name): rule for name, rule in self.shield.items()},
        }
        return {label: brick for label, brick in bricks.items() if isinstance(brick, Learner)}


@attrs.frozen(eq=False)
class Morning:
    """What the policy, the utility, the timing and the tone decide from."""

    today: Today
    forecast: Forecast
    room: Room
    _bricks: Bricks

    def utility(self, dose: int) -> float:
        """The utility brick's score for a dose."""
        with self._bricks.blame("utility"):
            score = float(self._bricks.utility.score(self, dose))
            if not math.isfinite(score):
                raise ValueError(f"the utility of dose {dose} is {score}")
            return score

    @cached_property
    def schedule(self) -> Schedule:
        """The timing brick's distribution over today's minutes."""
        with self._bricks.blame("timing"):
            return self._bricks.timing.schedule(self)
