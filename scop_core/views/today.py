"""Today's plan or silence, and what became of each message. Looking never plans the day."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any

import attrs
import click

from scop_core.coach import Coach
from scop_core.decision import Decision
from scop_core.errors import BrickFailure
from scop_core.phrases import PLAN_STANDS, clock_time, day_name
from scop_core.records import Message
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

    @property
    def next_reminder(self) -> datetime | None:
        """As things stand."""
        coming = (m for m in self.messages if m.kind == "reminder" and m.status == "planned")
        return next(
            (m.due for m in coming if self.coach.fate_of(m, self.now)[0] == "planned"), None
        )

    @cached_property
    def learnt(self) -> list[str]:
        with suppress(BrickFailure):  # which the health lines show
            return self.coach.learnt(self.now)
        return []

    def data(self) -> dict[str, Any]:
        unplanned = {"day": self.day, "reason": self.reason, "drawn_dose": None}
        return {**(plain(self.decision) if self.decision else unplanned), "messages": self.messages}

    def lines(self) -> Iterator[str]:
        yield click.style(day_name(self.day), bold=True)
        yield self.reason
        yield from self.context_lines()
        if self.messages:
            yield ""
        yield from map(self._message_line, self.messages)
        yield from learnt_lines(self.learnt)
        yield from Health(self.coach, self.now).lines()

    def context_lines(self) -> Iterator[str]:
        context = self.coach.days(self.day, self.day)[0].context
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
