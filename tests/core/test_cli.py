import subprocess
import sys
from datetime import datetime

import pytest

from scop_core import Coach


@pytest.fixture
def ada(scop):
    """Set up in Paris, where it is Monday at 10:00. Under classic, her first day has a reminder."""
    scop("init", "ada", "--timezone", "Europe/Paris", "--yes")
    settings = scop.home / "ada/settings.toml"
    settings.write_text(settings.read_text().replace('preset = "adaptive"', 'preset = "classic"'))
    return scop


def test_init_writes_private_settings_with_a_fresh_seed(ada):
    ada("init", "bob", "--yes")
    paths = [ada.home / name / "settings.toml" for name in ("ada", "bob")]
    assert [path.stat().st_mode & 0o777 for path in (paths[0], paths[0].parent)] == [0o600, 0o700]
    assert len({Coach.open(path.parent).settings.seed for path in paths}) == 2
    assert "already set up" in ada("init", "ada", "--yes", fails=True)


def test_init_asks_again_after_a_wrong_answer(scop):
    answers = [
        "Zoé",
        "Europe/Pari",
        "Europe/Paris",
        "fr",
        "18:00-01:00",
        "Saturday, sunday",
        "three",
    ]
    answers += ["3", "nonsense", 'json://127.0.0.1/a"b']
    output = scop("init", typed="\n".join(answers) + "\n")
    assert 'Did you mean "Europe/Paris"?' in output
    assert "cannot read URL number 1" in output
    with Coach.open(scop.home / "Zoé") as coach:
        settings = coach.settings
        assert (settings.language, settings.weekly_goal) == ("fr", 3)
        assert settings.rest_days == ("saturday", "sunday")
        assert coach.setup.secrets == ('json://127.0.0.1/a"b',)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["today"], "scop init"),
        (["run"], "scop init"),
        (["init"], "--yes"),
        (["init", "../up", "--yes"], "cannot be a name"),
        (["init", "plugins", "--yes"], "cannot be a name"),
        (["init", "--timezone", "Europe/Pari", "--yes"], "Europe/Paris"),
    ],
)
def test_mistakes_before_anyone_is_set_up(scop, words, advice):
    assert advice in scop(*words, fails=True)
    assert not scop.home.exists()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--person adda today", 'Did you mean "ada"'),
        ("log 0", "above 0"),
        ("log 4x", "not a length"),
        ("log 30 --undo", "alone"),
        ("log --at 19pm", "not a time"),
        ("today --person ada", "before the command"),
        ("log 30 --at 23:00", "future, on 2027-01-04 at 23:00"),
        ("log 30 --at soon", "not a day"),
        ("log 30 --at 2027-13-01T10:00", "not a date"),
        ("log --undo", "none to undo"),
        ("log --delete 7", "no workout 7"),
        ("log --delete 99999999999999999999", "--delete"),
        ("reply", "Give an answer"),
        ("reply later", "none to move"),
        ("reply done --day tomorrow", "future"),
        ("reply --undo", "no reply"),
        ("pause --until 2026-01-01", "before it starts"),
        ("pause --until 9999-12-31", "too far"),
        ("pause --days 2 --until friday", "not both"),
        ("pause --undo", "no pause"),
    ],
)
def test_a_mistake_gives_its_cause(ada, words, advice):
    assert advice in ada(*words.split(), fails=True)


def test_people_are_kept_apart(ada):
    ada("init", "bob", "--yes")
    assert "--person" in ada("workouts", fails=True)
    ada("--person", "bob", "log")
    assert [len(ada.json("--person", name, "workouts")) for name in ("ada", "bob")] == [0, 1]


def test_json_has_the_articles_fields(ada):
    today, status = ada.json("today"), ada.json("status")
    assert ada.json("today") == today
    assert ada.json("decisions") == [today]
    assert (today["day"], today["drawn_dose"], today["floor"]) == ("2027-01-04", 1, 1)
    assert list(today["propensity"]) == list(today["utilities"]) == list("0123456")
    assert len(today["times"]) == len(today["tone"]) == 1
    assert 0 < today["p0"] < 1
    assert (status["particles"], status["state"]) == (1000, today["state"])
    assert set(status["state"]["weariness"]) == {"mean", "std"}


def test_log_backdates_lists_and_undoes(ada):
    ada("log", 45, "Run", "--at", "yesterday 18:30")
    assert "does not count" in ada("log", 5, "walk", "--at", "friday")
    listed = [(each["start"], each["minutes"], each["sport"]) for each in ada.json("workouts")]
    assert listed == [
        ("2027-01-01T12:00:00+01:00", 5, "walk"),
        ("2027-01-03T18:30:00+01:00", 45, "run"),
    ]
    assert "does not count" in ada("workouts")
    ada("log", "--undo")
    assert [each["sport"] for each in ada.json("workouts")] == ["run"]


def test_a_day_from_the_command_line(ada):
    assert "is not running" in ada("today")
    ada.now = datetime.fromisoformat(ada.json("today")["instants"][0])
    (message,) = ada.json("tick")
    assert message["text"] in ada("today")
    assert "will not come again" in ada("reply", "later")
    assert "counts as a workout" in ada("reply", "done")
    assert "This week: 1 workout" in ada("status")
    assert message["tone"] in ada("decisions")


def test_tick_prints_messages_when_no_notifier_is_chosen(ada):
    ada.now = datetime.fromisoformat(ada.json("today")["instants"][0])
    assert "[ada] " in ada("tick")


