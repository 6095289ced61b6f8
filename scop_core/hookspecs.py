"""The hooks that a plugin may implement, each marked with @hookimpl."""

from collections.abc import Callable, Sequence
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import click
import pluggy

from scop_core import events
from scop_core.registry import Registry
from scop_core.sources import DateOrder, Reader
from scop_core.workout import Workout

if TYPE_CHECKING:
    from scop_core.running.household import Household

hookspec = pluggy.HookspecMarker("scop")
hookimpl = pluggy.HookimplMarker("scop")


@attrs.frozen
class Serving:
    household: "Household"
    address: str
    port: int
    on_stop: Callable[[Callable[[], object]], object]  # takes what is to be called then


@attrs.frozen
class Logs:
    path: Path  # a file, an archive or a folder
    zone: tzinfo  # of times that have none
    now: datetime
    date_order: DateOrder | None
    readers: Sequence[Reader]
    add: Callable[[str, Sequence[Workout]], object]  # takes one person's log, with its name


@hookspec
def register_bricks(register: Registry) -> None:
    """Offer bricks, adapters and presets by name. Only the settings can put one to use."""


@hookspec
def register_commands(cli: click.Group) -> None:
    """Add subcommands to `scop`."""


@hookspec
def serve(serving: Serving) -> None:
    """Once, as `scop run` starts. Start a server in a thread of its own, and return."""


@hookspec
def read_logs(logs: Logs) -> None:
    """When `scop backtest` or the arena is given a path. Raise ScopError for a fault in it."""


@hookspec
def observation_received(event: events.ObservationReceived) -> None:
    """Each morning, with what is known of yesterday."""


@hookspec
def belief_updated(event: events.BeliefUpdated) -> None:
    """Each morning, and once at the first tick after a fact about an earlier day changed."""


@hookspec
def risk_computed(event: events.RiskComputed) -> None:
    """Each morning, with the chance of a workout for each dose."""


@hookspec
def dose_drawn(event: events.DoseDrawn) -> None:
    """Each morning, with the whole decision, even a silent one."""


@hookspec
def pre_send(event: events.PreSend) -> None:
    """When a message is due: after the second look, and before any notifier has it."""
