import csv
import sqlite3
from datetime import datetime, timedelta

import pytest

CLEAN = "start,minutes,sport\n2026-11-03T18:30,45,run\n2026-11-25T07:05,90.5,ride\n"
EXPECTED = [("2026-11-03T18:30:00+01:00", 45, "run"), ("2026-11-25T07:05:00+01:00", 90.5, "ride")]


@pytest.fixture
def load(scop, tmp_path):
    scop("init", "--timezone", "Europe/Paris", "--yes")

    def load(content, *options, fails=False):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        output = scop("import", path, *options, fails=fails)
        return output, [(w["start"], w["minutes"], w["sport"]) for w in scop.json("workouts")]

    return load


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN + CLEAN,
        "Fecha,Hora,Hours,Minutes,Seconds,Deporte\n2026-11-03,18.30,0,45,,Carrera\n"
        "2026-11-04,,,n/a,,\n2026-11-05,,,30,,Rest day\n2026-11-25,7.05am,1,30,30,Bici\n"
        "2026-11-29,,2,15,,Weekly total\n",
        "date,time,end,sport\nmar. 3 nov. 2026,18:30-19:15,,run\n2026-11-25,07:05,08:35:30,ride\n",
        'start,seconds,sport\n,s,\n46329.7708333,"2,700",run\nNovember\n46351.2951389,5 430,ride\n'
        "Total,8130,\n",
        "Jour;Début;Fin;Activité\nmardi 3 novembre 2026;18h30;19h15;Course\n04/11/2026;;;repos\n"
        "25 nov. 2026;07:05;08:35:30;Vélo\n",
        CLEAN.replace("T18:30", " 19:30 UTC+2").replace("T07:05", " 01:05 GMT-0500"),
        CLEAN.replace("90.5", "9.05E+01"),
        CLEAN.replace("T18:30", " 18.30").replace("T07:05", " 7.05 am"),
        CLEAN.replace("2026-11-03T", "3. 11. 2026 ").replace("2026-11-25T", "25. 11. 2026 "),
        CLEAN.replace("2026-11-03T", "3 / 11 / 26 ").replace("2026-11-25T", "25 11 2026 "),
        "date,time,minutes,sport\n46329,18:30,45,run\n46351,07:05,90.5,ride\n",
        "Log;;\n\nSTART; Minutes ;Sport\n;;\n03.11.2026 18:30;45;Run\n25.11.2026 7:05;90,5;RIDE\n",
        'sport,note,"minutes",start\n'
        'ride,"a, b\nc",1:30:30,11/25/26 7:05 AM\nrun,,45 min,11/3/26 6:30 PM',
        "Date,Time,Duration (min),Activity\n"
        "3 Nov 2026,18:30,0:45,run\n2026/11/25,07:05,1h30.5,ride\n",
        "start,minutes,sport\n2026-11-03T17:30Z,45,run\n2026-11-25 01:05:00 -0500,90.5,ride\n",
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(load, text):
    assert instants(load(text)[1]) == instants(EXPECTED)


def instants(workouts):
    return [(datetime.fromisoformat(start), *rest) for start, *rest in workouts]


def test_rows_with_no_time_stay_on_their_day_and_each_counts(load, scop):
    load("start,minutes\n2026-11-03,30\n2026-11-03,30\n")
    listed = [(each["day"], each["start"][11:16]) for each in scop.json("workouts")]
    assert listed == [("2026-11-03", "12:00"), ("2026-11-03", "12:00")]


