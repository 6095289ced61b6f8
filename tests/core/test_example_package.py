import json
import os
import shutil
import subprocess
import sys

from tests.helpers import (
    BASE,
    ROOT,
    write_settings,
)

SCRIPT = """
import json, logging, sys
from tests.helpers import *
logging.basicConfig(level="INFO", stream=sys.stderr)
coach = Coach.open(sys.argv[1])
sent = run_days(coach, MONDAY, 14)
tones = {message.tone for message in sent if message.kind == "reminder"}
print(json.dumps([coach.decision(MONDAY).reason, sorted(tones)]))
"""


def test_installed_with_pip_it_changes_shield_and_tone_through_settings_alone(tmp_path):
    source = shutil.copytree(ROOT / "config/example-plugin", tmp_path / "source")
    site = tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", site, source], check=True
    )
    ride = {"id": "1", "start": "2027-01-03T09:00:00+01:00", "minutes": 100, "sport": "ride"}
    watch = tmp_path / "watch.json"
    watch.write_text(json.dumps({"synced_until": "2027-01-04T07:00:00+01:00", "workouts": [ride]}))

    def live(name, **settings):
        tracker = {"json_file": {"path": str(watch)}}
        settings["shield"] = settings.get("shield", {}) | {"stale_tracker": {"stale_hours": 720}}
        write_settings(tmp_path / name, BASE | {"trackers": tracker} | settings)
        command = [sys.executable, "-c", SCRIPT, tmp_path / name]
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
        assert f"scop.example:{name}: " in done.stderr
        return json.loads(done.stdout)

    reason, tones = live("plain")
    assert ("rest" in reason, "neutral" in tones) == (False, True)
    reason, tones = live("changed", tone="sunny", shield={"long_effort": {"minutes": 90}})
    assert reason == "No reminder, because yesterday's 100 minutes earned you a rest."
    assert tones == ["celebration", "encouraging"]
