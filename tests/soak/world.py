"""All that lies outside the coach: the clock, the trackers' services and the channels."""

import gc
import json
import multiprocessing
import signal
import sys
from contextlib import ExitStack
from datetime import datetime, timedelta
from time import monotonic, sleep

import psutil
import pytest
import requests

from scop_adapters import intervals
from scop_core import clock, write_private
from scop_core.cli.main import scop
from scop_core.home import marked_at
from scop_core.running import service
from tests.adapters.test_garmin import LAST_USED, Garmin, point_library_at
from tests.adapters.test_mqtt import Hub
from tests.adapters.test_services import event, forecast, ics
from tests.helpers import DAY, free_port, wait_for
from tests.servers import Mailpit, Mosquitto, Ntfy
from tests.stand_in import StandIn, Status
from tests.telegram import Telegram

SECOND = timedelta(seconds=1)
SECRET = "hunter2"
STAND_INS = ("garmin", "intervals", "calendar", "weather", "telegram")
MEETING = event("Meeting", "20200107T160000", "20200107T190000", "RRULE:FREQ=WEEKLY")  # Tuesdays


def serve(home, port, urls):
    """The real `scop run`, but for its clock, its pace and two addresses."""
    clock.utc_now = lambda: datetime.fromisoformat((home / "now").read_text())
    service.LOOK_SECONDS = service.PULSE_SECONDS = 0.004
    intervals.API = urls["intervals"]
    point_library_at(urls["garmin"], pytest.MonkeyPatch())

    def count_objects(*_):
        gc.collect()
        write_private(home / "objects", str(sys.getallocatedblocks()).encode())

    signal.signal(signal.SIGUSR1, count_objects)
    sys.stdout = sys.stderr = (home / "log").open("a", buffering=1)
    scop.main(["--home", str(home), "run", "--port", str(port)])


class World(ExitStack):
    def __init__(self, scratch, now):
        super().__init__()
        self.home, self.inbox, self.port = scratch / "home", scratch / "inbox", free_port()
        self.down, self.process, self._routes, self._ntfy_since = set(), None, {}, "all"
        self.real = {"ntfy": Ntfy, "mail": Mailpit, "mqtt": Mosquitto}
        for folder in (self.home, self.inbox, *(scratch / name for name in self.real)):
            folder.mkdir()
        self.real = {k: self.enter_context(kind(scratch / k)) for k, kind in self.real.items()}
        self.stand_ins = {name: self.enter_context(StandIn()) for name in STAND_INS}
        self.urls = {name: each.url for name, each in self.stand_ins.items()}
        self.callback(self.kill)
        self.set_clock(now)
        for name in self.real:
            self.mend(name)
        self._play_the_services()

    def _play_the_services(self):
        self.telegram = Telegram(self.stand_ins["telegram"])
        self.garmin, self.watch_synced_at = Garmin(self.stand_ins["garmin"]), self.now
        self.garmin.activities, self.intervals = [], []
        self.garmin.data[LAST_USED] = lambda _: {
            "lastUsedDeviceUploadTime": self.watch_synced_at.timestamp() * 1000
        }
        self.stand_ins["intervals"].routes = {
            "/": [],
            "/athlete/0/activities": lambda request: [
                each for each in self.intervals if each["start_date"] >= request.query["oldest"]
            ],
        }
        self.stand_ins["calendar"].routes = {"/": ics(MEETING)}
        self.stand_ins["weather"].routes = {"/": lambda r: forecast(r, self.now - 2 * DAY)}

    def set_clock(self, now):
        self.now = now
        write_private(self.home / "now", now.isoformat().encode())

    def settle(self, now):
        """The tick that first sees the new time may have begun earlier, so wait for another."""
        for instant in (now, now + SECOND):
            self.set_clock(instant)
            deadline, beats = (
                monotonic() + 90,
                [self.home / n / "heartbeat" for n in ("ada", "bob")],
            )
            while self.process and any(marked_at(beat) != instant for beat in beats):
                assert self.process.is_alive() and monotonic() < deadline, self.log[-2000:]
                sleep(0.002)

    def start(self):
        self.process = multiprocessing.get_context("spawn").Process(
            target=serve, args=(self.home, self.port, self.urls)
        )
        self.process.start()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.join()
        self.process = None

    def size(self):
        process, objects = psutil.Process(self.process.pid), self.home / "objects"
        objects.unlink(missing_ok=True)
        process.send_signal(signal.SIGUSR1)
        wait_for(objects.exists)
        return {
            "MB": round(process.memory_info().rss / 1e6, 1),
            "objects": int(objects.read_text()),
            "threads": process.num_threads(),
            "files": process.num_fds(),
        }

    @property
    def log(self):
        return (self.home / "log").read_text()

    def cut(self, name):
        self.down.add(name)
        if name in self.real:
            self.real[name].stop()
        elif name in self.stand_ins:
            stand_in = self.stand_ins[name]
            self._routes[name], stand_in.routes = stand_in.routes, {"/": Status(503)}
        else:
            self.inbox.rename(self.inbox.with_name("unmounted"))

    def mend(self, name):
        self.down.discard(name)
        if name in self.real:
            self.real[name].start()
        elif name in self.stand_ins:
            self.stand_ins[name].routes = self._routes.pop(name)
        else:
            self.inbox.with_name("unmounted").rename(self.inbox)
        if name == "mqtt":
            hub = self.hub = Hub(self.real["mqtt"].port)
            self.callback(hub.close)

    def carried(self, name):
        """What has reached that person's channels since the last call: text and a way to answer."""
        found = []
        if name == "ada" and "ntfy" not in self.down:
            ntfy = self.real["ntfy"]
            query = {"poll": 1, "since": self._ntfy_since}
            for line in requests.get(f"{ntfy.url}/ada-reminders-secret/json", query).iter_lines():
                self._ntfy_since = (message := json.loads(line))["id"]
                found.append((message["message"], lambda label, m=message: ntfy.tap(m, label)))
        if name == "ada" and "mail" not in self.down and (mails := self.real["mail"].mails()):
            found += [(mail["Text"].strip(), None) for mail in mails]
            requests.delete(f"http://127.0.0.1:{self.real['mail'].port}/api/v1/messages")
        while name == "bob" and self.telegram.sent:
            message = self.telegram.sent.pop(0)
            found.append((message["text"], lambda label, m=message: self.telegram.tap(m, label)))
        while name == "bob" and self.hub.heard:
            topic, payload = self.hub.heard.pop(0)
            found += [(json.loads(payload)["text"], None)] if topic.endswith("/message") else []
        for stand_in in self.stand_ins.values():
            stand_in.requests.clear()
        return found

    def call(self, token, path, body=None):
        url, key = f"http://127.0.0.1:{self.port}/api/{path}", f"Bearer {token}"
        answer = requests.request(
            "GET" if body is None else "POST", url, json=body, headers={"Authorization": key}
        )
        assert answer.ok, answer.text
        return answer.json()
