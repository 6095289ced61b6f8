"""One person's SQLite database."""

from scop_core.settings.model import Settings
from scop_core.store.checkpoints import Checkpoints
from scop_core.store.database import Database
from scop_core.store.days import Days
from scop_core.store.decisions import Decisions
from scop_core.store.messages import Messages
from scop_core.store.problems import Problems
from scop_core.store.receipts import Receipts
from scop_core.store.statements import Statements
from scop_core.store.surroundings import Surroundings
from scop_core.store.trackers import Trackers
from scop_core.store.workout_book import WorkoutBook


class Store:
    """Each table's queries. Call them inside `with store.db.transaction()`."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self.settings = settings
        self.db = db
        self.workouts = WorkoutBook(self.db, settings)
        self.statements = Statements(self.db)
        self.surroundings = Surroundings(self.db)
        self.decisions = Decisions(self.db)
        self.messages = Messages(self.db)
        self.checkpoints = Checkpoints(self.db)
        self.problems = Problems(self.db)
        self.receipts = Receipts(self.db)
        self.trackers = Trackers(self.db)
        self.days = Days(self)
