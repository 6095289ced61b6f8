"""What a coach is made of, and its database's life."""

from contextlib import AbstractContextManager
from datetime import date, datetime
from typing import Self

from scop_core.engine.diary import Diary
from scop_core.engine.letters import Letters
from scop_core.engine.memory import Memory
from scop_core.engine.outbox import Outbox
from scop_core.engine.planner import Planner
from scop_core.engine.replies import Replies
from scop_core.engine.reporter import Reporter
from scop_core.engine.second_look import SecondLook
from scop_core.engine.tracking import Tracking
from scop_core.errors import ScopError
from scop_core.home import DATABASE_FILE, keep_private
from scop_core.host import Host
from scop_core.records import as_utc
from scop_core.settings.model import Settings
from scop_core.settings.setup import Setup
from scop_core.store import Store
from scop_core.store.database import Database

DayLike = date | str  # or an aware datetime, for the day that it falls in


class Parts:
    def __init__(self, setup: Setup, host: Host, *, listeners: bool = True) -> None:
        folder = setup.person.folder
        if folder:
            keep_private(folder)
        self.setup = setup
        self.host = host
        store = self._store = Store(Database(folder and folder / DATABASE_FILE), setup.settings)
        self._transaction = store.db.transaction
        self._memory = Memory(store, setup)
        self._reporter = Reporter(store, setup, host, listeners=listeners)
        self._diary = Diary(store, setup.settings)
        self._replies = Replies(store, setup.settings)
        self._letters = Letters(store, self._reporter)
        self._tracking = Tracking(store, setup, self._reporter)
        self._planner = Planner(store, setup, self._memory, self._reporter)
        second_look = self._second_look = SecondLook(store, setup, self._memory, self._reporter)
        self._outbox = Outbox(store, setup, second_look, self._letters, self._reporter)

    def close(self) -> None:
        self._store.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    def at_one_moment(self) -> AbstractContextManager[None]:
        """A `with` block whose calls see no other writer, and are kept all or not at all."""
        return self._transaction()

    def day_of(self, instant: datetime) -> date:
        return self.settings.timetable.day_of(as_utc(instant))

    def _day(self, value: DayLike) -> date:
        if isinstance(value, datetime):
            return self.day_of(value)
        try:
            return value if isinstance(value, date) else date.fromisoformat(value)
        except (TypeError, ValueError):
            raise ScopError(
                f'{value!r} is not a day. Pass a date, or text like "2027-01-31".'
            ) from None
