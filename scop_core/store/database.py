"""The connection, its transactions, and the news of which days changed."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

import sqlite_utils

from scop_core.errors import ScopError
from scop_core.home import BACKUPS_FOLDER
from scop_core.store.failures import explain
from scop_core.store.schema import FORMAT, migrations

BUSY_SECONDS = 30


def instant(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text)


class Database:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._version: object = None
        self._clear_after = date.max  # no checkpoint is later than this
        self.facts_version = 0  # moves on whenever a fact may have changed
        self._marks: dict[str, datetime] | None = None
        # Each is told the first day that changed, or date.min when anything may have.
        self.watchers: list[Callable[[date], None]] = []
        try:
            if path and not path.exists():
                path.touch(mode=0o600)  # SQLite gives its side files the same mode
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=BUSY_SECONDS, check_same_thread=False
            )
            self._db = sqlite_utils.Database(self._connection, execute_plugins=False)
            self._migrate()
        except sqlite3.Error as error:
            raise explain(error, path) from error

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def copy_to(self, other: "Database") -> None:
        """Outside a transaction."""
        with self._lock:
            try:
                self._connection.backup(other._connection)
            except sqlite3.Error as error:
                raise explain(error, self._path) from error
        other._forget()

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        """For use inside a transaction. Dates, and instants in UTC, may be given as they are."""
        stored = [value.isoformat() if isinstance(value, date) else value for value in values]
        return self._connection.execute(sql, stored)

    def insert(self, sql: str, *values: object) -> int:
        return self.execute(sql, *values).lastrowid or 0

    def value(self, sql: str, *values: object) -> Any:
        row = self.execute(sql, *values).fetchone()
        return row[0] if row else None

    def day_of_last(self, rows: str, count: int, until: date) -> date:
        """The day from which these rows ("table where ...") number at least `count`."""
        sql = f"select day from {rows} and day <= ? order by day desc limit 1 offset ?"
        day = self.value(sql, until, count - 1)
        return date.fromisoformat(day) if day else date.min

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, one thread and one process at a time."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            try:
                # A deferred BEGIN that reads, then writes, fails if another process wrote between.
                self._connection.execute("begin immediate")
                version = self._path and self.value("pragma data_version")
                if version != self._version:
                    self._version = version
                    self._forget()
                yield
                self._db.commit()
            except BaseException as error:
                self._db.rollback()
                self._forget()
                if isinstance(error, sqlite3.Error):
                    raise explain(error, self._path) from error
                raise

    @property
    def button_key(self) -> bytes:
        with self.transaction():
            return bytes(self.value("select key from button_key"))

    def changed(self, day: date) -> None:
        """Drop all that was derived from this day on."""
        if day < self._clear_after:
            self.execute("delete from checkpoints where day > ?", day)
            self._clear_after = day
        for watcher in self.watchers:
            watcher(day)

    def checkpointed(self, day: date) -> None:
        self._clear_after = max(self._clear_after, day)

    def fact_changed(self, day: date, now: datetime) -> None:
        self.facts_version += 1
        self.changed(day)
        if self.value("select 1 from decisions where day > ? and voided_at is null", day):
            self.set_mark("replay", now)

    def mark(self, name: str) -> datetime | None:
        if self._marks is None:
            rows = self.execute("select name, at from marks")
            self._marks = {key: datetime.fromisoformat(at) for key, at in rows}
        return self._marks.get(name)

    def set_mark(self, name: str, at: datetime | None) -> None:
        if at == self.mark(name):
            return
        self.execute("delete from marks where name = ?", name)
        if at:
            self.execute("insert into marks values (?, ?)", name, at)
        self._marks = None

    def _forget(self) -> None:
        self._marks, self._clear_after = None, date.max
        self.facts_version += 1
        for watcher in self.watchers:
            watcher(date.min)

    def _migrate(self) -> None:
        applied = {migration.name for migration in migrations.applied(self._db)}
        with sqlite_utils.Database(memory=True, execute_plugins=False) as empty:
            known = {migration.name for migration in migrations.pending(empty)}
        if applied - known or self.value("pragma user_version") > FORMAT:
            raise ScopError(f"{self._path} was written by a newer SCOP. Upgrade SCOP to open it.")
        if known - applied:
            with self.transaction():
                # Asked under the lock, as another process may have got here first.
                if self._path and applied and (pending := migrations.pending(self._db)):
                    from scop_core.store import archive  # zipfile is slow to load

                    folder = self._path.parent
                    archive.write(folder, folder / BACKUPS_FOLDER / f"before-{pending[0].name}.zip")
                migrations.apply(self._db)
        if self._path:
            self._db.enable_wal()
