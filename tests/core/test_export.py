import csv
import json
import re

import pytest

from scop_core import TONES
from scop_core.export import TABLES
from tests.helpers import DAY
from tests.service import add_person

FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", ' "=1', "a;=1+1"]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def lived(scop, stand_in):
    stand_in.routes["/"] = {}
    hook = {"apprise": {"urls": [f"json://127.0.0.1:{stand_in.port}/hunter2"]}}
    add_person(scop.home, notifiers=hook, heartbeat_url=f"{stand_in.url}/hunter2")
    for formula in FORMULAS:
        texts = (f"{tone} = {json.dumps([formula])}\n" for tone in TONES)
        (scop.home / "ada/wording.toml").write_text("".join(texts))
        scop("tick")
        scop("log", "--at", "08:00", "--", 30, formula)
        scop.now += DAY
    scop("reply", "skip")
    scop("pause")
    return scop


def test_csv_and_json_hold_the_same_rows_and_no_secret(lived, tmp_path):
    lived("export", tmp_path / "out")
    whole = json.loads((tmp_path / "out/export.json").read_text())
    assert whole == lived.json("export")
    assert whole["workouts"] == lived.json("workouts")
    assert [len(whole[name]) for name in TABLES] == [6, 1, 1, 18, 6, 7]
    assert [len(read(tmp_path / f"out/{name}.csv")) for name in TABLES] == [6, 1, 1, 18, 6, 7]
    first = read(tmp_path / "out/decisions.csv")[0]
    assert (first["times"], float(first["propensity.3"])) == ("09:00 10:00 11:00", 1)
    assert not any(b"hunter2" in path.read_bytes() for path in (tmp_path / "out").iterdir())
    assert "exists already" in lived("export", tmp_path / "out", fails=True)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_on(lived, tmp_path, separator):
    lived("export", tmp_path / "out", "--format", "csv")
    assert [row["text"] for row in read(tmp_path / "out/messages.csv")][::3] == [
        *(f"'{each}" for each in FORMULAS[:-1]),
        "a;'=1+1",
    ]
    for path in (tmp_path / "out").iterdir():
        rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=separator)
        cells = (cell for row in rows for cell in row if not re.fullmatch(r"-[\d.e-]+", cell))
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


def test_the_workouts_can_be_imported_again(scop, tmp_path):
    def listed():
        return [(w["start"], w["minutes"], w["sport"]) for w in scop.json("workouts")]

    scop("init", "--yes", "--timezone", "Asia/Tokyo")
    scop("log", "42.5", "run", "--at", "yesterday 18:30")
    scop("log", "90", "bike", "--at", "07:00")
    scop("export", tmp_path / "out")
    before, scop.home = listed(), tmp_path / "new"
    scop("init", "--yes", "--timezone", "Asia/Tokyo")
    scop("import", tmp_path / "out/workouts.csv")
    assert listed() == before


def test_empty_tables_keep_their_header(scop, tmp_path):
    scop("init", "--yes")
    scop("export", tmp_path / "out")
    assert (tmp_path / "out/pauses.csv").read_text("utf-8-sig") == "id,first,last,reason\n"
