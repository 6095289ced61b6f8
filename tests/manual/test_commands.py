"""The manual's shell examples run as they are written, though on less work."""

import importlib
import json
import re
import shlex
import subprocess

import numpy as np
import pytest

from scop_core.running.service import Service
from tests.adapters.test_garmin import garmin  # noqa: F401
from tests.helpers import DAY, at, facts, open_coach, run_days, wait_for
from tests.lab.samples import meteo_answer
from tests.manual.pages import PAGES, blocks
from tests.samples import zipped
from tests.service import SCOP

LINES = {
    page: [
        line.partition(" #")[0].strip()
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", "").splitlines()
    ]
    for page in PAGES
}
ELSEWHERE = (
    r"(python3 -m venv \S+ && \S+)?pip install",  # .ci/run installs in each of these ways
    "useradd|sudo|cp config/scop.service",  # these would change the machine
    "curl -o weather.json",  # this needs the internet
    "python -m (tests|pytest)",  # benchmarks, which take an hour
)
LESS_WORK = {
    "lab arena": "--people 2 --weeks 2 --jobs 1",
    "lab paper": "--runs 1 --weeks 200",
    "demo": "--weeks 2",
    "run": "--port 0",
}
TYPED = {"init": "ada\n\n\n\n\n\nnone\n", "garmin": "ada@example.org\nhunter2\n123456\n"}


def scop_lines(page):
    return [each.removeprefix("scop ") for each in LINES[page] if each.startswith("scop ")]


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Those that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Service, "__init__", lambda *_: None)
    monkeypatch.setattr(Service, "run", lambda _: None)
    (tmp_path / "export.zip").write_bytes(zipped({"log.csv": blocks("sources", "csv")[0].encode()}))
    (tmp_path / "LOGS").mkdir()
    starts = (f"2013-03-{day:02}T18:30,40,run\n" for day in range(1, 30, 2))
    (tmp_path / "LOGS/one.csv").write_text("start,minutes,sport\n" + "".join(starts))
    for name in ("new.toml", "my-settings.toml"):
        (tmp_path / name).write_text("max_per_day = 1")
    rows = np.random.default_rng(1).integers(0, (20, 99, 2, 2, 99, 30), (400, 6))
    header = "user,steps,send,avail,steps_before,day"
    np.savetxt(tmp_path / "trial.csv", rows, "%d", ",", header=header, comments="")
    (tmp_path / "weather.json").write_text(json.dumps(meteo_answer(24 * 240)))


def live_half_a_year(scop):
    """Within the made-up weather."""
    first = at("2013-03-04", "12:00").date()
    with (
        open_coach(scop.home / "ada", preset="adaptive", trial=True) as coach,
        coach.at_one_moment(),
    ):
        for offset in range(180):
            run_days(coach, day := first + offset * DAY, 1)
            if offset % 5 < 2:
                coach.log_workout(at(day, "18:00"), 40, now=at(day + DAY, "03:59"))
    scop.now = at(first + 180 * DAY, "03:00") + DAY / 4
    scop("export", "FOLDER", "--format", "trial")


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if scop_lines(page)])
def test_each_scop_command_runs(page, scop, files, garmin):  # noqa: F811
    if page == "sources":
        open_coach(scop.home / "ada").close()
    elif page != "README":
        live_half_a_year(scop)
    for line in scop_lines(page):
        line = line.replace("/mnt/", "").replace("20270131T030000", f"{scop.now:%Y%m%dT%H%M%S}")
        more = next((words for start, words in LESS_WORK.items() if line.startswith(start)), "")
        words = shlex.split(f"{line} {more}")
        assert scop(*words, typed=TYPED.get(words[0])) or line == "run"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["api", "channels"])
def test_each_request_to_the_service_logs_a_workout(page, service, mosquitto):
    mosquitto.start()
    service.add(notifiers=mosquitto.settings(sends=False))
    service.start()
    wait_for(lambda: "Sent reminder" in service.log)
    script = "\n".join(LINES[page]).replace("8737", str(service.port))
    script = script.replace("mosquitto_pub", f"mosquitto_pub -h 127.0.0.1 -p {mosquitto.port}")
    start = f'export SCOP_HOME="{service.home}" PATH="{SCOP.parent}:$PATH"\n'
    subprocess.run(["bash", "-ec", start + script], check=True)
    assert wait_for(lambda: facts(service.home / "ada")["workouts"])[0]["minutes"] == 45
    service.stop()


def test_every_other_line_is_tried_elsewhere_or_cannot_be():
    lines = (line for page in LINES.keys() - {"api", "channels"} for line in LINES[page])
    assert [each for each in lines if not re.match("|".join(("scop ", *ELSEWHERE)), each)] == []


@pytest.mark.parametrize("module", re.findall(r"python -m (tests[\w.]+)", PAGES["figures"]))
def test_each_benchmark_that_the_figures_name_still_loads(module):
    assert importlib.import_module(module)