def test_an_ambiguous_date_is_not_guessed(load):
    text = "start,minutes,sport\n03/11/2026 18:30,45,run\n"
    output, workouts = load(text, fails=True)
    assert ("--date-order" in output, workouts) == (True, [])
    assert load(text, "--date-order", "dmy")[1] == EXPECTED[:1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("yesterday,30,run", "not a date"),
        ("2026-11,30,run", "not a date"),
        ("18:30,30,run", "not a date"),
        ("2026-02-30T10:00,30,run", "not a date"),
        ("2026-11-10 10:00 EST,30,run", "ambiguous"),
        ("2026-11-10 08:00-09:00,30,run", "a range or an offset"),
        ("2026-11-10T18:30-19:15,30,run", "over 14 hours"),
        ("10 Nov 2026 10:00 +99:00,30,run", "over 14 hours"),
        ("2026-11-10+01:00,30,run", "not a date"),
        ("101126,30,run", "not a date"),
        (f"10 Nov 2026 10:{'9' * 40},30,run", "not a date"),
        ("0202-11-10T10:00,30,run", "year 202"),
        ("2062-11-10T10:00,30,run", "future"),
        ("2026-11-10T10:00,long,run", "not a length"),
        ("2026-11-10T10:00,,run", "no length"),
        ("2026-11-10T10:00,-5,run", "not a length"),
        ("2026-11-10T10:00,1:30,run", "hours or minutes"),
        ("2026-11-10T10:00,45:30:00,run", "hours or minutes"),
        ("2026-11-10T10:00,1500 m,swim", "metres"),
        ("26-11-10,30,run", "year first or last"),
        (",30,run", "no date"),
        ("2026-11-10T10:00,99999,run", "at most"),
        ("2026-11-10T10:00,45,5,run", "more cells"),
        ('2026-11-10T10:00,30,"run', "quotes"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_the_rest_is_kept(load, row, cause):
    header, first, second = CLEAN.splitlines()
    output, workouts = load("\n".join([header, first, "", row, second]), fails=True)
    assert "log.csv, line 4: " in output
    assert cause in output
    assert workouts == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("date,minutes,date,minutes\n2026-11-03,30,2026-12-03,40", "side by side"),
        ("date,start,end\n2026-11-03,11:30,1:00", "or PM"),
        ("a,b\n1,2", "No header"),
        ("start,duration\n2026-11-03,2700\n", "look like seconds"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_bad_file_is_named(load, content, cause):
    assert cause in load(content, fails=True)[0]


def test_a_missing_file_stops_no_other(load, scop, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/LOG.CSV").write_text(CLEAN)
    report = scop.json("import", tmp_path / "absent.csv", tmp_path / "folder", fails=True)
    assert (report["added"], len(report["faults"])) == (2, 1)


def test_importing_twice_changes_nothing_and_sends_nothing(load, scop):
    text = CLEAN + "2026-11-03T18:30,44,run\n"
    dumps = []
    for _ in range(2):
        assert load(text)[1] == EXPECTED
        dump = sqlite3.connect(scop.home / "me/coach.db").iterdump()
        dumps.append([line for line in dump if '"files"' not in line])  # it was saved again
    assert dumps[0] == dumps[1]
    assert scop.json("decisions") == []


@pytest.mark.slow
def test_every_real_history_imports_whole(histories, scop):
    for path in histories:
        scop("init", path.stem, "--timezone", "Europe/Paris", "--yes")
        scop("--person", path.stem, "import", path)
        rows = list(csv.DictReader(path.read_text().splitlines()))
        starts = {each["start"][:16] for each in scop.json("--person", path.stem, "workouts")}
        assert starts <= {row["start"] for row in rows}
        assert len(starts) >= len(rows) - 3  # a few rows overlap another, and merge with it


def test_importing_again_after_a_change_of_zone_doubles_and_revives_nothing(load, scop):
    load(CLEAN)
    scop("log", "--delete", 2)
    settings = scop.home / "me/settings.toml"
    settings.write_text(settings.read_text().replace("Europe/Paris", "America/New_York"))
    assert load(CLEAN)[1] == EXPECTED[:1]
    assert load(CLEAN.replace(",45,", ",50,"))[1] == [(EXPECTED[0][0], 50, "run")]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("2026-12-24,60,swim\n2026-12-24,30,run", [(30, "run"), (60, "swim")]),
        ("2026-12-24,30,run\n2026-12-24,20,ride", [(20, "ride"), (30, "run")]),
        ("2026-12-24,20,swim\n2026-12-24 19:00,30,run", [(20, "swim"), (30, "run")]),
        ("2026-12-25,15,run", [(15, "run"), (20, "swim"), (30, "run")]),
    ],
)
def test_editing_a_typed_log_corrects_it_and_never_doubles_or_loses(load, edited, expected):
    load("date,minutes,sport\n2026-12-24,20,swim\n2026-12-24,30,run\n")
    assert sorted(each[1:] for each in load(f"date,minutes,sport\n{edited}\n")[1]) == expected


def test_deleting_an_untimed_row_hides_no_other_workout_and_can_be_undone(load, scop):
    load("date,minutes,sport\n2026-12-24,20,swim\n")
    scop("log", "--delete", 1)
    output, workouts = load("date,minutes,sport\n2026-12-24,20,swim\n2026-12-24 12:02,40,run\n")
    assert ("1 deleted by you earlier" in output, [each[2] for each in workouts]) == (True, ["run"])
    scop("log", "--undo")
    assert len(scop.json("workouts")) == 2


def test_an_import_can_be_taken_back(load, scop):
    load(CLEAN)
    scop.now += timedelta(minutes=1)
    load(CLEAN.replace(",45,", ",50,") + "03/10/2026 18:30,45,run\n", "--date-order", "mdy")
    scop.now += timedelta(minutes=1)
    scop("import", "--undo")
    assert [workout["minutes"] for workout in scop.json("workouts")] == [45, 90.5]
    assert "no import" in scop("import", "--undo", fails=True)


def test_bare_dates_written_as_midnight_and_told_that_morning_keep_their_day(load, scop):
    load("date,distance,time\n2026-10-05 00:00:00,5,0:30:00\n2027-01-04 00:00:00,5,0:31:00\n")
    assert [each["day"] for each in scop.json("workouts")] == ["2026-10-05", "2027-01-04"]
    assert "you have trained today" in scop("today")
