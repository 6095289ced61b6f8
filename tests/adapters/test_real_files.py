"""Real exports from many devices and services, against their known answers."""

import json
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from scop_adapters.icalendar_events import occurrences
from scop_core import SPORTS
from tests.helpers import SHARED, at

FILES = SHARED / "files"
ENTRIES = json.loads((FILES / "expected.json").read_text("utf-8")) if FILES.is_dir() else []
ZONE = "America/Halifax"  # none of the files' own, so that a zone wrongly assumed shows

pytestmark = pytest.mark.skipif(not ENTRIES, reason="the real files in ../shared/data are absent")

SPORT_OF = {
    "run": "running Running Run trail_running Löpning Hardloopsessie 9 "
    "HKWorkoutActivityTypeRunning",
    "ride": "cycling Biking Bike Ride Radfahren Inomhuscykling Indoor Cycling",
    "swim": "swimming",
    "walk": "Walk HKWorkoutActivityTypeWalking",
    "hike": "HKWorkoutActivityTypeHiking",
    "strength": "strength strength_training",
    "yoga": "yoga",
    "other": "Other stand_up_paddleboarding_v2",
}


def instant(text):
    start = datetime.fromisoformat(text)
    return (start if start.tzinfo else start.replace(tzinfo=ZoneInfo(ZONE))).timestamp()


def entries(condition):
    return pytest.mark.parametrize(
        "entry", list(filter(condition, ENTRIES)), ids=lambda e: e["file"]
    )


@entries(lambda entry: entry["sessions"] and "triathlon" not in entry["file"])
def test_each_file_gives_its_workouts(scop, entry):
    scop("init", "--timezone", ZONE, "--yes")
    scop("import", FILES / entry["file"])
    workouts = sorted(scop.json("workouts"), key=lambda workout: instant(workout["start"]))
    assert len(workouts) == entry["sessions"]
    for workout, expected in ((workouts[0], entry["first"]), (workouts[-1], entry["last"])):
        assert instant(workout["start"]) == pytest.approx(instant(expected["start"]), abs=1)
        seconds = expected["moving_s"] or expected["elapsed_s"]
        assert workout["minutes"] * 60 == pytest.approx(
            seconds, abs=3 if "cut-off" in entry["file"] else 0.5
        )
        word = expected["sub_sport"] if expected["sport"] == "training" else expected["sport"]
        assert workout["sport"] in SPORTS
        assert word in SPORT_OF[workout["sport"]]
        if "avg_hr" in expected:
            assert workout["heart_rate"] == pytest.approx(expected["avg_hr"], abs=0.5)
        if "training_load" in expected:
            assert workout["load"] == pytest.approx(expected["training_load"], abs=0.01)
        if expected.get("local_offset_known"):
            assert workout["start"][-6:] == expected["start"][-6:]


@entries(lambda entry: "triathlon" in entry["file"])
def test_a_triathlon_is_one_workout_from_first_start_to_last_end(scop, entry):
    scop("init", "--timezone", ZONE, "--yes")
    scop("import", FILES / entry["file"])
    (workout,) = scop.json("workouts")
    first, last = entry["first"], entry["last"]
    whole = instant(last["start"]) + last["elapsed_s"] - instant(first["start"])
    assert workout["start"] == first["start"]
    assert workout["minutes"] * 60 == pytest.approx(whole, abs=0.5)
    assert workout["load"] == pytest.approx(last["training_load"], abs=0.01)


@entries(lambda entry: not entry["sessions"])
def test_a_file_with_no_workout_says_so(scop, entry):
    scop("init", "--timezone", ZONE, "--yes")
    is_foreign = entry["file"].endswith((".ics", ".json"))
    assert "no workout" in scop("import", FILES / entry["file"], fails=is_foreign)
    assert scop.json("workouts") == []


@entries(lambda entry: "calendar" in entry)
def test_each_calendar_gives_its_occurrences(entry):
    calendar, content = entry["calendar"], (FILES / entry["file"]).read_bytes()
    span = [at(calendar[key], "00:00", ZONE) for key in ("from", "until_exclusive")]
    found, _ = occurrences(content, *span, ZoneInfo(ZONE))
    listed = sorted(
        (utc_text(each.start), (each.end - each.start).total_seconds()) for each in found
    )
    assert listed == sorted(
        (utc_text(datetime.fromisoformat(start)) if "T" in start else start, seconds)
        for start, seconds in calendar["start_and_duration_s"]
    )


def utc_text(start):
    return (start.astimezone(UTC) if isinstance(start, datetime) else start).isoformat()


@pytest.mark.slow
def test_the_whole_folder_gives_the_same_workouts_twice_and_in_any_order(scop):
    def workouts(person):
        return [
            each | {"id": None, "duplicate_of": bool(each["duplicate_of"])}
            for each in scop.json("--person", person, "workouts")
        ]

    for person in ("whole", "shuffled", "reversed"):
        scop("init", person, "--timezone", ZONE, "--yes")
    scop("--person", "whole", "import", FILES)
    once = workouts("whole")
    # Less the triathlon's four further legs, and the run that two files hold. The files are from
    # different people, and two of their workouts happen to overlap.
    assert len(once) == sum(entry["sessions"] for entry in ENTRIES) - 4 - 1 - 1
    paths = [FILES / entry["file"] for entry in ENTRIES if entry["sessions"]]
    for path in random.Random(1).sample(paths, len(paths)):
        scop("--person", "shuffled", "import", path)
    scop("--person", "reversed", "import", *reversed(paths))
    for person in ("whole", "shuffled", "reversed"):
        assert scop.json("--person", person, "import", FILES)["added"] == 0
        assert workouts(person) == once
