"""Measures the running service, for docs/figures.md.

Usage: python -m tests.benchmarks.serving. It needs ntfy, and takes about five minutes.
"""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil

from scop_core import Coach
from tests.benchmarks.run import SCOP, run, show, side_by_side
from tests.helpers import wait_for
from tests.servers import Ntfy
from tests.service import Service

IDLE_SECONDS = 120  # two of the service's ticks, and two of ntfy's keepalives


def household(scratch, ntfy, people):
    """Each has a reminder due at their first tick."""
    service = Service(Path(tempfile.mkdtemp(dir=scratch)) / "home")
    for number in range(people):
        name = f"p{number}"
        service.add(name, notifiers=ntfy.settings(f"{service.home.parent.name}-{name}"))
    return service


def busy_seconds(process):
    return sum(process.cpu_times()[:2])


def sent(service):
    return service.log.count("Sent reminder")


def idle(scratch, ntfy):
    services = {people: household(scratch, ntfy, people) for people in (1, 10, 100)}
    for people, service in services.items():
        service.start()
        wait_for(lambda: sent(service) == people, 60)  # noqa: B023
    sleep(5)
    processes = {people: psutil.Process(each.process.pid) for people, each in services.items()}
    before = {people: busy_seconds(each) for people, each in processes.items()}
    sleep(IDLE_SECONDS)
    for people, process in processes.items():
        share = (busy_seconds(process) - before[people]) / IDLE_SECONDS
        megabytes = process.memory_info().rss / 1e6
        print(f"Idle, a home of {people:<4}{megabytes:6.1f} MB  {share:.2%} of a core", flush=True)
        services[people].stop()


def morning_by_service(scratch, ntfy, people):
    with household(scratch, ntfy, people) as service:
        start = perf_counter()
        service.start()
        while sent(service) < people:
            sleep(0.01)
        seconds = perf_counter() - start
        service.stop()
    return seconds


def morning_by_tick(scratch, ntfy, people):
    return run(SCOP, "--home", household(scratch, ntfy, people).home, "tick")


def reply_delay(scratch, ntfy):
    """From the button's request until another process can read the reply."""
    service, delays = household(scratch, ntfy, 10), []
    service.start()
    wait_for(lambda: sent(service) == 10)
    for name in (f"p{number}" for number in range(10)):
        (reminder,) = ntfy.messages(f"{service.home.parent.name}-{name}")
        with Coach.open(service.home / name) as coach:
            start = perf_counter()
            ntfy.tap(reminder, "Not today")
            while not coach.replies():
                sleep(0.002)
            delays.append(perf_counter() - start)
    service.stop()
    print(f"A button's press is stored after {median(delays) * 1e3:.0f} ms", flush=True)


def main():
    with tempfile.TemporaryDirectory() as scratch, Ntfy(Path(scratch)) as ntfy:
        ntfy.start()
        idle(scratch, ntfy)
        for name, morning in (("scop run", morning_by_service), ("scop tick", morning_by_tick)):
            sizes = (partial(morning, scratch, ntfy, people) for people in (100, 10))
            show(
                f"{name}, a morning of 100 people / 10",
                *side_by_side(*sizes, rounds=3),
                "at most 12",
            )
        reply_delay(scratch, ntfy)


if __name__ == "__main__":
    main()
