"""Sends what is due: look again, claim, commit, and only then call a notifier."""

from collections.abc import Callable
from datetime import datetime

import attrs

from scop_core.engine.letters import Letters
from scop_core.engine.reporter import Reporter
from scop_core.engine.second_look import Look, SecondLook, deadline
from scop_core.errors import PLUGIN_ERRORS, Undelivered, describe
from scop_core.events import PreSend
from scop_core.records import Message
from scop_core.settings.setup import Setup
from scop_core.store import Store
from scop_core.timetable import MINUTE

MAX_RETRY_MINUTES = 60

Clock = Callable[[], datetime]


@attrs.frozen
class Outbox:
    _store: Store
    _setup: Setup
    _second_look: SecondLook
    _letters: Letters
    _reporter: Reporter

    def flush(self, clock: Clock) -> list[Message]:
        sent, has_more = [], True
        while has_more:
            look, has_more = self._next(clock())
            if look is None:
                break
            message = look.message
            if look.verdict:
                event = PreSend(self._setup.person.name, message.day, message, look.verdict)
                self._reporter.emit([event], clock())
            if look.is_claimed:
                message = self._deliver(message, clock)
                with self._store.db.transaction():
                    self._store.messages.save(message, clock())
                    if message.status == "sent":
                        self._store.problems.resolve(message.channel)
            sent += [message] if message.status == "sent" else []
        return sent

    def _next(self, now: datetime) -> tuple[Look | None, bool]:
        """One transaction reads, judges and claims, so exactly one caller gets each message.

        Also says whether more is due, such as a notice that the look itself has queued.
        """
        messages = self._store.messages
        with self._store.db.transaction():
            if not (due := messages.due(now)):
                return None, False
            superseded = any(later.kind != "notice" for later in due[1:])
            look = self._second_look.at(due[0], now, superseded=superseded)
            if look.is_claimed and not self._setup.senders:  # the caller of tick() delivers it
                look = Look(
                    attrs.evolve(look.message, status="sent", answerable=True), look.verdict
                )
            messages.save(look.message, now)
            return look, messages.any_due(now)

    def _deliver(self, message: Message, clock: Clock) -> Message:
        """Try each notifier in order, but go on only while it is sure that nothing went out."""
        waits, cause = [], ""
        for label, notifier in self._setup.senders.items():
            if message.is_follow_up and label != message.channel:
                continue
            if not self._setup.settings.timetable.is_open(clock()):
                cause = cause or "the window closed"
                break
            try:
                if label in self._setup.broken:
                    raise Undelivered(self._setup.broken[label].cause, retry=False)
                answerable = bool(getattr(notifier, "takes_replies", False))
                notifier.send(self._letters.write(message, notifier, clock()))
            except PLUGIN_ERRORS as error:
                cause = self._reporter.clean(f"{label}: {describe(error)}")
                self._reporter.problem(label, describe(error), clock())
                if not isinstance(error, Undelivered):
                    return attrs.evolve(message, reason=cause, channel=label, sent_at=clock())
                waits += [error.wait] if error.retry else []
            else:
                return attrs.evolve(
                    message, status="sent", channel=label, answerable=answerable, sent_at=clock()
                )
        backoff = min(2 ** (message.attempts - 1), MAX_RETRY_MINUTES) * MINUTE
        wake = clock() + max(backoff, min(waits, default=backoff))
        timely = waits and wake <= deadline(message, self._setup.settings)
        return attrs.evolve(
            message, status="undelivered", reason=cause, sent_at=None, wake=wake if timely else None
        )
