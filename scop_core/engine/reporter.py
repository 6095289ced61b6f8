"""Tells the world what happened: events to listeners, and failures to the log and the person."""

import logging
from collections.abc import Iterable
from datetime import datetime

from scop_core.bricks import Text
from scop_core.errors import BrickFailure, describe, redact
from scop_core.events import Event
from scop_core.host import Host
from scop_core.records import Notice, Problem
from scop_core.settings.setup import Setup
from scop_core.store import Store

log = logging.getLogger("scop")

MAX_PROBLEM_LENGTH = 500
RULE_PREFIX = "rule: "


def notice_key(notice: Notice, *, from_rule: bool) -> str:
    return f"{RULE_PREFIX if from_rule else ''}{notice.topic} {notice.key}"


class Reporter:
    def __init__(self, store: Store, setup: Setup, host: Host, *, listeners: bool) -> None:
        self._store = store
        self._setup = setup
        self._host = host
        self._deaf = frozenset() if listeners else host.installed

    def emit(self, events: Iterable[Event], now: datetime) -> None:
        """Call this outside any transaction, as a listener may be slow, or use the coach."""
        for event in events:
            for plugin, error in self._host.call(event.hook, {"event": event}, self._deaf):
                self.problem(f'listener "{plugin}"', f"{event.hook}: {describe(error)}", now)

    def clean(self, text: str) -> str:
        return redact(text, self._setup.secrets)[:MAX_PROBLEM_LENGTH]

    def problem(self, source: str, text: str, now: datetime, *, is_brick: bool = False) -> bool:
        """Log and record a failure. True if it is new, and not one that goes on."""
        problem = Problem(source, self.clean(text), now)
        with self._store.db.transaction():
            if self._store.problems.is_fresh_repeat(problem):
                return False
            log.warning("%s: %s: %s", self._setup.person.name, source, problem.text)
            return self._store.problems.add(problem, is_brick=is_brick)

    def brick_failed(self, failure: BrickFailure, now: datetime) -> None:
        if self.problem(failure.brick, failure.cause, now, is_brick=True):
            text = f"The {failure.brick} failed, so reminders have stopped. `scop status` says why."
            key = f"{failure.brick} {now}"
            self.notice(Notice("broken", key, text, {"brick": failure.brick}), now)

    def notice(self, notice: Notice, now: datetime, *, from_rule: bool = False) -> None:
        key = notice_key(notice, from_rule=from_rule)
        if self._store.messages.with_key(key):
            return
        day, text = self._setup.settings.timetable.day_of(now), self.translate(notice, now)
        self._store.messages.plan("notice", day, now, "neutral", now, text, key, notice.answers)

    def translate(self, notice: Notice, now: datetime) -> str:
        bricks = self._setup.bricks
        try:
            with bricks.blame("wording"):
                return Text(bricks.wording.translate(notice)).body
        except BrickFailure as failure:
            self.problem(failure.brick, failure.cause, now, is_brick=True)
            return notice.text
