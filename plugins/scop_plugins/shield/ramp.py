"""A gentle start."""

import attrs

from scop_core import Cap, Today
from scop_plugins.constants import chosen


@attrs.frozen(kw_only=True)
class Ramp:
    """The first weeks of coaching allow one reminder a day, then two, then three."""

    steps: int = chosen(3, 0, 24)
    step_days: int = chosen(7, 1, 365)

    def limit(self, today: Today) -> Cap | None:
        step = today.days_coached // self.step_days + 1
        return Cap(step, reason="the coach starts gently") if step <= self.steps else None
