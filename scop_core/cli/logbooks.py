"""Workout logs from files, each in a coach of its own that stores nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scop_core.cli.session import Session
from scop_core.coach import Coach
from scop_core.errors import ScopError, describe
from scop_core.hookspecs import Logs
from scop_core.settings.setup import Setup
from scop_core.sources import DateOrder
from scop_core.workout import Workout


def read_logs(
    session: Session, paths: Sequence[Path], setup: Setup, date_order: DateOrder | None
) -> Iterator[tuple[str, Coach]]:
    """Each log's name, and a coach with these settings that holds it until the next is read."""
    found: list[tuple[str, Sequence[Workout]]] = []
    for path in paths:
        before = len(found)
        logs = Logs(
            path,
            setup.settings.timezone,
            session.now,
            date_order,
            session.host.readers(),
            lambda *log: found.append(log),
        )
        for _, error in session.host.call("read_logs", {"logs": logs}):
            raise ScopError(describe(error))
        if len(found) == before:
            raise ScopError(f"{path} holds no workout.")
    for name, workouts in found:
        with Coach(setup.in_memory(), session.host, listeners=False) as coach:
            coach.import_workouts(workouts, session.now)
            yield name, coach
