"""What many tests share: small bricks, a clock in words, and people to coach."""

import json
import socket
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from time import monotonic, sleep
from zoneinfo import ZoneInfo

import attrs

from scop_core import Coach, Plans, Sync, hookimpl, write_private
from scop_core.export import tables
from scop_core.morning import decide

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
MONDAY = date(2027, 1, 4)
TUESDAY = MONDAY + DAY
SHARED = Path(__file__).parents[2] / "shared" / "data"
ROOT = Path(__file__).parents[1]

BASE = {"timezone": "Europe/Paris", "preset": "classic", "seed": 1, "window": "08:00-21:00"}


def at(day, clock, zone="Europe/Paris"):
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return datetime.combine(day, time.fromisoformat(clock), ZoneInfo(zone)).astimezone(UTC)


def clock(instant, zone="Europe/Paris"):
    return f"{instant.astimezone(ZoneInfo(zone)):%H:%M}"


@attrs.frozen
class Alarm:
    """A policy with fixed times: as many of them as the shield allows."""

    times: tuple[time, ...]

    def propose(self, morning):
        minutes = sorted(m for m in map(morning.room.minute_at, self.times) if m is not None)
        return Plans(morning.room, {tuple(minutes[: morning.room.max_dose]): 1}).proposal()


class Offering:
    """A plugin that offers the given bricks, as kind_name=class."""

    def __init__(self, **bricks):
        self.bricks = bricks

    @hookimpl
    def register_bricks(self, register):
        for key, cls in self.bricks.items():
            kind, _, name = key.partition("_")
            getattr(register, kind)(name, cls)


def settings_with(*times, **changes):
    """With times, an alarm rings at them, and the ramp is off."""
    settings = BASE | changes
    if times:
        settings["policy"] = {"use": "alarm", "times": list(times)}
        settings["shield"] = {"ramp": False} | settings.get("shield", {})
    return settings


def make_coach(*times, plugins=(), **changes):
    plugins = [Offering(policy_alarm=Alarm), *plugins]
    return Coach.in_memory(settings_with(*times, **changes), plugins=plugins, listeners=False)


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return (
        f"[{', '.join(map(toml, value))}]" if isinstance(value, list | tuple) else json.dumps(value)
    )


def write_settings(folder, settings):
    folder.mkdir(parents=True, exist_ok=True)
    lines = (f"{key} = {toml(value)}\n" for key, value in settings.items())
    write_private(folder / "settings.toml", "".join(lines).encode())  # whole, for a running service


def open_coach(folder, *times, plugins=(), **changes):
    write_settings(folder, settings_with(*times, **changes))
    return Coach.open(folder, plugins=[Offering(policy_alarm=Alarm), *plugins], listeners=False)


def run(coach, start, end):
    """Tick at `start`, then whenever there is work, up to `end`. Returns what was sent."""
    sent, now = [], start
    while now <= end:
        sent += coach.tick(now)
        now = coach.next_wake(now)
    return sent


def run_days(coach, first, days):
    return run(coach, at(first, "04:00"), at(first + days * DAY, "03:59"))


def fates(coach, day):
    return [message.status for message in coach.messages(day, day) if message.kind != "notice"]


def morning_of(coach, now):
    return decide(coach.setup.bricks, coach.today(now))[0]


class Watch:
    """A tracker whose next answer the test sets."""

    def __init__(self):
        self.answer, self.requests = Sync(), []
        watch = self

        class Tracker:
            def fetch(self, request):
                watch.requests.append(request)
                if isinstance(watch.answer, Exception):
                    raise watch.answer
                return watch.answer

        self.options = {"plugins": [Offering(tracker_watch=Tracker)], "trackers": {"watch": True}}


class Channel:
    """A notifier that keeps what it is given, or raises what the test sets."""

    def __init__(self, name="phone", takes_replies=True, **attributes):
        self.received, self.failure, self.tries = [], None, 0
        channel = self

        class Notifier:
            def send(self, message):
                channel.tries += 1
                if channel.failure:
                    raise channel.failure
                channel.received.append(message)

        for key, value in (attributes | {"takes_replies": takes_replies}).items():
            setattr(Notifier, key, value)
        self.plugin = Offering(**{f"notifier_{name}": Notifier})
        self.options = {"plugins": [self.plugin], "notifiers": {name: True}}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=20):
    deadline = monotonic() + seconds
    while not (result := condition()):
        assert monotonic() < deadline, "timed out"
        sleep(0.1)
    return result


def facts(folder):
    """All that an export holds, but the days, which depend on when it is taken."""
    with Coach.open(folder) as coach:
        return tables(coach, at(MONDAY, "12:00")) | {"days": None}
