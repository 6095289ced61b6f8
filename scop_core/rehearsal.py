"""The coach's own mornings and second looks, with no database and no wording, for simulations."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

import attrs

from scop_core import draws
from scop_core.bricks import Forecast
from scop_core.day import PAST_DAYS, Day, Today
from scop_core.host import Host
from scop_core.learning import Learning, Outlook, States
from scop_core.morning import decide
from scop_core.records import Context, Message, softer
from scop_core.settings.recorded import NO_PART
from scop_core.settings.setup import Setup, set_up
from scop_core.shield import Room
from scop_core.timetable import DAY

LATEST_FACT_DAYS = 7  # how far back a day can be amended


class Rehearsal:
    """It stands on one day, from `first` on. A brick that fails raises BrickFailure."""

    def __init__(self, setup: Setup, first: date) -> None:
        setup.require_sound_bricks()
        self.setup, self.date = setup, first
        self._learning = Learning(setup.bricks, setup.settings)
        self._days = [Day(first + offset * DAY) for offset in range(-PAST_DAYS, 1)]
        self._mornings: dict[date, States] = {first: self._learning.start()}
        self._outlook: Outlook | None = None
        self._first_planned: date | None = None
        self._messages = 0

    @classmethod
    def of(
        cls,
        settings: Mapping[str, Any],
        host: Host,
        first: date,
        folder: Path | None = None,
        origin: str = "settings",
    ) -> Self:
        """Trackers and notifiers in the settings are left out. Errors name the `origin`."""
        own = {key: value for key, value in settings.items() if key not in NO_PART}
        return cls(set_up(own, host, "me", folder, origin), first)

    def day(self, day: date) -> Day:
        return self._days[(day - self.date).days - 1]

    def amend(self, day: date, **changes: Any) -> None:
        """Change fields of today, or of a recent day, which is then learnt from again."""
        if day < min(self._mornings):
            raise ValueError(f"{day} is too long ago to amend")
        self._days[(day - self.date).days - 1] = attrs.evolve(self.day(day), **changes)
        if day < self.date:
            self._mornings = {at: states for at, states in self._mornings.items() if at <= day}
            self._outlook = None

    def next_day(self) -> None:
        self.date += DAY
        self._days = [*self._days[1:], Day(self.date)]
        self._outlook = None
        while (latest := max(self._mornings)) < self.date - LATEST_FACT_DAYS * DAY:
            self._learn(latest)
        self._mornings = {
            k: v for k, v in self._mornings.items() if (self.date - k).days <= LATEST_FACT_DAYS
        }

    def today(self, now: datetime | None = None) -> Today:
        """By default, at the time of its plan."""
        if self._outlook is None:
            while (latest := max(self._mornings)) < self.date:
                self._learn(latest)
            self._outlook = self._learning.outlook(self._mornings[self.date])
        now = now or self.setup.settings.timetable.times(self.date).plan_at
        coached = (self.date - (self._first_planned or self.date)).days
        return self._outlook.today(now, self._days[-1], tuple(self._days[:-1]), coached)

    def forecast(self) -> Forecast:
        return draws.forecast(self.setup.bricks, self.today())

    def plan(self) -> tuple[Message, ...]:
        """Draw today's reminders. Pass each to `send` at its time."""
        if slots := self.setup.settings.slots_on(self.date):
            self.amend(self.date, context=Context(slots))
        _, decision = decide(self.setup.bricks, self.today())
        messages = tuple(
            Message(self._messages + number, self.date, "reminder", "planned", due, tone, wake=due)
            for number, (due, tone) in enumerate(
                zip(decision.instants, decision.tone, strict=True), 1
            )
        )
        self._first_planned = self._first_planned or self.date
        self._messages = self._messages + len(messages)
        self.amend(self.date, known=True, decision=decision, messages=messages)
        return messages

    def send(self, planned: Message) -> Message:
        """As the second look leaves it."""
        room = Room.left_by(self.setup.bricks.shield, self.today(planned.due))
        verdict = room.judge(planned)
        changes: dict[str, Any] = {"status": "cancelled"}
        if verdict.action != "cancel":
            changes = {"status": "sent", "attempts": 1, "sent_at": planned.due, "answerable": True}
            changes["tone"] = softer(planned.tone, room.ceiling)
        if verdict.action == "congratulate":
            changes |= {"kind": "congratulation", "tone": "celebration"}
        message = attrs.evolve(planned, wake=None, reason=verdict.reason, **changes)
        others = self._days[-1].messages
        self.amend(self.date, messages=tuple(message if m.id == message.id else m for m in others))
        return message

    def _learn(self, day: date) -> None:
        self._mornings[day + DAY] = self._learning.observe(self._mornings[day], self.day(day))


def forecasts(setup: Setup, days: Sequence[Day]) -> Iterator[Forecast]:
    """That of the morning of each of these consecutive days, from the days before it alone."""
    if not days:
        return
    labels = {kind: setup.bricks.labels[kind] for kind in ("filter", "risk")}  # no other need learn
    bricks = attrs.evolve(setup.bricks, shield={}, labels=labels)
    rehearsal = Rehearsal(attrs.evolve(setup, bricks=bricks), days[0].date)
    for day in days:
        rehearsal.amend(day.date, context=day.context)
        yield rehearsal.forecast()
        rehearsal.amend(day.date, **attrs.asdict(day, recurse=False))
        rehearsal.next_day()
