"""The real `scop run`, in a process of its own, on the real clock."""

import re
import signal
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import requests

from scop_core import Coach, hookimpl
from tests.helpers import DAY, wait_for, write_settings

SCOP = Path(sys.executable).with_name("scop")
HOURLY = """
from scop_core import Plans, hookimpl

class Hourly:
    def propose(self, morning):
        minutes = morning.room.minutes[::60][: min(morning.room.max_dose, 3)]
        return Plans(morning.room, {tuple(minutes.tolist()): 1}).proposal()

@hookimpl
def register_bricks(register):
    register.policy("hourly", Hourly)
"""


def daytime_zone():
    """A zone in which it is now about noon."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def add_person(home, name="ada", **settings):
    """They get a reminder at their first tick, and two more an hour apart."""
    if not (home / "plugins").exists():
        (home / "plugins").mkdir(parents=True)
        (home / "plugins/hourly.py").write_text(HOURLY)
    usual = {"timezone": "UTC", "rest_days": [], "policy": "hourly", "shield": {"ramp": False}}
    write_settings(home / name, usual | settings)


class Service:
    def __init__(self, home):
        self.home, self.process, self._log = home, None, home.with_name("service.log")
        home.mkdir(exist_ok=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        if self.process and self.process.returncode:
            print(self.log)  # for a test that failed

    @property
    def log(self):
        return self._log.read_text()

    def add(self, name="ada", **settings):
        add_person(self.home, name, **{"timezone": daytime_zone()} | settings)

    def start(self, port=0, **options):
        with self._log.open("w") as output:
            command = [SCOP, "--home", self.home, "run", "--port", str(port)]
            self.process = subprocess.Popen(command, stdout=output, stderr=output, **options)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(10) == 0
        assert "Traceback" not in self.log

    def command(self, *words):
        command = [SCOP, "--home", self.home, *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    @property
    def port(self):
        return int(wait_for(lambda: re.search(r"listens on 127.0.0.1, port (\d+)", self.log))[1])

    def api(self, path, token, body=None):
        url = f"http://127.0.0.1:{self.port}/api/{path}"
        headers = {"Authorization": f"Bearer {token}"}
        return requests.request("GET" if body is None else "POST", url, json=body, headers=headers)

    def fates(self, name="ada"):
        with Coach.open(self.home / name) as coach:
            return [each.status for each in coach.messages() if each.kind != "notice"]

    def next_observation(self, name="ada"):
        """What the next morning is told of today."""
        heard = []

        class Listener:
            @hookimpl
            def observation_received(self, event):
                heard.append(event.observation)

        with Coach.open(self.home / name, plugins=[Listener()]) as coach:
            coach.plan(datetime.now(UTC) + DAY)
        return heard[0]
