"""Someone who has stopped listening is not reached by more reminders."""

from datetime import date

import attrs

from scop_core import Cap, Day, Notice, Today, Tone
from scop_plugins.constants import chosen

QUESTION = (
    "The reminders have had no answer for weeks, so the coach is backing off. Shall it go on as "
    "before? Any reply, a workout or `scop resume` says yes."
)
REASON = "the coach has backed off, after weeks with no reply"


@attrs.frozen
class Neglect:
    """Since the last reply or workout."""

    reminders: int = 0  # ignored
    days: int = 0  # known to have had no workout, from the first of those on
    backed_off_on: date | None = None
    last_reminded_on: date = date.min


NO_NEGLECT = Neglect()


@attrs.frozen(kw_only=True)
class Ignored:
    """After weeks with no reply and no workout, ask once, and then remind seldom and gently."""

    after_days: int = chosen(21, 1, 3650)
    after_reminders: int = chosen(6, 1, 1000)
    every_days: int = chosen(7, 1, 3650)
    tone: Tone = chosen("encouraging")

    def start(self) -> Neglect:
        return NO_NEGLECT

    def update(self, state: Neglect, day: Day) -> Neglect:
        if _is_back(day):
            return NO_NEGLECT
        if state.backed_off_on:
            return attrs.evolve(state, last_reminded_on=day.date) if day.claimed else state
        reminders = state.reminders + len(day.ignored)
        if not reminders or day.outcome is None:
            return state
        has_had_enough = state.days + 1 >= self.after_days and reminders >= self.after_reminders
        return Neglect(reminders, state.days + 1, day.date if has_had_enough else None, day.date)

    def limit(self, today: Today) -> Cap | None:
        state = today.learnt(self)
        if state.backed_off_on is None or _is_back(today.day):
            return None
        question = Notice(
            "ignored", str(state.backed_off_on), QUESTION, answers=("resume", "pause")
        )
        is_due = (today.date - state.last_reminded_on).days >= self.every_days
        can_ask = not today.day.pause and today.day.weekday not in today.settings.rest_days
        return Cap(
            int(is_due), reason=REASON, ceiling=self.tone, notice=question if can_ask else None
        )


def _is_back(day: Day) -> bool:
    """Asking for a break is no wish for more reminders after it."""
    return day.trained or any(reply.answer != "pause" for reply in day.replies)
