"""The manual's code and settings run as they are written."""

import ast
import re
import sys
import tomllib
from types import ModuleType

import jinja2
import pytest
import yaml

import scop_example
from scop_core import Coach
from scop_core.testing import check_brick
from tests.helpers import BASE, DAY, MONDAY, ROOT, Channel, at, make_coach, open_coach, run_days
from tests.lab.lives import trained_file
from tests.manual.pages import PAGES, blocks
from tests.service import add_person

SETTINGS_PAGES = ("settings", "channels", "running", "adaptive", "effects")


def run_examples(page):
    module = sys.modules[f"docs_{page}"] = ModuleType(f"docs_{page}")
    exec("\n".join(blocks(page, "python")), vars(module))
    return module


def test_the_api_example_runs():
    assert run_examples("architecture").messages[0].kind == "reminder"


def test_the_lab_example_runs():
    assert run_examples("lab").info == {"sent": True}


def test_the_arenas_example_family_can_be_entered(scop):
    (scop.home / "plugins").mkdir(parents=True)
    (scop.home / "plugins/owls.py").write_text(blocks("arena", "python")[0])
    found = scop.json("lab", "arena", "--family", "owls", "--people", 3, "--weeks", 10, "--jobs", 2)
    added = {
        k: v["added_workouts"]["mean"] for k, v in found["families"]["owls"]["entrants"].items()
    }
    assert added["adaptive"] > added["fixed"] == 0


def test_the_estimators_example_finds_its_effect():
    (effect,) = run_examples("effects").fit.effects
    assert effect.ci95_low < 0.3 < effect.ci95_high < 0.5


def test_the_plugin_examples_run(tmp_path, capsys):
    examples = run_examples("plugins")
    inbox = examples.Inbox(open_coach(tmp_path).setup.person)
    (message,) = run_days(make_coach("09:00", plugins=[examples]), MONDAY, 1)
    inbox.send(message)
    assert (tmp_path / "inbox.txt").read_text() == f"{message.text}\n"
    (coach := make_coach()).log_workout(at(MONDAY, "09:00"), 30, "<b>")
    assert "&lt;b&gt;" in examples.Sports().html(coach, None)
    assert "me Left alone" in capsys.readouterr().out


def test_the_web_examples_pass_the_kit_and_a_refusal_does_not(stand_in):
    examples = run_examples("plugins")
    stand_in.routes["/visits"] = [{"id": 1, "start": "2026-11-03T18:30+01:00", "minutes": 40}]
    check_brick("tracker", examples.Gym, url=f"{stand_in.url}/visits", token="hunter2")
    assert stand_in.requests[0].headers["Authorization"] == "Bearer hunter2"
    check_brick("notifier", examples.Webhook, url=f"{stand_in.url}/visits")
    with pytest.raises(AssertionError, match="answered 404"):
        check_brick("notifier", examples.Webhook, url=stand_in.url)


def test_the_example_channel_hears_a_reply(scop):
    add_person(scop.home, notifiers={"pigeonhole": True})
    examples = (code for code in blocks("plugins", "python") if "Inbox" in code)
    code = "import attrs\nfrom scop_core import hookimpl\ncheck_brick = print\n" + "".join(examples)
    code += "@hookimpl\ndef register_bricks(register): register.notifier('pigeonhole', Pigeonhole)"
    (scop.home / "plugins/pigeonhole.py").write_text(code)
    scop("tick")
    (scop.home / "ada/replies").mkdir()
    token = (scop.home / "ada/inbox.txt").read_text().partition("Done: ")[2].split()[0]
    (scop.home / "ada/replies/1").write_text(token)
    scop("tick")
    assert len(scop.json("workouts")) == 1


def test_the_tutorial_works_as_written(scop):
    scop("init", "--timezone", "UTC", "--yes")
    (scop.home / "plugins").mkdir()
    (scop.home / "plugins/two_days.py").write_text(blocks("plugins", "python")[0])
    (scop.home / "plugins/total.py").write_text(
        "from scop_core import hookimpl\n" + blocks("plugins", "python")[-1]
    )
    with (scop.home / "me/settings.toml").open("a") as settings:
        settings.write(blocks("plugins", "toml")[0])
    for day in ("friday", "saturday", "sunday"):
        scop("log", "--at", day)
    assert "No reminder, because you trained 3 days in a row." in scop("today")
    assert scop("total") == "90.0\n"


