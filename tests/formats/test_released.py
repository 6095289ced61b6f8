"""What was stored in each released format opens whole, and what is newer is refused untouched."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from scop_adapters.server.tokens import Tokens
from scop_core import Coach, ScopError, to_json
from scop_core.export import tables
from scop_core.settings.setup import FORMAT as SETTINGS_FORMAT
from scop_core.store.schema import FORMAT as DATABASE_FORMAT
from scop_lab.trained import policy_file
from tests.formats.freeze import NOW
from tests.helpers import DAY, open_coach

FIXTURES = sorted(path.parent for path in Path(__file__).parent.glob("*/coach.sql"))


def thaw(fixture, home):
    folder = shutil.copytree(fixture, home / "ada")
    with closing(sqlite3.connect(folder / "coach.db")) as db:
        db.executescript((folder / "coach.sql").read_text("utf-8"))
        db.execute("pragma journal_mode = wal")
    return folder


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def folder(request, scop):
    scop.now = NOW
    return thaw(request.param, scop.home)


def cut_to(old, new):
    """A later release may add fields."""
    if isinstance(old, dict):
        return {key: cut_to(value, new[key]) for key, value in old.items()}
    is_list = isinstance(old, list) and len(old) == len(new)
    return list(map(cut_to, old, new)) if is_list else new


def ask(folder, sql):
    with closing(sqlite3.connect(folder / "coach.db")) as db, db:
        return db.execute(sql).fetchall()


def test_its_facts_and_decisions_are_all_there(folder):
    held = json.loads((folder / "held.json").read_text())
    with Coach.open(folder) as coach:
        assert cut_to(held["tables"], json.loads(to_json(tables(coach, NOW)))) == held["tables"]
        assert coach.press(held["tokens"]["button"], NOW, said_at=NOW - 8 * DAY).answer == "done"
    assert Tokens(folder).accepts(held["tokens"]["api"])


def test_its_settings_mean_the_same_and_its_policy_plans_a_day(folder):
    held = json.loads((folder / "held.json").read_text())["settings"]
    written = tomllib.loads((folder / "settings.toml").read_text())
    own = {key: value for key, value in held.items() if key in written and "use" not in str(value)}
    with Coach.open(folder) as coach:
        assert cut_to(own, json.loads(to_json(coach.setup.record))) == own
        assert coach.setup.broken == {}
    offline = (folder / "settings.toml").read_text().partition("[trackers]")[0]
    (folder / "settings.toml").write_text(offline)
    with Coach.open(folder) as coach:
        assert (
            coach.plan(NOW).policy_stamp
            == json.loads((folder / "policy.json").read_text())["checksum"]
        )


def test_its_tables_become_those_of_a_new_database(folder, tmp_path):
    Coach.open(folder).close()
    open_coach(tmp_path / "new").close()
    for sql in ("select name, sql from sqlite_master order by name", "pragma user_version"):
        assert ask(folder, sql) == ask(tmp_path / "new", sql)


def test_each_current_format_has_a_fixture(tmp_path):
    newest = thaw(FIXTURES[-1], tmp_path)
    migrations = ask(newest, "select name from _sqlite_migrations")
    assert ask(newest, "pragma user_version") == [(DATABASE_FORMAT,)]
    assert tomllib.loads((newest / "settings.toml").read_text())["format"] == SETTINGS_FORMAT
    assert json.loads((newest / "policy.json").read_text())["version"] == policy_file.VERSION
    Coach.open(newest).close()
    assert ask(newest, "select name from _sqlite_migrations") == migrations


@pytest.mark.parametrize("command", ["today", "tick", "log", "doctor", "export"])
def test_a_newer_database_is_refused_untouched(folder, scop, command):
    (folder / "settings.toml").write_text('timezone = "UTC"')
    ask(folder, f"pragma user_version = {DATABASE_FORMAT + 1}")
    before = (folder / "coach.db").read_bytes()
    assert "newer SCOP" in scop(command, fails=True)
    assert (folder / "coach.db").read_bytes() == before


def test_newer_settings_and_a_newer_policy_ask_for_an_upgrade(folder):
    with pytest.raises(ScopError, match="newer SCOP"):
        Coach.in_memory({"a_later_key": 1, "format": SETTINGS_FORMAT + 1})
    (folder / "policy.json").write_text('{"format": "scop policy", "version": 99}')
    with pytest.raises(ScopError, match="newer SCOP"):
        policy_file.load(folder / "policy.json")
