"""Five scripted weeks that put a brick through what real people do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import attrs

from scop_core.coach import Coach
from scop_core.day import Today
from scop_core.hookspecs import hookimpl
from scop_core.host import Host
from scop_core.records import ANSWERS
from scop_core.registry import SINGLE_KINDS, Registry
from scop_core.settings.choices import GROUPS
from scop_core.settings.setup import set_up
from scop_core.timetable import DAY

NAME = "under_test"
FIRST_DAY = date(2027, 3, 8)  # the clocks go forward on the 28th
DAYS = 35
SERVER_OFF = range(9, 11)
ILL = range(24, 27)
SETTINGS = {
    "timezone": "Europe/Paris",
    "preset": "classic",
    "seed": 1,
    "rest_days": ["friday"],
    "window": {"default": "07:00-21:00", "monday": "07:00-07:20, 18:00-19:00"},
    "slots": ["tuesday 18:30"],
    "max_per_week": 20,
    "injury_days": 1,
    "filter": {"particles": 200},
    "shield": {
        "ramp": {"step_days": 1},
        "replies": {"gentle_days": 1},
        "injury": {"gentle_days": 1},
    },
}


@attrs.frozen
class _Offering:
    kind: str
    cls: type

    @hookimpl
    def register_bricks(self, register: Registry) -> None:
        getattr(register, self.kind)(NAME, self.cls)


@contextmanager
def coach_with(kind: str, cls: type, options: Mapping[str, Any]) -> Iterator[Coach]:
    """The classic preset, with this brick in place of its own."""
    settings: dict[str, Any] = dict(SETTINGS)
    if kind in SINGLE_KINDS:
        settings[kind] = {"use": NAME, **options}
    else:
        section = next(section for section, each in GROUPS.items() if each == kind)
        settings[section] = {**settings.get(section, {}), NAME: dict(options)}
    host = Host(None, [_Offering(kind, cls)])
    with TemporaryDirectory() as folder:
        setup = set_up(settings, host, "me", Path(folder), "The brick's options")
        with Coach(setup, host, listeners=False) as coach:
            yield coach


def faults(coach: Coach) -> list[str]:
    """Other installed plugins that did not load are not the brick's fault."""
    problems = coach.problems(datetime.now(UTC), ever=True)
    return [
        f"The {p.source} failed: {p.text}" for p in problems if not p.source.startswith("plugin")
    ]


def require(condition: object, mistake: str) -> None:
    if not condition:
        raise AssertionError(mistake)


def require_no_problem(coach: Coach) -> None:
    require(not (causes := faults(coach)), "\n".join(causes))


def live(coach: Coach) -> list[Today]:
    """What the bricks saw on each morning, up to the first fault."""
    timetable, mornings = coach.settings.timetable, []
    for days_ago in (40, 37, 33, 30, 26, 23):  # then a long stop, of which nothing is known
        coach.log_workout(timetable.at(FIRST_DAY - days_ago * DAY, 18 * 60), 40, "run")
    for offset in range(DAYS):
        day = FIRST_DAY + offset * DAY
        now, evening = timetable.times(day).plan_at, timetable.at(day, 18 * 60 + 30)
        if offset in SERVER_OFF:
            continue
        if offset == ILL.stop:
            coach.pause(FIRST_DAY + ILL.start * DAY, day - DAY, now, "illness")
        if offset % 11 == 5:
            coach.log_workout(evening - 2 * DAY, 180, "ride", now=now)
        if faults(coach):
            break
        mornings.append(coach.today(now))
        _tick_between(coach, now, evening, answer=ANSWERS[offset % 5] if offset % 4 == 0 else None)
        if offset % 3 == 1 and offset not in ILL:
            coach.log_workout(evening, 45, "run", heart_rate=120 + 2 * offset, now=evening)
        _tick_between(coach, evening, timetable.at(day, 22 * 60), answer=None)
    return mornings


def _tick_between(coach: Coach, now: datetime, end: datetime, answer: str | None) -> None:
    while now < end:
        for message in coach.tick(now):
            if answer and message.kind == "reminder":
                coach.reply(message.id, answer, now)
                answer = None
        now = coach.next_wake(now)
