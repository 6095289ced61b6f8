"""The latest failure of each plugin, brick and adapter, for `scop status` to show."""

from datetime import datetime, timedelta

from scop_core.records import Problem
from scop_core.store.database import Database

# A source that fails again within this time is still in the same episode.
EPISODE = timedelta(days=7)
# A rule that fails only at the second look seems to recover each morning, and over a rest day.
RELAPSE = timedelta(hours=62)


class Problems:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, problem: Problem, *, is_brick: bool) -> bool:
        """Whether it starts a new episode."""
        sql = "select at, resolved from problems where source = ?"
        ongoing = False
        for at, resolved in self._db.execute(sql, problem.source):
            gap = abs(problem.at - datetime.fromisoformat(at))
            ongoing = (is_brick and gap < RELAPSE) if resolved else gap < EPISODE
        sql = "replace into problems values (?, ?, ?, ?, 0)"
        self._db.execute(sql, problem.source, problem.text, problem.at, is_brick)
        return not ongoing

    def is_fresh_repeat(self, problem: Problem) -> bool:
        """A source that is asked every minute must not fill the log."""
        sql = "select 1 from problems where source = ? and text = ? and not resolved"
        since = problem.at - timedelta(hours=6)
        values = (problem.source, problem.text, since, problem.at)
        return bool(self._db.value(f"{sql} and at between ? and ?", *values))

    def resolve(self, source: str) -> None:
        self._db.execute(
            "update problems set resolved = 1 where source = ? and not resolved", source
        )

    def resolve_bricks(self) -> None:
        self._db.execute("update problems set resolved = 1 where is_brick and not resolved")

    def any_brick(self) -> bool:
        return bool(self._db.value("select 1 from problems where is_brick and not resolved"))

    def listed(self, now: datetime | None) -> list[Problem]:
        """Those still open at `now`, or else all."""
        sql = "select source, text, at from problems where ?1 is null or (not resolved and at > ?1)"
        rows = self._db.execute(f"{sql} order by at", now and now - EPISODE)
        return [Problem(source, text, datetime.fromisoformat(at)) for source, text, at in rows]
