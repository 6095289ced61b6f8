"""The manual's examples run, and nothing that users can set or call is missing from it."""

import json
import re
import sys
import tomllib
from types import ModuleType

import attrs
import click
import pytest

from scop_adapters.mqtt.discovery import SENSORS
from scop_core import ORDERS, Coach, Decision, Settings
from scop_core.cli.main import scop
from scop_core.host import Host
from scop_core.settings.options import options_of
from scop_core.settings.values import converter
from scop_lab.command import lab
from tests.helpers import DAY, MONDAY, ROOT, at, make_coach, open_coach, run_days
from tests.service import add_person

PAGES = {path.stem: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
BUILT_IN = ("scop_core", "scop_plugins", "scop_adapters", "scop_lab")
OFFERS = [o for o in Host().offers if o.plugin in BUILT_IN and o.kind not in ("preset", "reader")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def run_examples(page):
    module = sys.modules[f"docs_{page}"] = ModuleType(f"docs_{page}")
    exec("\n".join(blocks(page, "python")), vars(module))
    return module


def default_cell(field):
    return f"`{json.dumps(converter.unstructure(field.default))}`"


def test_the_api_example_runs():
    assert run_examples("architecture").messages[0].kind == "reminder"


def test_the_lab_example_runs_and_its_options_are_documented():
    assert run_examples("lab").info == {"sent": True}
    options = {p.opts[0] for command in lab.commands.values() for p in command.params}
    assert {each for each in options if f"`{each}" not in PAGES["lab"] + PAGES["arena"]} == set()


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


def test_each_key_of_a_request_and_each_sensor_is_documented():
    keys = {key for order in ORDERS.values() for key in options_of(order)}
    assert {key for key in keys | set(ORDERS) if f"`{key}`" not in PAGES["api"]} == set()
    assert {key for key in SENSORS if f"`{key}`" not in PAGES["channels"]} == set()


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
        *(
            block
            for page in ("settings", "channels", "running", "adaptive")
            for block in blocks(page, "toml")
        ),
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


@pytest.mark.parametrize("key", options_of(Settings))
def test_each_setting_is_documented_with_its_default(key):
    field = options_of(Settings)[key]
    has_plain_default = field.default not in (attrs.NOTHING, None) and key != "window"
    assert f"| `{key}` | {default_cell(field) if has_plain_default else ''}" in PAGES["settings"]


@pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: f"{offer.kind}-{offer.name}")
def test_each_brick_and_constant_is_documented(offer):
    page = PAGES[
        {"notifier": "channels", "tracker": "sources", "panel": "plugins"}.get(offer.kind, "model")
    ]
    page = PAGES["lab"] if offer.plugin == "scop_lab" else page
    page = PAGES["arena"] if offer.kind == "family" else page
    page = PAGES["adaptive"] if ".adaptive." in offer.item.__module__ else page
    assert f"`{offer.name}`" in page
    for key, field in options_of(offer.item).items():
        if origin := field.metadata.get("origin"):
            section = page.partition(f"{offer.kind} `{offer.name}`")[2].partition("\n#")[0]
            assert f"| `{key}` | {default_cell(field)} | {origin} |" in section
        else:
            assert f"`{key}`" in page


def test_each_command_option_hook_and_field_is_documented(tmp_path):
    context = click.Context(scop)
    context.params["home"] = tmp_path
    commands = {name: scop.get_command(context, name) for name in scop.list_commands(context)}
    options = {
        p.opts[0] for c in commands.values() for p in c.params if isinstance(p, click.Option)
    }
    fields = {f"`{field.name}`" for field in attrs.fields(Decision)}
    wanted = {f"scop {name}" for name in commands} | options | fields
    assert {
        each for each in wanted if each not in PAGES["commands"] + PAGES["effects"] + PAGES["arena"]
    } == set()
    assert {hook for hook in Host().hooks if f"`{hook}`" not in PAGES["plugins"]} == set()


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
                ]
