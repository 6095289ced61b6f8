"""A watch that has not synced is not a missed workout."""

from datetime import timedelta

import attrs

from scop_core import Cap, Notice, Today, Tone
from scop_plugins.constants import chosen

BLIND = (
    "The coach cannot see your workouts, because {tracker} has not synced lately. Those days are "
    "not held against you, and reminders stay light until it does."
)


@attrs.frozen(kw_only=True)
class StaleTracker:
    """While a tracker has not synced, one gentle reminder a day at most, and one notice."""

    stale_hours: int = chosen(36, 1, 720)
    stale_dose: int = chosen(1, 0, 24)
    stale_tone: Tone = chosen("encouraging")

    def limit(self, today: Today) -> Cap | None:
        for sight in today.trackers:
            last_news = sight.synced_until or sight.first_asked
            is_overdue = today.now - last_news > timedelta(hours=self.stale_hours)
            if is_overdue or sight.synced_until is None:
                facts = {"tracker": sight.tracker}
                notice = Notice(
                    "blind", f"{sight.tracker} {last_news}", BLIND.format(**facts), facts
                )
                is_news = is_overdue and not (sight.needs_login or today.day.pause)
                return Cap(
                    self.stale_dose,
                    reason=f"{sight.tracker} has not synced lately",
                    ceiling=self.stale_tone,
                    notice=notice if is_news else None,
                )
        return None
