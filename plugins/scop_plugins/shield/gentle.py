"""The few easy days that several rules grant."""

from datetime import date

import attrs

from scop_core import Cap, Today, Tone
from scop_plugins.constants import chosen


@attrs.frozen(kw_only=True)
class Gentle:
    gentle_days: int = chosen(7, 0, 35)
    gentle_dose: int = chosen(1, 0, 24)
    gentle_tone: Tone = chosen("encouraging")

    def gently(self, since: date | None, today: Today, reason: str) -> Cap | None:
        if since is None or (today.date - since).days > self.gentle_days:
            return None
        return Cap(self.gentle_dose, reason=reason, ceiling=self.gentle_tone)
