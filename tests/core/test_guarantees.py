"""Random settings, zones, restarts and late workouts, judged apart from the coach."""

import os
import random
from collections import Counter
from datetime import datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from scop_core import Undelivered
from scop_core.timetable import WEEKDAYS
from tests.helpers import (
    DAY,
    HOUR,
    MINUTE,
    Channel,
    at,
    open_coach,
)

ZONES = (
    *("Europe/Paris", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "UTC"),
    *("America/Santiago", "Pacific/Chatham", "America/Havana", "Pacific/Kiritimati"),
)
BEFORE_CLOCK_CHANGES = ("2027-03-08", "2027-03-22", "2027-08-30", "2027-09-22", "2027-10-25")


def hhmm(minute):
    return f"{minute // 60 % 24:02}:{minute % 60:02}"


class Life:
    """One person's three weeks. It knows what the coach was told, and when."""

    def __init__(self, seed, folder, preset):
        self.random, self.folder = random.Random(seed), folder
        pick, between = self.random.choice, self.random.randint
        self.day_start = pick((0, 150, 240, 240, 720))
        self.hours = [(between(0, 1439), pick((20, 100, 500, 840, 1400))) for _ in WEEKDAYS]
        if pick((True, False)):
            self.hours = self.hours[:1] * 7
        self.phone = Channel()
        self.settings = {
            "timezone": pick(ZONES),
            "preset": preset,
            "seed": seed,
            "day_start": hhmm(self.day_start),
            "window": {
                d: f"{hhmm(s)}-{hhmm(s + n)}"
                for d, (s, n) in zip(WEEKDAYS, self.hours, strict=True)
            },
            "rest_days": self.random.sample(WEEKDAYS, between(0, 2)),
            "week_start": pick(WEEKDAYS),
            "max_per_day": between(1, 6),
            "max_per_week": pick((3, 14, 40)),
            "weekly_goal": pick((2, 4, 50)),
            "injury_days": 2,
            "tone_ceiling": pick(("hard", "neutral")),
            "filter": {"particles": 100},
            "policy": {"temperature": pick((0.05, 10))},
            "shield": {"ramp": pick((True, False, False))},
        }
        if preset == "adaptive":  # as it comes, or as eager as it can be
            self.settings |= pick(
                ({"policy": {}}, {"utility": {"price": 0}, "policy": {"max_dose": 6}})
            )
        self.now = at(pick(BEFORE_CLOCK_CHANGES), "00:00") + between(0, 1439) * MINUTE
        self.quiet_days, self.workout_days, self.sent = set(), {}, []
        self.coach = self.open()

    def open(self):
        return open_coach(self.folder, **self.settings, **self.phone.options)

    def local(self, instant):
        return instant.astimezone(ZoneInfo(self.settings["timezone"])).replace(tzinfo=None)

    def day_of(self, instant):
        """By the wall clock, at the furthest that it has reached in the last two hours."""
        furthest = max(self.local(instant - n * MINUTE) for n in range(121))
        return (furthest - self.day_start * MINUTE).date()

    def in_window(self, instant):
        wall = self.local(instant)
        for day in (wall.date() - n * DAY for n in range(3)):
            start, length = self.hours[day.weekday()]
            start += 1440 * (start + length <= self.day_start)
            opens = datetime.combine(day, time()) + start * MINUTE
            if opens <= wall < opens + length * MINUTE:
                return True
        return False

    def week_of(self, day):
        return day - (day.weekday() - WEEKDAYS.index(self.settings["week_start"])) % 7 * DAY

    def step(self):
        pick = self.random.choice
        wake = self.coach.next_wake(self.now)
        assert wake > self.now
        lateness = pick([0] * 12 + [2, 2, 2, 59, 600, 1700, 1900, 20_000])
        self.now = min(wake + timedelta(seconds=lateness), self.now + pick((2, 9, 30)) * HOUR)
        happening = pick([None] * 25 + [self.restart] * 4 + [self.train] * 3 + [self.answer] * 4)
        if self.random.random() < 0.03:
            happening = pick((self.fly, self.pause, self.lose_server))
        if happening:
            happening()
        self.phone.failure = pick([None] * 12 + [Undelivered("down"), TimeoutError()])
        for _ in range(pick((1, 1, 2))):
            before = len(self.phone.received)
            self.coach.tick(self.now)
            for message in self.phone.received[before:]:
                self.judge(message)

    def restart(self):
        self.coach.close()
        self.coach = self.open()

    def fly(self):
        self.settings["timezone"] = self.random.choice(ZONES)
        self.restart()

    def lose_server(self):
        self.now += self.random.randint(1, 70) * HOUR

    def train(self):
        start = self.now - self.random.choice((20, 60, 300, 1500, 4000)) * MINUTE
        self.coach.log_workout(start, 15, now=self.now)
        self.workout_days[start] = self.day_of(start)

    def pause(self):
        first = self.day_of(self.now) - self.random.randint(0, 2) * DAY
        self.coach.pause(first, first + 2 * DAY, self.now)
        self.quiet_days |= {first + n * DAY for n in range(3)}

    def answer(self):
        reminders = [message for message, _ in self.sent if message.kind == "reminder"]
        if reminders:
            answer = self.random.choice(
                ["later"] * 8 + ["done", "done", "skip", "too_much", "injured"]
            )
            self.coach.reply(reminders[-1].id, answer, self.now)
            if answer != "later":
                self.quiet_days.add(reminders[-1].day)

    def judge(self, message):
        assert self.in_window(self.now)
        assert message.id not in [earlier.id for earlier, _ in self.sent]
        self.sent.append((message, self.now))
        if message.kind != "reminder":
            return
        day = self.day_of(self.now)
        assert day == message.day
        assert WEEKDAYS[day.weekday()] not in self.settings["rest_days"]
        assert day not in self.quiet_days | set(self.workout_days.values())
        assert self.coach.decision(day).available
        trained = {each for each in self.workout_days.values() if self.week_of(day) <= each <= day}
        assert len(trained) < self.settings["weekly_goal"]
        assert self.settings["tone_ceiling"] == "hard" or message.tone not in ("hard", "firm")


@pytest.mark.parametrize("preset", ["classic", "adaptive"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("SCOP_TEST_LIVES", 40))))
def test_no_message_at_a_wrong_moment(seed, preset, tmp_path):
    life = Life(seed, tmp_path, preset)
    end = life.now + 21 * DAY
    while life.now < end:
        life.step()
    reminders = [(message.day, now) for message, now in life.sent if message.kind == "reminder"]
    assert all(b - a >= 30 * MINUTE for (_, a), (_, b) in pairwise(reminders))
    per_day = Counter(day for day, _ in reminders)
    per_week = Counter(life.week_of(day) for day, _ in reminders)
    assert max(per_day.values(), default=0) <= life.settings["max_per_day"]
    assert max(per_week.values(), default=0) <= life.settings["max_per_week"]
    praised = Counter(message.day for message, _ in life.sent if message.kind == "congratulation")
    assert max(praised.values(), default=0) <= 1
    assert reminders, "a silent coach would pass every check above"
    assert not [p for p in life.coach.problems(life.now, ever=True) if "phone" not in p.source]
