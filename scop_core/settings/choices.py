"""Which brick the settings choose for each job, once the preset is laid under them."""

from collections.abc import Mapping
from typing import Any

import attrs

from scop_core.errors import ScopError
from scop_core.registry import SINGLE_KINDS
from scop_core.settings.model import Settings
from scop_core.settings.options import options_of
from scop_core.shield import rule_label

GROUPS = {"shield": "shield", "trackers": "tracker", "notifiers": "notifier"}  # section: kind
SECTIONS = (*SINGLE_KINDS, *GROUPS)

# These rules carry out the person's own wishes, so every preset has them. The first to
# forbid a reminder gives the reason.
PERSONAL_RULES = (
    "pause",
    "rest_days",
    "trained",
    "replies",
    "weekly_goal",
    "window",
    "busy",
    "weekly_cap",
    "daily_cap",
    "tone_ceiling",
    "stale_tracker",
)


@attrs.frozen(eq=False)
class Choice:
    kind: str
    key: str  # where the settings write it, such as "tone" or "shield.ramp"
    name: str
    options: Mapping[str, Any]
    enabled: bool = True

    @property
    def slot(self) -> str:
        return self.key.partition(".")[2] or self.name

    @property
    def label(self) -> str:
        return rule_label(self.slot) if self.kind == "shield" else f'{self.kind} "{self.slot}"'


def choose(preset: Mapping[str, Any], own: Mapping[str, Any]) -> list[Choice]:
    chosen: dict[str, Choice] = {}
    for layer in ({"shield": dict.fromkeys(PERSONAL_RULES, True)}, preset, own):
        for kind in SINGLE_KINDS:
            if kind in layer:
                chosen[kind] = _choice(kind, kind, layer[kind], chosen.get(kind))
        for section, kind in GROUPS.items():
            for slot, value in _group(section, layer.get(section, {})).items():
                key = f"{section}.{slot}"
                if not (slot in PERSONAL_RULES and isinstance(value, bool | Mapping)):
                    refuse_misplaced(slot, section)
                if value is False and kind == "shield" and slot in PERSONAL_RULES:
                    raise ScopError(f"{key}: This rule keeps your own limits, so it stays on.")
                default = chosen.get(key, Choice(kind, key, slot, {}))
                chosen[key] = _choice(kind, key, value, default)
    for kind in SINGLE_KINDS:
        if kind not in chosen:
            raise ScopError(f'the preset has no {kind}. Add {kind} = "NAME".')
    return list(chosen.values())


def refuse_misplaced(key: str, table: str) -> None:
    """TOML puts a key that is added at the end of the file into its last table."""
    if key in options_of(Settings):
        raise ScopError(f'"{key}" does not belong in [{table}]. Move it above the first table.')


def _group(section: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ScopError(f"{section}: Write one table for each, such as [{section}.NAME].")
    return value


def _choice(kind: str, key: str, value: object, earlier: Choice | None) -> Choice:
    """`value` is a name, a table of options with an optional `use = name`, or a boolean."""
    if isinstance(value, bool) and earlier and kind not in SINGLE_KINDS:
        return attrs.evolve(earlier, enabled=value)
    if isinstance(value, str) and value.lower() in ("true", "false"):
        raise ScopError(f"{key}: Write {value.lower()} without quotes.")
    table = {"use": value} if isinstance(value, str) else value
    if not isinstance(table, Mapping):
        raise ScopError(f"{key}: Write a name in quotes, or a table of options.")
    options = dict(table)
    name = options.pop("use", earlier.name if earlier else None)
    if not isinstance(name, str):
        raise ScopError(f'{key}: Name the brick with use = "NAME".')
    inherited = earlier.options if earlier and earlier.name == name else {}
    return Choice(kind, key, name, {**inherited, **options})
