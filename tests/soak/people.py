"""Two people. Each keeps their own record of their life, and judges every message by it."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, time
from functools import partial
from zoneinfo import ZoneInfo

from scop_adapters.garmin.account import TOKEN_FILE
from scop_adapters.server.tokens import Tokens
from scop_core import WEEKDAYS, Coach, write_private
from tests.helpers import DAY, HOUR, MINUTE, wait_for, write_settings
from tests.soak.world import SECRET


def day_of(local):
    return (local - 4 * HOUR).date()


class Person:
    def __init__(self, world, later):
        self.world, self.later, self.luck = world, later, random.Random(self.name)
        self.folder = world.home / self.name
        self.settings = {"seed": 1, "window": "07:00-21:00", "rest_days": ["sunday"]}
        self.settings |= {"max_per_day": 3, "max_per_week": 9} | self.own_settings()
        write_settings(self.folder, self.settings)
        self.token, self.coach = Tokens(self.folder).issue("phone"), Coach.open(self.folder)
        self.starts, self.unseen, self.answers = [], [], set()
        self.quiet, self.ill, self.decisions = set(), set(), {}
        self.judged, self.reminders, self.arrived = set(), [], []
        self.later(world.now, self._wake)

    @property
    def local(self):
        return self.world.now.astimezone(ZoneInfo(self.settings["timezone"]))

    @property
    def day(self):
        return day_of(self.local)

    def change(self, **changes):
        """The service has taken them up before the clock moves on."""
        loads = self.world.log.count(f"{self.name}: Coaching")
        self.settings |= changes
        write_settings(self.folder, self.settings)
        if self.world.process:
            wait_for(lambda: self.world.log.count(f"{self.name}: Coaching") > loads)
        self.coach.close()
        self.coach = Coach.open(self.folder)

    def fall_ill(self, days, *, says_so_at_once):
        first = self.day + DAY
        self.ill |= (span := {first + n * DAY for n in range(days)})

        def tell():
            body = {"reason": "illness", "first": str(first), "days": days}
            self.world.call(self.token, "pause", body)
            self.quiet |= span

        self.later(self.world.now + (0 if says_so_at_once else days) * DAY, tell, needs_coach=True)

    def _wake(self):
        tomorrow = datetime.combine(self.day + DAY, time(self.usual_hour), self.local.tzinfo)
        end = tomorrow.astimezone(UTC) + self.luck.randrange(100) * MINUTE
        if self.luck.random() < 0.4:
            self.later(end, self._train)
        self.later(end, self._wake)

    def _train(self):
        if self.day in self.ill:
            return
        start = (self.local - 40 * MINUTE).replace(second=0)
        self.starts.append(start)
        self.later(
            self.world.now + self.luck.choice([0, 0, 0, 5, 50]) * HOUR, partial(self.sync, start)
        )
        if self.luck.random() < 0.2:
            self.later(self.world.now, partial(self._post, start), needs_coach=True)

    def _post(self, start):
        """The same workout again, as a phone's shortcut would give it."""
        body = {"minutes": 38, "sport": "run", "start": (start + MINUTE).isoformat()}
        self.world.call(self.token, "workout", body)
        self.quiet.add(day_of(start))

    def look(self):
        """After each step of the clock."""
        if self.tracker not in self.world.down:
            self.quiet |= set(map(day_of, self.unseen))
            self.unseen.clear()
        for decision in self.coach.decisions(self.day - DAY):
            assert self.decisions.setdefault(decision.day, decision) == decision
        self.arrived += self.world.carried(self.name)
        for message in self.coach.messages(self.day - 9 * DAY):
            if message.is_out and message.id not in self.judged:
                self.judged.add(message.id)
                self._judge(message, self._receive(message))
        assert not self.arrived, "a message came twice, or is not in the log"

    def _receive(self, message):
        def find():
            self.arrived += self.world.carried(self.name)
            return next((each for each in self.arrived if each[0] == message.text), None)

        assert message.status == "sent", message
        self.arrived.remove(found := wait_for(find))
        return found[1]

    def _judge(self, message, tap):
        settings, day, now = self.settings, self.day, self.world.now
        opens, closes = map(time.fromisoformat, settings["window"].split("-"))
        assert opens <= self.local.time() < closes, message
        if message.kind != "reminder":
            return
        assert message.day == day and day not in self.quiet and not self.is_busy(), message
        assert WEEKDAYS[day.weekday()] not in settings["rest_days"], message
        assert not self.reminders or now - self.reminders[-1][1] > 29.9 * MINUTE, message
        self.reminders.append((day, now, message.channel))
        recent = Counter(each for each, _, _ in self.reminders[-40:])
        assert recent[day] <= settings["max_per_day"], message
        week = (day - n * DAY for n in range(day.weekday() + 1))
        assert sum(recent[each] for each in week) <= settings["max_per_week"], message
        if tap and (label := self.luck.choice([None] * 6 + ["Later", "Later", "Not today"])):
            answer = "later" if label == "Later" else "skip"
            tap(label)
            tap(label)
            wait_for(
                lambda: any(
                    (r.message_id, r.answer) == (message.id, answer)
                    for r in self.coach.replies(day)
                )
            )
            self.answers.add((message.id, answer))
            self.quiet |= {day} if answer == "skip" else set()

    def is_busy(self):
        return False


