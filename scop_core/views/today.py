"""Today's plan or silence, and what became of each message. Looking never plans the day."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any

import attrs
import click

from scop_core.coach import Coach
from scop_core.day import Day
from scop_core.decision import Decision
from scop_core.engine.letters import LABELS
from scop_core.errors import BrickFailure
from scop_core.phrases import PLAN_STANDS, clock_time, day_name, listed
from scop_core.records import Message
from scop_core.settings.choices import PERSONAL_RULES
from scop_core.shield import Room
from scop_core.store.codec import plain
from scop_core.views.health import Health

_COLOURS = {"sent": "green", "planned": "cyan", "undelivered": "red", "unknown": "red"}


def learnt_lines(sentences: list[str]) -> Iterator[str]:
    if sentences:
        yield ""
        yield click.style("What the coach has learnt", bold=True)
        yield from (f"  {sentence}" for sentence in sentences)


@attrs.frozen
class TodayView:
    coach: Coach
    now: datetime

    @cached_property
    def day(self) -> date:
        return self.coach.day_of(self.now)

    @cached_property
    def decision(self) -> Decision | None:
        return self.coach.decision(self.day)

    @cached_property
    def messages(self) -> list[Message]:
        return self.coach.messages(self.day, self.day)

    @property
    def reason(self) -> str:
        if self.decision:
            return self.decision.reason
        plan_at = self.coach.settings.timetable.times(self.day).plan_at
        return f"Today is not planned yet. That is due at {self._clock(plan_at)}."

    @property
    def outlook(self) -> str:
        """The morning's reason, unless something has ended the day since, or reopened it."""
        if self.decision:
            with suppress(BrickFailure):
                room = Room.left_by(self.coach.setup.bricks.shield, self.coach.today(self.now))
                is_shut = any(cap.dose == 0 for cap in room.caps.values())
                if is_shut and self.decision.drawn_dose:
                    return f"No more reminders today, because {room.why_silent}."
                if not is_shut and any(limit.dose == 0 for limit in self.decision.limits):
                    return PLAN_STANDS
        return self.reason

    @cached_property
    def so_far(self) -> Day:
        return self.coach.days(self.day, self.day)[0]

    @cached_property
    def coming(self) -> list[datetime]:
        """The reminders' times, as things stand."""
        planned = (m for m in self.messages if m.kind == "reminder" and m.status == "planned")
        return [m.due for m in planned if self.coach.fate_of(m, self.now)[0] == "planned"]

    @property
    def next_reminder(self) -> datetime | None:
        return next(iter(self.coming), None)

    @property
    def headline(self) -> str:
        if self.so_far.trained:
            return "You have trained today"
        if self.so_far.pause:
            return "The coach is paused"
        if times := list(map(self._clock, self.coming)):
            return f"{'Reminders come' if times[1:] else 'A reminder comes'} at {listed(times)}"
        if self.decision is None:
            return "No plan yet"
        return "No more reminders today" if self.decision.drawn_dose else "A quiet day"

    @cached_property
    def learnt(self) -> list[str]:
        with suppress(BrickFailure):  # which the health lines show
            return self.coach.learnt(self.now)
        return []

    def data(self) -> dict[str, Any]:
        unplanned = {"day": self.day, "reason": self.reason, "drawn_dose": None}
        return {**(plain(self.decision) if self.decision else unplanned), "messages": self.messages}

    def lines(self) -> Iterator[str]:
        yield click.style(f"{day_name(self.day)}: {self.headline}", bold=True)
        yield from dict.fromkeys((self.reason, self.outlook))
        yield from self.context_lines()
        if self.messages:
            yield ""
        yield from map(self._message_line, self.messages)
        for reply in self.so_far.replies:
            yield f"  {self._clock(reply.at)}  you said {LABELS[reply.answer]}"
        yield from learnt_lines(self.learnt)
        yield from Health(self.coach, self.now).lines()

    def context_lines(self) -> Iterator[str]:
        context = self.so_far.context
        for limit in self.decision.limits if self.decision else ():
            if limit.rule not in PERSONAL_RULES and limit.dose is None and limit.ceiling is None:
                yield f"Some hours are closed, because {limit.reason}."
        for title, spans in (("Planned workout", context.slots), ("Busy", context.busy)):
            hours = (
                "all day" if each.is_untimed else "-".join(map(self._clock, each)) for each in spans
            )
            if spans:
                yield f"{title}: {', '.join(hours)}."

    def _message_line(self, message: Message) -> str:
        status, reason = self.coach.fate_of(message, self.now)
        label = message.tone if message.kind == "reminder" else message.kind
        when = self._clock(message.sent_at or message.due)
        shown = click.style(status, fg=_COLOURS.get(status, "yellow"))
        detail = f'#{message.id} "{message.text}"' if status == "sent" else reason
        return f"  {when}  {label:<14}  {shown}{': ' if detail else ''}{detail}"

    def _clock(self, instant: datetime) -> str:
        return clock_time(instant, self.coach.settings.timezone)
