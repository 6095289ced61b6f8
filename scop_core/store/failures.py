"""SQLite's errors, with what to do about each."""

import sqlite3
from contextlib import closing
from pathlib import Path

from scop_core.errors import StoreFailure

_RESTORE = "Put back a backup with `scop restore`."
_ADVICE = {
    sqlite3.SQLITE_FULL: "Free some space on its disk.",
    sqlite3.SQLITE_IOERR: "Check that its disk is not full, or failing.",
    sqlite3.SQLITE_CANTOPEN: "Check its owner, and that its disk is not full.",
    sqlite3.SQLITE_READONLY: "Check its owner, and that its disk can be written.",
    sqlite3.SQLITE_BUSY: "Another program is holding it. Try again.",
    sqlite3.SQLITE_CORRUPT: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
}


class Damaged(StoreFailure):
    pass


def explain(error: sqlite3.Error, path: Path | None) -> StoreFailure:
    advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")  # the primary code
    kind = Damaged if advice == _RESTORE else StoreFailure
    return kind(f"{path or 'The database'}: {error}. Nothing was changed. {advice}".strip())


def require_sound(path: Path, origin: Path | None = None) -> None:
    """Run SQLite's own checks. Errors name the `origin` of a copy."""
    try:
        with closing(sqlite3.connect(path)) as db:
            (verdict,) = db.execute("pragma integrity_check(1)").fetchone()
            if orphan := db.execute("pragma foreign_key_check").fetchone():
                verdict = f"a row of {orphan[0]} refers to one that is gone"
    except sqlite3.Error as error:
        raise explain(error, origin or path) from error
    if verdict != "ok":
        raise Damaged(f"{origin or path} is damaged: {verdict.splitlines()[-1]}. {_RESTORE}")