class Ada(Person):
    name, tracker, usual_hour = "ada", "garmin", 18
    zones = ("Europe/Paris", "America/Los_Angeles")

    def own_settings(self):
        world = self.world
        trackers = {
            "garmin": True,
            "calendar": {"url": f"{world.urls['calendar']}/{SECRET}.ics"},
            "weather": {"latitude": 48.9, "longitude": 2.4, "url": world.urls["weather"]},
        }
        notifiers = world.real["ntfy"].settings(own_server=True)
        notifiers |= {"apprise": {"urls": [world.real["mail"].url]}}
        return {
            "timezone": self.zones[0],
            "preset": "adaptive",
            "trackers": trackers,
            "notifiers": notifiers,
        }

    def __init__(self, world, later):
        super().__init__(world, later)
        login = {"di_token": "access1", "di_refresh_token": "refresh1", "di_client_id": "client"}
        write_private(self.folder / TOKEN_FILE, json.dumps(login).encode())
        self.uploaded = set()

    def sync(self, start):
        self.uploaded.add(start)
        self.unseen.append(start)
        self.world.garmin.activities.insert(
            0,
            {
                "activityId": int(start.timestamp()),
                "startTimeGMT": f"{start.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
                "startTimeLocal": f"{start:%Y-%m-%d %H:%M:%S}",
                "activityType": {"typeKey": "running"},
                "duration": 2400,
            },
        )

    def look(self):
        super().look()
        # A sync after the window makes a day known for now, so later workouts are left out.
        here = (start for start in self.starts[-4:] if start.tzinfo == self.local.tzinfo)
        trained = [start.date() for start in here if 4 <= start.hour < 19]
        for day in self.coach.days(self.day - 3 * DAY, self.day - DAY):
            assert day.date not in trained or day.outcome is not False, "an unsynced miss"
        if self.uploaded.issuperset(self.starts[-4:]):
            self.world.watch_synced_at = self.world.now - HOUR

    def is_busy(self):
        paris = self.world.now.astimezone(ZoneInfo("Europe/Paris"))
        return paris.weekday() == 1 and 16 <= paris.hour < 19


class Bob(Person):
    name, tracker, usual_hour = "bob", "intervals", 12
    zones = ("Australia/Sydney", "Asia/Kathmandu")

    def own_settings(self):
        world = self.world
        trackers = {"intervals": {"api_key": SECRET}, "folder": {"path": str(world.inbox)}}
        notifiers = world.telegram.settings() | world.real["mqtt"].settings()
        return {
            "timezone": self.zones[0],
            "preset": "classic",
            "trackers": trackers,
            "notifiers": notifiers,
        }

    def sync(self, start):
        self.unseen.append(start)
        self.world.intervals.append(
            {
                "id": f"i{start.timestamp():.0f}",
                "type": "Run",
                "start_date": f"{start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
                "start_date_local": f"{start:%Y-%m-%dT%H:%M:%S}",
                "moving_time": 2400,
            }
        )
        if self.luck.random() < 0.3 and "folder" not in self.world.down:
            row = f"start,minutes,sport\n{start.isoformat()},41,run\n"
            write_private(self.world.inbox / f"{start:%Y-%m-%d}.csv", row.encode())
