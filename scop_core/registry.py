"""The names under which plugins offer their bricks."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

import attrs

from scop_core import bricks
from scop_core.channels import Notifier
from scop_core.errors import PLUGIN_ERRORS, describe, redact
from scop_core.panels import Panel
from scop_core.shield import ShieldRule
from scop_core.simulated import Family
from scop_core.sources import Reader, Tracker

Item = TypeVar("Item")

SINGLE_KINDS = ("filter", "risk", "policy", "utility", "timing", "tone", "wording")


@attrs.frozen
class Preset:
    """A named set of bricks, written as the settings would write them."""

    settings: Mapping[str, Any]
    summary: str = ""


@attrs.frozen
class Offer:
    kind: str
    name: str
    plugin: str
    _item: Any

    @property
    def item(self) -> Any:
        return resolve_name(self._item) if isinstance(self._item, str) else self._item

    @property
    def summary(self) -> str:
        try:
            item = self.item
        except PLUGIN_ERRORS as error:
            return f"It does not load: {redact(describe(error))}"
        return (
            item.summary
            if isinstance(item, Preset)
            else (item.__doc__ or "").strip().partition("\n")[0]
        )


@attrs.frozen
class Shelf(Generic[Item]):
    _kind: str
    _plugin: str
    _offers: list[Offer]

    def __call__(self, name: str, item: Item | str) -> None:
        """`item` may be "module:Class", which is imported only when it is used."""
        self._offers.append(Offer(self._kind, name, self._plugin, item))


class Registry:
    """Handed to `register_bricks`. A brick is an attrs class, whose fields are its options."""

    def __init__(self, plugin: str) -> None:
        self.offers: list[Offer] = []

        def shelf(kind: str) -> Shelf[Any]:
            return Shelf(kind, plugin, self.offers)

        self.filter: Shelf[type[bricks.Filter[Any]]] = shelf("filter")
        self.risk: Shelf[type[bricks.Risk]] = shelf("risk")
        self.policy: Shelf[type[bricks.Policy]] = shelf("policy")
        self.utility: Shelf[type[bricks.Utility]] = shelf("utility")
        self.timing: Shelf[type[bricks.Timing]] = shelf("timing")
        self.tone: Shelf[type[bricks.ToneModel]] = shelf("tone")
        self.wording: Shelf[type[bricks.Wording]] = shelf("wording")
        self.shield: Shelf[type[ShieldRule]] = shelf("shield")
        self.tracker: Shelf[type[Tracker]] = shelf("tracker")
        self.reader: Shelf[type[Reader]] = shelf("reader")
        self.notifier: Shelf[type[Notifier]] = shelf("notifier")
        self.family: Shelf[type[Family]] = shelf("family")
        self.panel: Shelf[type[Panel]] = shelf("panel")
        self.preset: Shelf[Preset] = shelf("preset")
