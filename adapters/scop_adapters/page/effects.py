"""Effects: the plugins' panels. They read the whole log, so they are made ahead, and on a copy."""

import logging
import threading
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from flask import current_app, g
from markupsafe import Markup

from scop_adapters.page.showing import show
from scop_core import Blame, BrickFailure, Coach, Ear, Household, ScopError, Setup, redact

log = logging.getLogger("scop")

LIFE = timedelta(hours=6)  # a day is scored a week late, so little changes within one
LOOK_SECONDS = 300


class Made(NamedTuple):
    at: datetime
    day: date
    setup: Setup
    panels: list[Markup]


class Panels:
    def __init__(self) -> None:
        self.visitors: set[str] = set()  # since the service started
        self._made: dict[str, Made] = {}
        self._making: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def of(self, ear: Ear, life: timedelta = LIFE) -> Made:
        with self._making[ear.name]:
            with ear.desk() as desk:
                made, day = self._made.get(ear.name), desk.day("today")
                if (
                    made
                    and (made.day, made.setup) == (day, desk.coach.setup)
                    and abs(desk.now - made.at) < life
                ):
                    return made
                setup, copy = desk.coach.setup, desk.coach.copy()
            with copy:
                made = self._made[ear.name] = Made(desk.now, day, setup, _render(copy, desk.now))
            return made

    def keep_fresh(self, household: Household, stopping: threading.Event) -> None:
        """Only for those who use the page, as it takes memory in step with their log."""
        while not stopping.wait(LOOK_SECONDS):
            for name in self.visitors.copy():
                with suppress(ScopError, OSError):  # the page will show it
                    if ear := household.ear(name, "page"):
                        self.of(ear, LIFE - timedelta(seconds=2 * LOOK_SECONDS))


def effects() -> str:
    made = current_app.extensions["panels"].of(g.visit.ear)
    return show("effects", made=made, zone=made.setup.settings.timezone)


def _render(coach: Coach, now: datetime) -> list[Markup]:
    panels = []
    for offer in sorted(
        (each for each in coach.host.offers if each.kind == "panel"),
        key=lambda each: (each.name != "effects", each.name),
    ):
        try:
            with Blame(f'panel "{offer.name}"'):
                panels.append(Markup(offer.item().html(coach, now)))
        except BrickFailure as failure:
            log.warning("%s", text := f"The {redact(str(failure), coach.setup.secrets)}")
            panels.append(Markup('<p class="banner fault">{}</p>').format(text))
    return panels