def test_today_shows_what_will_become_of_the_plan(ada):
    ada("today")
    ada("log")
    assert "to become congratulations" in ada("today")
    ada("pause", "illness", "--from", "saturday", "--until", "wednesday")
    assert "to be cancelled: you are ill" in ada("today")
    assert [(p["first"], p["last"]) for p in ada.json("status")["pauses"]] == [
        ("2027-01-02", "2027-01-06")
    ]
    ada("resume")
    assert ada.json("status")["pauses"] == []
    assert "Monday 11 January" in ada("pause", "holiday", "--from", "next monday")


def test_plugins_shows_what_is_in_use_even_beside_a_broken_one(ada):
    (ada.home / "plugins").mkdir()
    (ada.home / "plugins/bad.py").write_text("1 / 0")
    listing = ada.json("plugins")
    in_use = {brick["name"]: brick["in_use"] for brick in listing["bricks"]}
    assert (in_use["ordinal"], in_use["apprise"]) == (True, False)
    assert "ZeroDivisionError" in listing["failures"]["bad.py"]
    assert all("bad.py" in ada(command) for command in ("plugins", "status", "today"))


def test_json_is_alone_on_standard_output_whatever_a_plugin_prints(ada):
    (ada.home / "plugins").mkdir()
    noisy = "from scop_core import *\nprint('loading')\n@hookimpl\ndef dose_drawn(): print('drawn')"
    (ada.home / "plugins/noisy.py").write_text(noisy)
    assert ada.json("today")["day"] == "2027-01-04"


def test_today_loads_no_slow_library(ada):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); "
    script += "from scop_core.cli.main import main; main()"
    command = [sys.executable, "-c", script, "--home", ada.home, "today"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in modules
    assert not {"apprise", "apscheduler", "tabulate", "requests"} & set(modules)


def test_two_workouts_on_a_day_both_stand_and_a_correction_can_be_undone(ada):
    ada("log", "20min", "swim", "--at", "thursday")
    ada("log", "swim", "1h", "--at", "thursday")
    assert "counts once" in ada("log", 25, "swim", "--at", "thursday 12:00")
    ada("log", "--undo")
    listed = [(each["start"][11:16], each["minutes"]) for each in ada.json("workouts")]
    assert listed == [("12:00", 20), ("12:00", 60)]


def test_a_typo_in_the_settings_does_not_stop_the_person_from_being_heard(ada):
    ada("tick")
    settings = ada.home / "ada/settings.toml"
    good = settings.read_text()
    settings.write_text(f"{good}max_per_dy = 1\n")
    assert "max_per_day" in ada("status", fails=True)
    assert "last good settings" in ada("pause", "illness")
    settings.write_text(good)
    assert ada.json("status")["pauses"][0]["reason"] == "illness"


def test_a_faulty_url_is_shown_and_stops_no_other_channel(ada):
    with (ada.home / "ada/settings.toml").open("a") as settings:
        settings.write('[notifiers]\napprise.urls = ["maito://127.0.0.1"]\nconsole = true\n')
    assert "cannot read URL number 1" in ada("status")
    assert "[ada] Your settings have a mistake" in ada("tick", fails=True)


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("holiday --from friday --until sunday", ["2027-01-08", "2027-01-10"]),
        ("holiday --from friday --until tuesday", ["2027-01-08", "2027-01-12"]),
        ("--from friday --days 2", ["2027-01-08", "2027-01-09"]),
        ("illness --from friday --until tuesday", ["2027-01-01", "2027-01-05"]),
    ],
)
def test_a_holiday_looks_ahead_and_an_illness_back(scop, words, days):
    scop("init", "--timezone", "UTC", "--yes")
    scop("pause", *words.split())
    (pause,) = scop.json("export")["pauses"]
    assert [pause["first"], pause["last"]] == days
    assert ("stands" in scop("resume")) == (days[0] > "2027-01-04")


def test_today_shows_what_was_said_since_the_plan(scop):
    scop("init", "--timezone", "UTC", "--yes")
    scop("today")
    scop("reply", "done")
    shown = scop("today")
    assert "You have trained today" in shown and "09:00  you said Done" in shown


def test_a_forgotten_hookimpl_is_named(scop):
    (scop.home / "plugins").mkdir(parents=True)
    (scop.home / "plugins/mine.py").write_text("def register_bricks(register): pass")
    assert "@hookimpl" in scop.json("plugins")["failures"]["mine.py"]


@pytest.mark.parametrize(
    ("words", "logged"),
    [
        ("2 hours run yesterday 6:30 pm", ["2027-01-03T18:30", 120, "run"]),
        ("1 h 30 ride yesterday 12am", ["2027-01-04T00:00", 90, "ride"]),
        ("45 min swim 7am", ["2027-01-04T07:00", 45, "swim"]),
        ("5 km run", "not a length"),
        ("45 run tomorrow", "in the future"),
    ],
)
def test_a_log_is_read_as_it_was_meant_or_refused(scop, words, logged):
    scop("init", "--timezone", "UTC", "--yes")
    if isinstance(logged, str):
        assert logged in scop("log", *words.split(), fails=True)
        return
    scop("log", *words.split())
    (workout,) = scop.json("workouts")
    assert [workout["start"][:16], workout["minutes"], workout["activity"]] == logged


def test_init_takes_short_hours_and_days(scop):
    scop("init", "ada", "--timezone", "UTC", typed="\n9-5\n1-9pm\n8-21\nWed, sun\n\nnone\n")
    settings = scop.json("today")["settings"]
    assert settings["window"]["monday"] == "08:00-21:00"
    assert settings["rest_days"] == ["wednesday", "sunday"]


@pytest.mark.parametrize("day", ["today", "yesterday"])
def test_workouts_with_no_time_stay_apart_and_are_given_none(scop, day):
    scop("init", "--timezone", "UTC", "--yes")
    for minutes in (30, 45, 45):
        assert "from" not in scop("log", minutes, "run", day)
    assert [each["minutes"] for each in scop.json("workouts")] == [30, 45]
