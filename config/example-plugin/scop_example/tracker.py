import json
from datetime import datetime
from pathlib import Path

import attrs

from scop_core import Request, Sync, Workout


@attrs.frozen
class JsonFile:
    """Workouts from a JSON file that another program keeps up to date."""

    path: Path

    def fetch(self, request: Request) -> Sync:
        data = json.loads(self.path.read_text(encoding="utf-8"))
        workouts = [
            Workout(datetime.fromisoformat(w["start"]), w["minutes"], w["sport"], source_id=w["id"])
            for w in data["workouts"]
        ]
        return Sync(workouts, synced_until=datetime.fromisoformat(data["synced_until"]))
