"""WCLS and EMEE, against R's MRTAnalysis and against the formulas written out the slow way."""

import csv
import gzip
import json

import numpy as np
import pytest
from scipy import optimize, stats

from scop_core import ScopError
from scop_plugins.effects.estimators import emee, wcls
from tests.helpers import SHARED

EXPECTED = SHARED / "trials/expected.json"
COLUMNS = {"id": "person", "outcome": "y", "treatment": "a", "prob": "p", "availability": "ok"}
OPTIONS = [word for key, name in COLUMNS.items() for word in (f"--{key}", name)]


def made_up(people=12, days=30, seed=1):
    random, rows = np.random.default_rng(seed), people * days
    table = {"person": np.arange(people).repeat(days), "x": random.normal(size=rows).round(3)}
    table |= {"p": random.choice([0.3, 0.6], rows), "ok": 1.0 * (random.random(rows) < 0.8)}
    table["a"] = table["ok"] * (random.random(rows) < table["p"])
    table["y"] = 1.0 * (random.random(rows) < 0.3 + 0.05 * np.tanh(table["x"]) + 0.2 * table["a"])
    return table


def as_csv(table, separator=","):
    rows = (
        separator.join(f"{cell:g}" for cell in row) for row in zip(*table.values(), strict=True)
    )
    return "\n".join([separator.join(table), *rows]) + "\n"


@pytest.fixture
def effects(scop, tmp_path):
    def run(text, *words, fails=False):
        (tmp_path / "trial.csv").write_text(text, newline="")
        command = ("effects", tmp_path / "trial.csv", "--method", "wcls", *OPTIONS, *words)
        return scop(*command, fails=True) if fails else scop.json(*command)

    return run


@pytest.mark.parametrize("number", range(7))
def test_the_answers_of_r(scop, tmp_path, number):
    if not EXPECTED.exists():
        pytest.skip("the trials in ../shared/data are absent")
    case = json.loads(EXPECTED.read_text())["cases"][number]
    path, given = SHARED / "trials" / case["file"], case["args"]
    if only := case["rows"]:
        header, *rows = csv.reader(path.read_text().splitlines())
        rows = [row for row in rows if row[header.index(only["column"])] == str(only["equals"])]
        (path := tmp_path / "one.csv").write_text("\n".join(map(",".join, [header, *rows])))
    names = {key: key for key in ("id", "outcome", "treatment", "availability")}
    names |= {"rand_prob": "prob", "numerator_prob": "numerator"}
    words = [f"--{ours}={given[theirs]}" for theirs, ours in names.items() if given[theirs]]
    words += [f"--{kind}={name}" for kind in ("moderator", "control") for name in given[f"{kind}s"]]
    fit = scop.json("effects", path, "--method", case["method"], *words)
    for ours, theirs in zip(fit["effects"], case["effects"], strict=True):
        assert ours == pytest.approx({key: theirs[key] for key in ours}, abs=1e-6)
    controls = [each["estimate"] for each in case["control_coefficients"]]
    assert [each["estimate"] for each in fit["controls"]] == pytest.approx(controls, abs=1e-6)
    assert (fit["n_clusters"], fit["df"]) == (case["n_clusters"], case["df"])


@pytest.mark.parametrize(("method", "people"), [(wcls, 12), (wcls, 51), (emee, 12)])
def test_against_a_root_finder_and_whole_leverage_matrices(method, people):
    table = made_up(people, days=16)
    y, a, p, z = table["y"], table["a"], table["p"], np.column_stack([table["x"] ** 0, table["x"]])
    x = np.hstack([z, (a - 0.4)[:, None] * z])
    weights = table["ok"] * np.where(a, 0.4 / p, 0.6 / (1 - p))

    def parts(theta):
        if method is wcls:
            return weights[:, None] * x, y - x @ theta
        effect = a * (z @ theta[2:])
        return (weights * np.exp(-effect))[:, None] * x, y - np.exp(z @ theta[:2] + effect)

    def total(theta):
        return np.dot(*reversed(parts(theta)))

    theta = optimize.root(total, np.zeros(4), tol=1e-13).x
    (d, r), inverse = parts(theta), np.linalg.inv(optimize.approx_fprime(theta, total))
    g, meat = optimize.approx_fprime(theta, lambda theta: parts(theta)[1]), np.zeros((4, 4))
    for own in np.split(np.arange(len(y)), people):
        leverage = g[own] @ inverse @ d[own].T * (people <= 50)
        score = d[own].T @ np.linalg.solve(np.eye(len(own)) - leverage, r[own])
        meat += np.outer(score, score)
    errors = np.sqrt(np.diag(inverse @ meat @ inverse.T))
    fit = method(table, **COLUMNS, numerator=0.4, moderators=["x"], controls=["x"])
    for ours, estimate, se in zip(fit.effects, theta[2:], errors[2:], strict=True):
        ends = stats.t.interval(0.95, people - 4, estimate, se)
        assert (ours.estimate, ours.ci95_low, ours.ci95_high) == pytest.approx(
            (estimate, *ends), abs=1e-6
        )


