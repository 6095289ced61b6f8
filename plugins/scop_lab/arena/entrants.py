"""Who enters the arena, and with what settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from scop_core import Host, ScopError, suggest
from scop_core.cli import read_changes
from scop_lab.arena.rivals import RIVALS
from scop_lab.arena.standard import HOURS

# The same for every entrant, whatever its settings say
LIMITS = {
    "timezone": "UTC",
    "window": f"{HOURS.start:02}:00-{HOURS.stop}:00",
    "rest_days": ["sunday"],
}
# These describe the real person's life, and not the simulated one's.
PERSONAL = ("slots", "day_start", "plan_at", "week_start", "min_minutes", "sports")
BUDGET = 14
BARE_SHIELD = {
    **dict.fromkeys(("overload", "return", "after_pause", "ramp", "ignored"), False),
    "trained": {"congratulate": False},
    "replies": {"gentle_days": 0},
}


@attrs.frozen
class Entrant:
    name: str
    settings: Mapping[str, Any] | None = None  # None for a rival with no filter
    keeps_shield: bool = False  # its optional rules, which are otherwise off unless it names them
    folder: Path | None = None  # from which its relative paths start

    def settings_for(self, own: Mapping[str, Any], seed: int, budget: int) -> dict[str, Any]:
        """Its bricks, with the arena's limits and the simulated person's `own` settings."""
        given = {key: value for key, value in (self.settings or {}).items() if key not in PERSONAL}
        shield = given.get("shield", {})
        if isinstance(shield, Mapping) and not self.keeps_shield:
            shield = BARE_SHIELD | dict(shield)
        most = given.get("max_per_week", budget)
        limits = {
            "max_per_week": min(most, budget) if isinstance(most, int) else most,
            "seed": seed,
        }
        return given | LIMITS | dict(own) | limits | {"shield": shield}


USUAL = (
    *map(Entrant, RIVALS),
    *(Entrant(name, {"preset": name}) for name in ("classic", "adaptive")),
)
SHIELDED = Entrant("default_settings", {}, keeps_shield=True)


def read_entrant(text: str, host: Host) -> Entrant:
    """A preset, a settings file, or changes to the default settings, with spaces between them."""
    presets = [offer.name for offer in host.offers if offer.kind == "preset"]
    if text in presets or text in RIVALS:
        return Entrant(text, {"preset": text} if text in presets else None)
    if (path := Path(text)).suffix and ("=" not in text or path.suffix == ".toml"):
        return Entrant(text, read_changes([text]), folder=path.absolute().parent)
    if "=" not in text:
        raise ScopError(
            f'"{text}" is not a preset, a settings file or SETTING=VALUE. {suggest(text, presets)}'
        )
    changes = read_changes(text.split())
    for key in changes.keys() & {*LIMITS, *PERSONAL, "seed", "trackers", "notifiers"}:
        raise ScopError(
            f"{key}: It is the same for every entrant, so the arena cannot try a change of it."
        )
    return Entrant(text, changes, folder=Path.cwd())
