"""Kills the real service, and a second process that ticks, at random points.

Usage: python -m tests.crashes [KILLS]. It needs ntfy. The clock is a file, moved on by this script.
"""

import json
import multiprocessing
import random
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests

from scop_adapters.server.tokens import Tokens
from scop_core import Coach, clock, to_json, write_private
from scop_core.cli.main import scop
from scop_core.export import tables
from scop_core.running import service
from scop_core.running.member import stamps
from tests.helpers import DAY, MINUTE, free_port, write_settings
from tests.servers import Ntfy

PRELOAD = [
    "tests.service",
    "scop_core.cli.main",
    "scop_core.running.service",
    "scop_adapters.server.start",
    "filelock",
]
ANSWERS = {"Done": "done", "Later": "later", "Not today": "skip", "Too much": "too_much"}


def victim(home, *words):
    clock.utc_now = lambda: datetime.fromisoformat((home / "now").read_text())
    service.LOOK_SECONDS = service.PULSE_SECONDS = 0.02
    sys.stdout = sys.stderr = (home / "log").open("a", buffering=1)
    while True:
        scop.main(["--home", str(home), *words], standalone_mode=False)
        if words[-1] == "--json":
            return
        time.sleep(0.03)


class Ordeal:
    """It keeps its own record of what was acknowledged, seen and drawn."""

    def __init__(self, home, ntfy, seed):
        self.home, self.ntfy, self.random, self.port = home, ntfy, random.Random(seed), free_port()
        self.workouts, self.replies, self.plans = set(), set(), {}
        self.seen, self.kills = 0, Counter()
        # Ahead of ntfy's own clock, by which no reply is then stale.
        self.now = datetime.now(UTC).replace(hour=8, minute=0, second=0, microsecond=0) + 2 * DAY
        settings = {
            "timezone": "UTC",
            "seed": seed,
            "rest_days": [],
            "max_per_week": 168,
            "max_per_day": 24,
        }
        settings |= {
            "preset": "classic",
            "policy": {"temperature": 10, "max_dose": 20},
            "notifiers": ntfy.settings(own_server=True),
        }
        settings["shield"] = {"ramp": False, "overload": False, "replies": {"gentle_days": 0}}
        write_settings(home / "ada", settings)
        self.move_clock(timedelta())
        self.token = Tokens(home / "ada").issue("test")
        self.processes = multiprocessing.get_context("forkserver")
        self.processes.set_forkserver_preload(PRELOAD)

    def move_clock(self, step):
        self.now += step
        write_private(self.home / "now", self.now.isoformat().encode())

    def start(self, *words):
        process = self.processes.Process(target=victim, args=(self.home, *words), daemon=True)
        process.start()
        return process

    def run(self, kills):
        roles = {"service": ("run", "--port", str(self.port)), "ticker": ("tick",)}
        running = {role: self.start(*words) for role, words in roles.items()}
        stop = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            person = pool.submit(self.live, stop)
            try:
                for _ in range(kills):
                    time.sleep(self.random.uniform(0, 0.4))
                    if self.random.random() < 0.7:
                        self.wait_for_a_write()
                    role = self.random.choice(list(roles))
                    assert running[role].is_alive(), (self.home / "log").read_text()[-2000:]
                    running[role].kill()
                    running[role].join()
                    self.kills[role] += 1
                    running[role] = self.start(*roles[role])
            finally:
                stop.set()
                for process in running.values():
                    process.kill()
                    process.join()
            person.result()
        self.start("tick", "--json").join()
        return self.judge()

    def wait_for_a_write(self):
        """At random times alone, nearly every kill would find an idle process."""
        path, deadline = self.home / "ada/coach.db-wal", time.monotonic() + 0.3
        before = stamps([path])
        while stamps([path]) == before and time.monotonic() < deadline:
            time.sleep(0.0003)
        time.sleep(self.random.uniform(0, 0.006))

    def live(self, stop):
        chance = random.Random(self.random.random())
        while not stop.wait(0.03):
            self.move_clock((29 if 7 <= self.now.hour < 21 else 300) * MINUTE)
            for message in self.ntfy.messages()[self.seen :]:
                self.seen += 1
                choices = [each for each in message.get("actions", ()) if each["label"] in ANSWERS]
                if choices and chance.random() < 0.4:
                    action = chance.choice(choices + choices[1:2] * 6)
                    self.ntfy.tap(message, action["label"])
                    self.replies.add((int(action["body"].split(".")[0]), ANSWERS[action["label"]]))
            with suppress(requests.RequestException):
                if chance.random() < 0.1:
                    start = self.now - 3 * DAY
                    self.call("workout", {"minutes": 11, "start": start.isoformat()})
                    self.workouts.add(start)
                if (plan := self.call("today"))["drawn_dose"] is not None:
                    del plan["messages"]
                    assert self.plans.setdefault(plan["day"], plan) == plan

    def call(self, path, body=None):
        url, key = f"http://127.0.0.1:{self.port}/api/{path}", f"Bearer {self.token}"
        method = "POST" if body else "GET"
        response = requests.request(method, url, json=body, headers={"Authorization": key})
        assert response.ok, response.text
        return response.json()

    def judge(self):
        with closing(sqlite3.connect(self.home / "ada/coach.db")) as db:
            assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
            assert db.execute("pragma foreign_key_check").fetchall() == []
            assert db.execute("select * from decisions where voided_at").fetchall() == []
        with Coach.open(self.home / "ada") as coach:
            stored = tables(coach, self.now)
            starts = {each.start for each in coach.workouts()}
        messages = {each["id"]: each for each in stored["messages"]}
        carried = self.ntfy.messages()
        with_buttons = [
            int(m["actions"][0]["body"].split(".")[0]) for m in carried if "actions" in m
        ]
        statuses = Counter(each["status"] for each in messages.values())
        assert len(with_buttons) == len(set(with_buttons)), "a message went out twice"
        assert {messages[each]["status"] for each in with_buttons} <= {"sent", "unknown"}
        assert statuses["sent"] <= len(carried) <= statuses["sent"] + statuses["unknown"]
        assert self.workouts <= starts, "a workout was lost"
        replies = Counter((each["day"], each["answer"]) for each in stored["replies"])
        assert {(messages[each]["day"], answer) for each, answer in self.replies} == set(replies)
        assert len(stored["replies"]) <= len(self.replies)
        decisions = {each["day"]: each for each in json.loads(to_json(stored["decisions"]))}
        assert all(decisions[day] == plan for day, plan in self.plans.items()), "a plan changed"
        planned = Counter(
            m["day"] for m in messages.values() if m["kind"] != "notice" and not m["key"]
        )
        assert planned == Counter({day: each["drawn_dose"] for day, each in decisions.items()})
        assert "Traceback" not in (self.home / "log").read_text()
        return {
            "kills": dict(self.kills),
            "days": len(decisions),
            "messages": len(carried),
            "cut short": statuses["unknown"],
            "workouts": len(self.workouts),
            "replies": len(self.replies),
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Ntfy(Path(scratch)) as server:
        server.start()
        ordeal = Ordeal(Path(scratch, "home"), server, random.randrange(10**6))
        print(ordeal.run(int(sys.argv[1]) if sys.argv[1:] else 200))