@pytest.mark.parametrize("method", [wcls, emee])
def test_a_column_far_from_zero_loses_no_digits(method):
    table = made_up()
    near, far = (
        method(table | {"x": table["x"] + shift}, **COLUMNS, moderators=["x"], controls=["x"])
        for shift in (0, 1e6)
    )
    assert (far.effects[1].estimate, far.effects[1].se) == pytest.approx(
        (near.effects[1].estimate, near.effects[1].se)
    )


def test_row_order_and_the_way_it_was_saved_never_matter(effects, scop, tmp_path):
    text = as_csv(table := made_up())
    header, *rows = text.splitlines()
    np.random.default_rng(1).shuffle(rows)
    spreadsheet = as_csv(table, ";").replace(".", ",").upper().replace("\n", "\r\n")
    in_r = [f'"{n}",{row}'.replace(",0,0,", ",FALSE,NA,") for n, row in enumerate(rows)]
    clean = effects(text, "--control", "x")
    for form in (
        "\n".join([header, *rows]),
        f"\ufeffMy trial;;\r\n\r\n{spreadsheet};;;;;\r\n",
        "\n".join([f'"",{header}', *in_r]),
        "\n".join([header, *in_r]).replace(",", "\t"),
    ):
        assert effects(form, "--control", "x") == clean
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert "(Intercept)" in scop("effects", tmp_path / "t.csv.gz", "--method", "EMEE", *OPTIONS)


def spoilt(**cells):
    table = made_up()
    table["ok"][3] = 1
    for name, value in cells.items():
        table[name] = table[name].astype(float)
        table[name][3] = value
    return as_csv(table)


@pytest.mark.parametrize(
    ("text", "words", "advice"),
    [
        (spoilt(p=1), [], '"p" is not strictly between 0 and 1 in 1 row, first at line 5'),
        (spoilt(), ["--numerator", "0"], "not strictly between"),
        (spoilt(y=np.nan), [], '"y" is missing in 1 row, first at line 5'),
        (spoilt(person=np.nan), [], '"person" is missing'),
        (spoilt(a=2), [], '"a" is neither 0 nor 1'),
        (spoilt(y=0.5), ["--method", "emee"], "outcome of 0 or 1"),
        (spoilt(x=12345).replace("12345", "tall"), ["--control", "x"], 'Line 5: "tall" in "x"'),
        (spoilt(x=12345).replace("12345", '"1,234"'), ["--control", "x"], '"1,234"'),
        (spoilt(x=12345).replace("12345,", ""), [], "Line 5 has 5 cells"),
        (spoilt(), ["--control", "y"], "not known before the treatment"),
        (spoilt(), ["--control", "ok"], 'The control "ok" is constant'),
        (
            as_csv(made_up() | {"z": 3 * made_up()["x"] - 1}),
            ["--control=x", "--control=z"],
            '"z" is constant, or collinear',
        ),
        (as_csv(made_up() | {"z": made_up()["person"] == 1}), ["--control=z"], "One cluster alone"),
        (as_csv(made_up(people=2)), [], "2 clusters, and 2 coefficients need at least 3"),
        (as_csv(made_up() | {"y": np.zeros(360)}), ["--method", "emee"], "no solution"),
        (as_csv(made_up() | {"a": np.zeros(360)}), [], '"a" is 0 in every'),
        (spoilt(), ["--id", "persons"], 'Did you mean "person"'),
        ("", [], "No header"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_is_named(effects, text, words, advice):
    assert advice in effects(text, *words, fails=True)


def test_the_api_names_a_missing_column_and_a_row():
    with pytest.raises(ScopError, match='no column "why"'):
        wcls(made_up(), **COLUMNS | {"outcome": "why"})
    with pytest.raises(ScopError, match="first at row 1"):
        wcls(made_up() | {"ok": [None] * 360}, **COLUMNS)
