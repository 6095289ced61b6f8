"""Decides the fate of a message that is due, on fresh facts, and claims it if it may go."""

from datetime import datetime, timedelta
from typing import Any

import attrs

from scop_core.bricks import Brief, Text
from scop_core.day import Today
from scop_core.dice import Dice
from scop_core.engine.memory import Memory
from scop_core.engine.reporter import RULE_PREFIX, Reporter, notice_key
from scop_core.errors import BrickFailure
from scop_core.records import Message, Status, softer
from scop_core.settings.model import Settings
from scop_core.settings.setup import Setup
from scop_core.shield import Room, Verdict
from scop_core.store import Store
from scop_core.timetable import MINUTE

NOTICE_LIFE = timedelta(days=8)  # a window may open only once a week
RECENT_TEMPLATES = 12
OUTSIDE_WINDOW = "it fell outside your window"
RESTORED = "the coach was restored from a backup"
DISCREET_TEXTS = {"reminder": "A workout today?", "congratulation": "Well played!"}


def deadline(message: Message, settings: Settings) -> datetime:
    """The last instant at which the message is still timely."""
    can_wait = message.kind == "notice" and not message.is_follow_up
    return message.due + (NOTICE_LIFE if can_wait else settings.late_minutes * MINUTE)


@attrs.frozen
class Look:
    """The message as it is to be stored, with the verdict if one was reached."""

    message: Message
    verdict: Verdict | None = None

    @property
    def is_claimed(self) -> bool:
        return self.message.status == "unknown"


@attrs.frozen
class SecondLook:
    _store: Store
    _setup: Setup
    _memory: Memory
    _reporter: Reporter

    def at(self, message: Message, now: datetime, *, superseded: bool) -> Look:
        settings = self._setup.settings
        if now > deadline(message, settings):
            return Look(_settle(message, "expired", "the coach was not running in time"))
        opens = settings.timetable.next_open(now)
        if self._may_repeat_a_lost_send(message, now):
            return _cancel(message, RESTORED)
        if opens > deadline(message, settings):
            return _cancel(message, OUTSIDE_WINDOW)
        if message.kind == "notice":
            if opens > now:
                return Look(attrs.evolve(message, wake=opens))
            if self._is_outdated(message, now):
                # Without its key, the rule can raise it again when it next applies.
                return _cancel(attrs.evolve(message, key=None), "it no longer applies")
            return Look(_claim(message, now), Verdict("send"))
        if opens > now:
            return _cancel(message, OUTSIDE_WINDOW)
        extent = self._store.decisions.extent()
        if not (extent and message.day == extent.last == settings.timetable.day_of(now)):
            return _cancel(message, "it was planned for another day")
        if superseded:
            return Look(_settle(message, "expired", "a later reminder was due as well"))
        try:
            return self._shielded(message, self._memory.today(now))
        except BrickFailure as failure:
            self._reporter.brick_failed(failure, now)
            return _cancel(message, f"the {failure.brick} failed")

    def foresee(self, message: Message, now: datetime) -> tuple[str, str]:
        """It changes nothing."""
        if message.status != "planned" or message.kind == "notice":
            return message.status, message.reason
        if self._may_repeat_a_lost_send(message, now):
            return "to be cancelled", RESTORED
        try:
            today = attrs.evolve(self._memory.today(now), now=message.due)
            verdict = Room.left_by(self._setup.bricks.shield, today).judge(message)
        except BrickFailure as failure:
            return "to be cancelled", f"the {failure.brick} failed"
        pending = (m for m in today.day.messages if m.kind == "reminder" and m.status == "planned")
        if verdict.action == "congratulate" and message == next(pending, None):
            return "to become congratulations", verdict.reason
        return ("planned", "") if verdict.action == "send" else ("to be cancelled", verdict.reason)

    def _may_repeat_a_lost_send(self, message: Message, now: datetime) -> bool:
        """A backup knows nothing of what was sent, or answered, after it was taken."""
        restored_at = self._store.db.mark("restored")
        if restored_at is None or restored_at > now:
            return False
        if message.kind == "notice":
            return message.due < restored_at
        return message.day == self._setup.settings.timetable.day_of(restored_at)

    def _is_outdated(self, notice: Message, now: datetime) -> bool:
        """Whether it came from a shield rule that no longer raises it."""
        if not (notice.key or "").startswith(RULE_PREFIX):
            return False
        try:
            caps = Room.left_by(self._setup.bricks.shield, self._memory.today(now)).caps.values()
        except BrickFailure:
            return True
        return notice.key not in [notice_key(c.notice, from_rule=True) for c in caps if c.notice]

    def _shielded(self, message: Message, today: Today) -> Look:
        room = Room.left_by(self._setup.bricks.shield, today)
        verdict = room.judge(message)
        if verdict.action == "cancel":
            return _cancel(message, verdict.reason)
        last = filter(None, (self._store.messages.last_sent_at(), self._store.db.mark("spacing")))
        spaced = max((at + room.spacing * MINUTE for at in last), default=today.now)
        if spaced > today.now:
            if spaced > deadline(message, today.settings):
                return _cancel(message, "it was too soon after another")
            return Look(attrs.evolve(message, wake=spaced))
        rest = (today, self._recent(), self._setup.is_discreet)
        if verdict.action == "congratulate":
            brief = Brief("congratulation", "celebration", *rest)
        else:
            brief = Brief("reminder", softer(message.tone, room.ceiling), *rest)
        text = self._write(brief)
        claimed = _claim(
            message,
            today.now,
            kind=brief.kind,
            tone=brief.tone,
            text=text.body,
            template=text.template,
            reason=verdict.reason,
        )
        return Look(claimed, verdict)

    def _recent(self) -> tuple[str, ...]:
        return self._store.messages.recent_templates(RECENT_TEMPLATES)

    def _write(self, brief: Brief) -> Text:
        today, bricks = brief.today, self._setup.bricks
        if brief.is_discreet and not getattr(bricks.wording, "can_be_discreet", False):
            return Text(DISCREET_TEXTS[brief.kind])
        dice = Dice(today.settings.seed, today.date, f"wording {today.day.claimed}")
        with bricks.blame("wording"):
            text = bricks.wording.write(brief, dice)
            if not isinstance(text, Text):
                raise TypeError(f"write() must return a Text, not {text!r}")
            return text


def _claim(message: Message, now: datetime, **changes: Any) -> Message:
    """Unknown until the notifier returns, so that a crash in between is never repeated."""
    attempts = message.attempts + 1
    return attrs.evolve(
        message, status="unknown", wake=None, attempts=attempts, sent_at=now, **changes
    )


def _settle(message: Message, status: Status, reason: str) -> Message:
    if message.status == "undelivered":  # it keeps the cause, and is not tried again
        return attrs.evolve(message, wake=None)
    return attrs.evolve(message, status=status, reason=reason, wake=None)


def _cancel(message: Message, reason: str) -> Look:
    return Look(_settle(message, "cancelled", reason), Verdict("cancel", reason))
