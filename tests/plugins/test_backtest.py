import math

import pytest

from tests.benchmarks import forecasts
from tests.helpers import DAY, MONDAY, at, open_coach, run_days

OFFSETS = [n for n in range(300, 0, -1) if (MONDAY - n * DAY).weekday() in (1, 4) and n % 5]


def write_log(path, offsets=OFFSETS):
    path.write_text(
        "start,minutes,sport\n" + "".join(f"{MONDAY - n * DAY}T18:30,40,run\n" for n in offsets)
    )
    return path


def test_each_score_is_that_of_a_coach_asked_each_morning(scop, tmp_path):
    scop("init", "--yes", "--timezone", "Europe/Paris")
    found = scop.json("backtest", write_log(tmp_path / "log.csv", OFFSETS[:12]))
    own, averages, average = [], [], 0.35
    with open_coach(tmp_path / "twin", preset="adaptive") as coach:
        for offset in range(OFFSETS[0], OFFSETS[11] - 1, -1):
            day, trained = MONDAY - offset * DAY, offset in OFFSETS
            chance = coach.forecast(at(day, "07:00")).chance(0)
            own.append(-math.log(chance if trained else 1 - chance))
            averages.append(-math.log(average if trained else 1 - average))
            average += 0.05 * (trained - average)
            coach.import_workouts([], at(day, "23:00"), logs=[(at(day, "05:00"), at(day, "23:00"))])
            if trained:
                coach.log_workout(at(day, "18:30"), 40)
    expected = {"coach": sum(own) / len(own), "moving_average": sum(averages) / len(own)}
    assert (found["days"], found["log_loss"]) == (len(own), pytest.approx(expected))
    assert sum(each["days"] for each in found["calibration"]["coach"]) == len(own)
    assert scop.json("workouts") == []


def test_your_own_history_is_scored_without_its_unknown_and_paused_days(scop, tmp_path):
    scop("init", "--yes", "--timezone", "Europe/Paris")
    assert "no day to score" in scop("backtest", fails=True)
    scop("import", write_log(tmp_path / "log.csv", OFFSETS[:-5]))
    with open_coach(scop.home / "me", preset="adaptive") as coach:
        run_days(coach, MONDAY, 10)
        coach.pause(MONDAY, MONDAY + 2 * DAY, at(MONDAY + 10 * DAY, "05:00"))
    scop.now += 10 * DAY
    adaptive, classic = scop.json("backtest"), scop.json("backtest", "--with", "preset=classic")
    assert adaptive["days"] == OFFSETS[0] - OFFSETS[-6] + 1 + 7
    assert adaptive["log_loss"]["coach"] < 0.7 * classic["log_loss"]["coach"]
    assert scop.json("backtest", "--with", "min_minutes=60")["log_loss"]["moving_average"] < 0.1
    assert "better than a moving average" in scop("backtest")
    assert (scop.home / "me/backtest.png").read_bytes().startswith(b"\x89PNG")


def test_a_folder_holds_a_person_in_each_file_and_needs_no_home(scop, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    write_log(folder / "a.csv"), write_log(folder / "b.csv", OFFSETS[::3])
    (folder / "notes.md").write_text("# Notes")
    found = scop.json("backtest", folder)
    assert found["log_loss"]["coach"] == pytest.approx(
        sum(each["log_loss"]["coach"] for each in found["logs"]) / 2
    )
    assert not scop.home.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start,minutes\n", "holds no workout"),
        ("start,minutes\n2026-01-01 10:00,40\n2026-01-02 10:00,x\n", "line 3"),
    ],
)
def test_a_faulty_log_is_refused(scop, tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text)
    assert cause in scop("backtest", tmp_path / "log.csv", fails=True)


@pytest.mark.slow
def test_real_people_are_forecast_better_than_by_a_moving_average(scop, histories):
    found = scop.json("backtest", histories[0].parent)["log_loss"]
    assert found["moving_average"] == pytest.approx(0.399, abs=0.001)
    tables = [forecasts.table(forecasts.days_of(path)) for path in histories]
    assert found["coach"] <= forecasts.left_out_loss(tables) <= 0.390
