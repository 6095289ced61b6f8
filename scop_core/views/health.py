"""Whether the coach is at work. A dead one must not look like a quiet one."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any

import attrs
import click

from scop_core.coach import Coach
from scop_core.errors import ScopError
from scop_core.home import HEARTBEAT_FILE, marked_at
from scop_core.records import Problem

ALIVE_WITHIN = timedelta(minutes=20)


@attrs.frozen
class Health:
    coach: Coach
    now: datetime
    is_thorough: bool = False  # also run the adapters' slow checks of their options

    @cached_property
    def last_tick(self) -> datetime | None:
        folder = self.coach.setup.person.folder
        return marked_at(folder / HEARTBEAT_FILE) if folder else None

    @property
    def is_running(self) -> bool:
        return self.last_tick is not None and abs(self.now - self.last_tick) <= ALIVE_WITHIN

    @cached_property
    def problems(self) -> list[Problem]:
        problems = self.coach.problems(self.now)
        try:
            if self.is_thorough:
                self.coach.setup.check_adapters()
        except ScopError as error:
            problems = [each for each in problems if each.source != "settings"]
            problems.append(Problem("settings", str(error), self.now))
        return problems

    def data(self) -> dict[str, Any]:
        fault = self.coach.why_mute(self.now) if self.is_running else "the coach is not running"
        return {
            "ok": fault is None,
            "fault": fault,
            "last_tick": self.last_tick,
            "problems": self.problems,
        }

    def lines(self) -> Iterator[str]:
        zone = self.coach.settings.timezone
        yield from problem_lines(self.problems, zone)
        if not self.is_running:
            yield ""
            yield click.style(
                f"{self.stopped_text}. Nothing is sent until you start `scop run`.", fg="yellow"
            )

    @property
    def stopped_text(self) -> str:
        beat = self.last_tick and self.last_tick.astimezone(self.coach.settings.timezone)
        return (
            f"The service {f'last ran on {beat:%Y-%m-%d at %H:%M}' if beat else 'is not running'}"
        )


def problem_lines(problems: Sequence[Problem], zone: tzinfo) -> Iterator[str]:
    if problems:
        yield ""
    for problem in problems:
        when = f"{problem.at.astimezone(zone):%a %H:%M}"
        yield click.style(f"Problem with the {problem.source} ({when}): {problem.text}", fg="red")
