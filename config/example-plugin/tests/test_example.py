import json

from scop_core.testing import check_brick
from scop_example import JsonFile, RestAfterLongEffort, Sunny


def test_rule():
    check_brick("shield", RestAfterLongEffort, minutes=90)


def test_tone():
    check_brick("tone", Sunny)


def test_tracker(tmp_path):
    run = {"id": "a1", "start": "2025-01-01T18:30:00+01:00", "minutes": 40, "sport": "run"}
    path = tmp_path / "workouts.json"
    path.write_text(json.dumps({"synced_until": "2025-01-02T08:00:00+01:00", "workouts": [run]}))
    check_brick("tracker", JsonFile, path=str(path))
