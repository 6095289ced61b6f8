"""No push for someone who is doing too much."""

import attrs

from scop_core import Cap, Today
from scop_plugins.constants import chosen

RECENT_DAYS = 7  # the days of Today.past before these give the usual load


@attrs.frozen(kw_only=True)
class Overload:
    """Silence when the tracker says so, or else after a sharp rise in load, or high fatigue."""

    ratio: float = chosen(2.0, 1, 100)
    min_excess: float = chosen(180.0, 0, 10_000)
    min_known_days: int = chosen(21, 1, 28)
    min_workout_days: int = chosen(6, 1, 28)
    rested_after_days: int = chosen(2, 1, 7)
    max_fatigue: float = chosen(0.5, 0, 1)

    def limit(self, today: Today) -> Cap | None:
        reason = self._reason(today)
        return Cap(0, reason=reason, ceiling="firm") if reason else None

    def _reason(self, today: Today) -> str | None:
        if today.day.context.overloaded is not None:
            return (
                "your tracker says that you are overloaded"
                if today.day.context.overloaded
                else None
            )
        if today.belief.mean("fatigue") > self.max_fatigue:
            return "you seem very tired, and rest comes first"
        if self._has_spiked(today):
            return "your last week was much harder than usual, and rest comes first"
        return None

    def _has_spiked(self, today: Today) -> bool:
        if not any(day.trained for day in today.past[-self.rested_after_days :]):
            return False
        recent = sum(day.load for day in today.past[-RECENT_DAYS:])
        loads = [day.load for day in today.past[:-RECENT_DAYS] if day.outcome is not None]
        if len(loads) < self.min_known_days or len(loads) - loads.count(0) < self.min_workout_days:
            return False
        usual = sum(loads) / len(loads) * RECENT_DAYS
        return recent >= max(self.ratio * usual, usual + self.min_excess)
