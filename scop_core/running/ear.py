"""What a channel or a server is given, to hear one person."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import attrs

from scop_core import clock
from scop_core.errors import PLUGIN_ERRORS, StoreFailure, describe, redact
from scop_core.front.desk import Desk, Told
from scop_core.phrases import printable
from scop_core.running.member import Member

log = logging.getLogger("scop")

MAX_REFUSAL_LENGTH = 300


@attrs.frozen
class Ear:
    """It is safe in any thread."""

    _member: Member
    label: str  # of the channel, for the log
    notifier: Any = None  # the person's own, with their options

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def folder(self) -> Path:
        return self._member.folder

    @property
    def ticks(self) -> int:
        """It moves on within seconds of any change, and at least once a minute."""
        return self._member.ticks

    @contextmanager
    def desk(self, said_at: datetime | None = None) -> Iterator[Desk]:
        with self._member.visit() as coach:
            now = clock.utc_now()
            yield Desk(coach, now, said_at or now)

    def take(
        self,
        act: Callable[[Desk], Told],
        receipt: str | None = None,
        said_at: datetime | None = None,
    ) -> Told | None:
        """Carry out a request whole, or refuse it and change nothing. None if `receipt` is old.

        On StoreFailure nothing is decided, so leave the request with its broker.
        """
        with self.desk(said_at) as desk:

            def is_new() -> bool:
                return receipt is None or desk.coach.is_new(f"{self.label} {receipt}", desk.now)

            try:
                with desk.coach.at_one_moment():
                    told = act(desk) if is_new() else None
            except StoreFailure:
                raise
            except PLUGIN_ERRORS as error:  # or one bad request would block the line for ever
                is_new()  # the receipt went with the rest, and a refusal is due only once too
                cause = redact(describe(error), desk.coach.setup.secrets)
                text = printable(cause)[:MAX_REFUSAL_LENGTH]
                log.warning("%s: %s: Refused: %s", self.name, self.label, text)
                return Told(text, is_refusal=True)
        if told and told.record:
            kind = type(told.record).__name__.lower()
            log.info("%s: %s: Took a %s.", self.name, self.label, kind)
        return told

    def report(self, trouble: str | None) -> None:
        """Show it in `scop status`, or with None take it down."""
        try:
            with self.desk() as desk:
                desk.coach.report(self.label, trouble, desk.now)
        except StoreFailure as failure:
            log.error("%s: %s", self.name, failure)
