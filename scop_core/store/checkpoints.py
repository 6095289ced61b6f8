"""Saved states of the bricks that learn, so that a replay never has far to go."""

from collections.abc import Mapping
from datetime import date

from scop_core.store.database import Database

RECENT_DAYS = 28
RECENT_STEP = 13
SPARSE_STEP = 91  # a multiple of RECENT_STEP, so a recent checkpoint can stay as a sparse one


def is_kept(day: date, today: date) -> bool:
    step = RECENT_STEP if (today - day).days <= RECENT_DAYS else SPARSE_STEP
    return day.toordinal() % step == 0


class Checkpoints:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self, brick: str, today: date) -> tuple[date, str] | None:
        sql = "select day, state from checkpoints where day <= ? and brick = ? order by day desc"
        row = self._db.execute(sql, today, brick).fetchone()
        return (date.fromisoformat(row[0]), row[1]) if row else None

    def save(self, day: date, states: Mapping[str, str]) -> None:
        self._db.checkpointed(day)
        for brick, state in states.items():
            self._db.execute("replace into checkpoints values (?, ?, ?)", day, brick, state)

    def prune(self, bricks: list[str], today: date) -> None:
        """Drop those that are no longer recent, and those of bricks no longer in use."""
        self._db.execute(
            f"delete from checkpoints where brick not in ({','.join('?' * len(bricks))})"
            " or (julianday(?) - julianday(day) > ?"
            " and cast(julianday(day) - julianday('0001-01-01') + 1 as integer) % ? != 0)",
            *(*bricks, today, RECENT_DAYS, SPARSE_STEP),
        )
