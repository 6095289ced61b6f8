import attrs

from scop_core import Cap, Today


@attrs.frozen
class RestAfterLongEffort:
    """Silence on the day after a long effort."""

    minutes: int = 120

    def limit(self, today: Today) -> Cap | None:
        if today.yesterday.minutes < self.minutes:
            return None
        return Cap(0, reason=f"yesterday's {today.yesterday.minutes:.0f} minutes earned you a rest")
