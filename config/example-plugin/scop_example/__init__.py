"""An example plugin. The entry point in pyproject.toml leads SCOP here."""

import logging

from scop_core import DoseDrawn, Registry, hookimpl
from scop_example.rule import RestAfterLongEffort
from scop_example.tone import Sunny
from scop_example.tracker import JsonFile


@hookimpl
def register_bricks(register: Registry) -> None:
    register.shield("long_effort", RestAfterLongEffort)
    register.tone("sunny", Sunny)
    register.tracker("json_file", JsonFile)


@hookimpl
def dose_drawn(event: DoseDrawn) -> None:
    """A listener. `scop run` shows this line in its log."""
    logging.getLogger("scop.example").info("%s: %s", event.person, event.decision.reason)
