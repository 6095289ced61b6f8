"""The contract of what plugins show on the page."""

from datetime import datetime
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from scop_core.coach import Coach


class Panel(Protocol):
    def html(self, coach: "Coach", now: datetime) -> str:
        """It is shown as it is, so escape any text. The coach is a copy, so it may be slow."""
