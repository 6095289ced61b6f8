"""After an injury, the coach asks before it resumes."""

from datetime import date

import attrs

from scop_core import Cap, Day, Notice, Today
from scop_plugins.shield.gentle import Gentle

QUESTION = (
    "Your injury pause is over. Are you ready to train? Reminders stay off until you say "
    "so, as with `scop resume`, or log a workout."
)


@attrs.frozen
class Recovery:
    injured_until: date | None = None  # None once they are back
    back_on: date | None = None


@attrs.frozen(kw_only=True)
class Injury(Gentle):
    """When an injury's pause ends, ask once, wait for a resume or a workout, then go gently."""

    def start(self) -> Recovery:
        return Recovery()

    def update(self, state: Recovery, day: Day) -> Recovery:
        if day.pause == "injury":
            return Recovery(day.date)
        if state.injured_until and (day.trained or day.replied("resume")):
            return Recovery(back_on=day.date)
        return state

    def limit(self, today: Today) -> Cap | None:
        if today.day.pause == "injury":
            return Cap(0, reason="you are injured")
        state = self.update(today.learnt(self), today.day)
        if state.injured_until is None:
            return self.gently(state.back_on, today, "you are easing back in after an injury")
        question = Notice("recovered", str(state.injured_until), QUESTION, answers=("resume",))
        return Cap(
            0,
            reason="the coach waits for you to resume after your injury",
            notice=None if today.day.pause else question,
            excuses=True,
        )
