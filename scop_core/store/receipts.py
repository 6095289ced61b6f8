"""What the channels have handed over already. Brokers repeat themselves."""

from datetime import datetime, timedelta

from scop_core.store.database import Database

KEPT = timedelta(days=35)  # no channel may ask its broker for anything older


class Receipts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, receipt: str, now: datetime) -> bool:
        """Whether it is new."""
        if not self._db.execute(
            "insert or ignore into receipts values (?, ?)", receipt, now
        ).rowcount:
            return False
        # One at a time, so that a clock that is far ahead cannot wipe the recent ones.
        oldest = "select id from receipts where at < ? order by at limit 1"
        self._db.execute(f"delete from receipts where id = ({oldest})", now - KEPT)
        return True
