"""From the settings that a decision logged, and any changes, back to bricks."""

from collections.abc import Mapping
from typing import Any

import attrs

from scop_core.errors import ScopError
from scop_core.host import Host
from scop_core.registry import SINGLE_KINDS
from scop_core.settings.model import Person, Settings
from scop_core.settings.options import fill
from scop_core.settings.setup import Setup, set_up

# With others, the days or their outcomes would not be those of the log.
FIXED = ("timezone", "day_start", "min_minutes", "sports")
NO_PART = ("trackers", "notifiers", "heartbeat_url")  # in a morning


def set_up_again(
    record: Mapping[str, Any], changes: Mapping[str, Any] | None, host: Host, person: Person
) -> Setup:
    """With no `changes` it has no shield, as the log holds what each rule said."""
    for key in (changes or {}).keys() & set(FIXED):
        asked = fill(Settings, {"timezone": "UTC", key: (changes or {})[key]})
        if getattr(asked, key) != getattr(person.settings, key):
            raise ScopError(f"{key}: The log cannot tell what a change of this would do.")
    wanted = {key: value for key, value in (changes or {}).items() if key not in (*FIXED, *NO_PART)}
    table = {
        key: value for key, value in record.items() if value is not None and key not in NO_PART
    }
    is_new_preset = "preset" in (changes or {})
    for section in (*SINGLE_KINDS, "shield") if is_new_preset else () if changes else ("shield",):
        del table[section]
    table = merged(table, wanted)
    setup = set_up(
        table, host, person.name, person.folder, "The changes" if changes else "Its settings"
    )
    # The record lists the rules that were on, so the preset's others were off.
    rules = setup.bricks.shield.items()
    shield = {
        name: rule for name, rule in rules if is_new_preset or name in table.get("shield", ())
    }
    return attrs.evolve(setup, bricks=attrs.evolve(setup.bricks, shield=shield))


def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Options are kept unless the brick changes."""
    table = dict(old)
    for key, value in new.items():
        was = old.get(key)
        if isinstance(was, Mapping) and isinstance(value, Mapping) and key != "window":
            is_same_brick = value.get("use", was.get("use")) == was.get("use")
            value = merged(was, value) if is_same_brick else value
        table[key] = value
    return table
