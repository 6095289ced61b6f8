"""Measures the page, for docs/figures.md. Usage: python -m tests.benchmarks.page"""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from pathlib import Path
from time import sleep

import psutil
import requests

from scop_core import Coach
from tests.benchmarks.run import DAY, make_home, show, side_by_side, timed
from tests.helpers import MINUTE, wait_for, write_settings
from tests.service import Service, daytime_zone

NOW = datetime.now(UTC)
VIEWS = (
    "/",
    f"/history?month={NOW - 40 * DAY:%Y-%m}",
    f"/day/{NOW - 40 * DAY:%Y-%m-%d}",
    "/progress",
    "/effects",
    "/health",
)
EACH_MINUTE = """
from scop_core import Plans, hookimpl

class EachMinute:
    def propose(self, morning):
        return Plans(morning.room, {tuple(morning.room.minutes[1:4].tolist()): 1}).proposal()

@hookimpl
def register_bricks(register):
    register.policy("each_minute", EachMinute)
"""


def signed_in(service):
    site, _, token = (
        service.command("page", "--port", str(service.port)).strip().partition("/signin#")
    )
    session = requests.Session()
    session.post(f"{site}/signin", {"token": token}).raise_for_status()
    return lambda path: session.get(site + path)


def views(long, short):
    gets = [signed_in(long), signed_in(short)]
    first = [timed(partial(get, "/effects")) for get in gets]
    show("/effects, with nothing made ahead, 10 years / 1", *first, "")
    for path in VIEWS:
        times = side_by_side(
            *(partial(timed, lambda g=get, p=path: g(p).raise_for_status()) for get in gets),
            rounds=15,
        )
        show(f"{path}, 10 years / 1", *times, "at most 2")


def lateness(service):
    """Of the next reminder, in seconds."""

    def sent():
        with Coach.open(service.home / "me") as coach:
            return [
                m
                for m in coach.messages(NOW - DAY)
                if m.kind == "reminder" and m.sent_at and m.sent_at > start
            ]

    start, count = datetime.now(UTC), service.log.count("Sent reminder")
    wait_for(lambda: service.log.count("Sent reminder") > count, 130)
    return next((each.sent_at - each.due).total_seconds() for each in sent())


def under_load(service):
    """Eight visitors at once, as fast as the limit on requests lets them, around a reminder."""
    quiet, stopping, answers = lateness(service), threading.Event(), []

    def visit(get):
        for path in cycle(VIEWS):
            if stopping.is_set():
                return
            answers.append(get(path).status_code)

    gets = [signed_in(service) for _ in range(8)]
    sleep((MINUTE.seconds - 3 - datetime.now(UTC).second) % 60)
    with ThreadPoolExecutor(len(gets)) as pool:
        pool.map(visit, gets)
        busy = lateness(service)
        stopping.set()
    print(
        f"A reminder is {quiet:.3f} s late with no visitor, and {busy:.3f} s among "
        f"{len(answers)} requests ({set(answers)})"
    )


def main(scratch):
    end = NOW.replace(hour=6, minute=0, second=0, microsecond=0) - 2 * DAY
    homes = [make_home(scratch / str(days) / "home", days, end) for days in (3650, 365)]
    (homes[0] / "plugins").mkdir()
    (homes[0] / "plugins/each_minute.py").write_text(EACH_MINUTE)
    eager = {"policy": "each_minute", "spacing_minutes": 1, "rest_days": [], "max_per_week": 99}
    for home in homes:
        (home / "plugins").exists() or (home / "plugins").symlink_to(homes[0] / "plugins")
        write_settings(
            home / "me",
            {"timezone": daytime_zone(), "seed": 1, **eager, "shield": {"overload": False}},
        )
    with Service(homes[0]) as long, Service(homes[1]) as short:
        for service in (long, short):
            service.start()
            wait_for(lambda s=service: (s.home / "me/heartbeat").exists())
        views(long, short)
        sizes = (psutil.Process(each.process.pid).memory_info().rss for each in (long, short))
        show("The service's memory by then, 10 years / 1", *sizes, "", 1e-6, "MB")
        under_load(long)
        long.stop(), short.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        main(Path(place))
