"""Nothing that users can set or call is missing from the manual."""

import json
import re

import attrs
import click
import pytest

from scop_adapters.mqtt.discovery import SENSORS
from scop_core import ORDERS, Decision, Settings
from scop_core.cli.main import scop
from scop_core.host import Host
from scop_core.settings.options import options_of
from scop_core.settings.values import converter
from scop_lab.command import lab
from tests.helpers import ROOT
from tests.manual.pages import PAGES

BUILT_IN = ("scop_core", "scop_plugins", "scop_adapters", "scop_lab")
OFFERS = [o for o in Host().offers if o.plugin in BUILT_IN and o.kind not in ("preset", "reader")]


def default_cell(field):
    return f"`{json.dumps(converter.unstructure(field.default))}`"


def test_each_option_of_the_lab_is_documented():
    options = {p.opts[0] for command in lab.commands.values() for p in command.params}
    assert {each for each in options if f"`{each}" not in PAGES["lab"] + PAGES["arena"]} == set()


def test_each_key_of_a_request_and_each_sensor_is_documented():
    keys = {key for order in ORDERS.values() for key in options_of(order)}
    assert {key for key in keys | set(ORDERS) if f"`{key}`" not in PAGES["api"]} == set()
    assert {key for key in SENSORS if f"`{key}`" not in PAGES["channels"]} == set()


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
