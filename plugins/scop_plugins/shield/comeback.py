"""Care for someone who comes back, from a long stop or from a pause."""

from datetime import date, timedelta

import attrs

from scop_core import Cap, Day, Today
from scop_plugins.constants import chosen, published
from scop_plugins.shield.gentle import Gentle


@attrs.frozen
class Absence:
    days: int = 0  # of the absence that is going on
    ended: date | None = None  # the last day of the last long one


@attrs.frozen(kw_only=True)
class Return(Gentle):
    """The first workout after a long stop silences that day and the next, then a gentle week."""

    stop_days: int = published(14, 1, 3650)
    silent_days: int = chosen(1, 0, 35)

    def start(self) -> Absence:
        return Absence()

    def update(self, state: Absence, day: Day) -> Absence:
        if day.trained:
            return Absence(0, day.date if state.days >= self.stop_days else state.ended)
        return Absence(state.days + 1, state.ended) if day.outcome is False else state

    def limit(self, today: Today) -> Cap | None:
        state = today.learnt(self)
        returned = self.update(state, today.day).ended if today.day.trained else state.ended
        if returned is None:
            return None
        silent_until = returned + timedelta(days=self.silent_days)
        if today.date <= silent_until:
            return Cap(0, reason="you have just come back from a long stop")
        return self.gently(silent_until, today, "you are easing back in after a long stop")


@attrs.frozen(kw_only=True)
class AfterPause(Gentle):
    """A gentle week after an illness, or any long pause."""

    long_pause_days: int = chosen(7, 1, 3650)

    def start(self) -> Absence:
        return Absence()

    def update(self, state: Absence, day: Day) -> Absence:
        if not day.pause:
            return Absence(0, state.ended) if state.days else state
        is_serious = day.pause == "illness" or state.days + 1 >= self.long_pause_days
        return Absence(state.days + 1, day.date if is_serious else state.ended)

    def limit(self, today: Today) -> Cap | None:
        ended = today.learnt(self).ended
        return self.gently(ended, today, "you are easing back in after a pause")