@pytest.mark.parametrize(
    "text",
    [
        *(block for page in SETTINGS_PAGES for block in blocks(page, "toml")),
        (ROOT / "config/settings.toml").read_text("utf-8"),
    ],
)
def test_example_settings_are_valid(text):
    coach = Coach.in_memory({"timezone": "UTC"} | tomllib.loads(text))
    coach.setup.check_adapters()
    assert coach.plan(at(MONDAY + DAY, "17:30")).available


def test_the_wording_and_csv_examples_are_valid(scop, tmp_path):
    scop("init", "--yes")
    (scop.home / "me/wording.toml").write_text(blocks("settings", "toml wording")[0])
    (tmp_path / "log.csv").write_text(blocks("sources", "csv")[0])
    assert "2 workouts added" in scop("import", tmp_path / "log.csv")


@pytest.mark.parametrize("text", blocks("sources", "toml"))
def test_example_trackers_are_valid(text):
    setup = Coach.in_memory({"timezone": "UTC"} | tomllib.loads(text)).setup
    assert (bool(setup.trackers or "sports" in text), setup.broken) == (True, {})


def test_the_example_reader_reads(scop, tmp_path):
    scop("init", "--yes")
    (scop.home / "plugins").mkdir()
    (code,) = (block for block in blocks("plugins", "python") if "ROWLOG" in block)
    code += "from scop_core import hookimpl\n@hookimpl\n"
    code += "def register_bricks(register): register.reader('rowlog', RowingLog)"
    (scop.home / "plugins/rowing.py").write_text(code)
    (tmp_path / "erg.txt").write_text("ROWLOG\n2026-11-03T18:30 1800\nbad")
    assert "1 workout added, 1 not read" in scop("import", tmp_path / "erg.txt", fails=True)


def test_the_labs_setting_puts_a_trained_policy_to_use(tmp_path):
    trained_file(tmp_path)
    coach = open_coach(tmp_path, **tomllib.loads(blocks("lab", "toml")[0]))
    assert coach.plan(at(MONDAY, "08:00")).policy_stamp


def test_the_example_packages_readme_works(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "workouts.json").write_text(blocks("example", "json")[0])
    settings = BASE | tomllib.loads(blocks("example", "toml")[0])
    coach = Coach.in_memory(settings, plugins=[scop_example])
    coach.tick(at(MONDAY, "08:00"))
    assert [each.sources for each in coach.workouts()] == [("json_file:a1",)]


def test_home_assistants_automation_carries_a_buttons_token_back():
    automation, phone = yaml.safe_load(blocks("channels", "yaml")[0]), Channel()
    run_days(make_coach("09:00", **phone.options), MONDAY, 1)
    (letter,), (branches,) = phone.received, automation["actions"]

    def render(template, **trigger):
        return jinja2.Template(template).render(trigger=trigger)

    shown = render(branches["then"][0]["data"]["data"]["actions"], payload_json=letter)
    pressed = {"data": ast.literal_eval(shown)[0]}
    assert pressed["data"]["title"] == "Done"
    assert render(branches["else"][1]["data"]["payload"], event=pressed) == letter.buttons[0].token


def test_no_page_has_a_kind_of_example_that_is_not_tried():
    tried = {
        "python": ("architecture", "arena", "effects", "lab", "plugins"),
        "toml": (*SETTINGS_PAGES, "plugins", "sources", "lab", "example"),
        "toml wording": ("settings",),
        "csv": ("sources",),
        "yaml": ("channels",),
        "json": ("example",),
        "ini": ("plugins",),  # as the example package has it
        "sh": PAGES,  # by test_commands.py
        "text": PAGES,  # equations, output, and other programs' settings
    }
    found = {(kind, page) for page in PAGES for kind in re.findall("```(.+)", PAGES[page])}
    assert {(kind, page) for kind, page in found if page not in tried.get(kind, ())} == set()
