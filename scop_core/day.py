"""What bricks see: a finished day, and the day in progress."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import attrs

from scop_core.belief import Belief
from scop_core.decision import Decision
from scop_core.records import Context, Message, PauseReason, Reply, Span
from scop_core.settings.model import Settings
from scop_core.timetable import WEEKDAYS, DayTimes, Weekday, minute_of
from scop_core.workout import Workout

if TYPE_CHECKING:
    from scop_core.bricks import Learner

State = TypeVar("State")

PAST_DAYS = 35
MAX_LOAD = 100_000  # of a day: far above any real one, and too small to overflow a model
SLOT_MARGIN = timedelta(minutes=90)  # a workout this close to a slot keeps it
NO_CONTEXT = Context()


def shows_training(workouts: Iterable[Workout], decision: Decision | None) -> bool:
    """Only reminded days have a Done button, so beside a live tracker Done is no evidence."""
    tracked = decision is not None and decision.tracked
    return any(not tracked or workout.source != "reply" for workout in workouts)


@attrs.frozen
class Day:
    """Everything that is known of one of the person's days."""

    date: date
    known: bool = False  # whether the lack of a workout means that there was none
    workouts: tuple[Workout, ...] = ()  # those that count, oldest first
    pause: PauseReason | None = None
    decision: Decision | None = None
    messages: tuple[Message, ...] = ()
    replies: tuple[Reply, ...] = ()
    context: Context = NO_CONTEXT

    @property
    def weekday(self) -> Weekday:
        return WEEKDAYS[self.date.weekday()]

    @property
    def trained(self) -> bool:
        return bool(self.workouts)

    @cached_property
    def outcome(self) -> bool | None:
        """Whether they trained, as evidence to learn from. None if unknown, paused or excused."""
        if self.pause:
            return None
        if shows_training(self.workouts, self.decision):
            return True
        excused = self.decision is not None and self.decision.excused
        return False if self.known and not excused else None

    @cached_property
    def minutes(self) -> float:
        return sum(workout.minutes for workout in self.workouts)

    @cached_property
    def load(self) -> float:
        loads = (each.minutes if each.load is None else each.load for each in self.workouts)
        return min(sum(loads), MAX_LOAD)

    @cached_property
    def claimed(self) -> int:
        """How many reminders the coach tried to send, which is what caps count."""
        return sum(each.kind == "reminder" and each.attempts > 0 for each in self.messages)

    @cached_property
    def delivered(self) -> tuple[Message, ...]:
        return tuple(m for m in self.messages if m.kind == "reminder" and m.status == "sent")

    @cached_property
    def ignored(self) -> tuple[Message, ...]:
        """Delivered reminders that could be answered, with no reply or workout after them."""
        if self.outcome is not False or self.trained:
            return ()
        return tuple(
            message
            for message in self.delivered
            if message.answerable
            and not any(
                reply.message_id == message.id or reply.at >= (message.sent_at or message.due)
                for reply in self.replies
            )
        )

    @cached_property
    def slots_kept(self) -> int:
        return sum(map(self._kept, self.context.slots))

    @cached_property
    def slots_missed(self) -> int:
        return 0 if self.outcome is None else len(self.context.slots) - self.slots_kept

    def replied(self, answer: str) -> bool:
        return any(reply.answer == answer for reply in self.replies)

    def _kept(self, slot: Span) -> bool:
        return any(
            workout.precision == "rough"
            or (workout.start < slot.end + SLOT_MARGIN and workout.end > slot.start - SLOT_MARGIN)
            for workout in self.workouts
        )


class Sight(NamedTuple):
    """How far a live tracker has seen."""

    tracker: str
    first_asked: datetime
    synced_until: datetime | None
    needs_login: bool  # and the person has been told


@attrs.frozen(eq=False)
class Today:
    """The day in progress, as seen at `now`."""

    now: datetime
    settings: Settings
    day: Day  # so far
    past: tuple[Day, ...]  # the PAST_DAYS before it, oldest first
    belief: Belief
    days_coached: int  # 0 on the first day
    trackers: tuple[Sight, ...]  # the live ones
    _states: Mapping[int, Any]  # by the id() of the brick

    @property
    def date(self) -> date:
        return self.day.date

    @property
    def times(self) -> DayTimes:
        return self.settings.timetable.times(self.date)

    @property
    def clock(self) -> time:
        """What the person's clock shows. `now` is in UTC."""
        return self.now.astimezone(self.settings.timezone).time()

    def at(self, clock: time) -> datetime:
        """When their clock shows this time, during this day of theirs."""
        return self.settings.timetable.at(self.date, minute_of(clock))

    @property
    def yesterday(self) -> Day:
        return self.past[-1]

    @cached_property
    def earlier_this_week(self) -> tuple[Day, ...]:
        elapsed = (self.date.weekday() - WEEKDAYS.index(self.settings.week_start)) % 7
        return self.past[len(self.past) - elapsed :]

    @property
    def week_workouts(self) -> int:
        """Today's included."""
        return sum(len(day.workouts) for day in (*self.earlier_this_week, self.day))

    def learnt(self, brick: "Learner[State]") -> State:
        """The state of a brick that learns, with every day up to yesterday in it."""
        return cast(State, self._states[id(brick)])
