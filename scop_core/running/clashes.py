"""Finds people whose notifiers lead to the same place, as after copying a settings file."""

from collections.abc import Iterable

from scop_core.settings.setup import Setup


def clashes(setups: Iterable[Setup]) -> dict[str, str]:
    """What is wrong, by person."""
    owners: dict[object, str] = {}
    found = {}
    for setup in setups:
        for label, notifier in setup.notifiers.items():
            for address in getattr(notifier, "addresses", ()):
                name = setup.person.name
                if (owner := owners.setdefault((type(notifier), address), name)) != name:
                    text = (
                        f"{owner} and {name} share one {label}, so their messages and replies mix."
                    )
                    found[name] = found[owner] = text
    return found
