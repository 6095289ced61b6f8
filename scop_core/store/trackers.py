"""Where the coach stands with each tracker, and which files it has read."""

from collections.abc import Mapping
from datetime import datetime

import attrs

from scop_core.records import Json
from scop_core.store import codec
from scop_core.store.database import Database


@attrs.frozen
class Standing:
    tracker: str
    first_asked: datetime
    reach: datetime | None = None  # how far its data reaches
    memo: Json = attrs.field(factory=dict)
    retry_at: datetime | None = None
    refusals: int = 0  # in a row
    needs_login: bool = False


class Trackers:
    def __init__(self, db: Database) -> None:
        self._db = db

    def standing(self, tracker: str, now: datetime) -> Standing:
        body = self._db.value("select body from trackers where name = ?", tracker)
        standing = codec.decode(body, Standing) if body else None
        if standing is None or standing.first_asked > now:
            standing = attrs.evolve(standing or Standing(tracker, now), first_asked=now)
            self.save(standing)
        return standing

    def save(self, standing: Standing) -> None:
        """Writes only a change, as some trackers are asked every minute."""
        self._db.execute(
            "insert into trackers values (?, ?)"
            " on conflict (name) do update set body = ?2 where body != ?2",
            *(standing.tracker, codec.encode(standing)),
        )

    def read_files(self) -> dict[str, str]:
        return dict(self._db.execute("select stamp, summary from files"))

    def note_files(self, summaries: Mapping[str, str]) -> None:
        for stamp, summary in summaries.items():
            self._db.execute("replace into files values (?, ?)", stamp, summary)

    def forget_files(self) -> None:
        self._db.execute("delete from files")
