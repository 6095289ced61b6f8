"""Weather, from files and made up, and the fit of when people run."""

import gzip
import json
import zipfile
from datetime import UTC, datetime

import numpy as np
import pytest
from scipy import stats

from scop_core import ScopError
from scop_lab.model.fit import fit_context
from scop_lab.model.scenarios import default_ratio, paper_calendar, weather_factor
from scop_lab.trained.habits import time_shares
from scop_lab.weather import climate
from scop_lab.weather.files import read_weather
from scop_lab.weather.hourly import SKIES, hour_of, instant_of
from tests.lab.lives import history
from tests.lab.samples import START, knmi_text, meteo_answer, meteo_csv


@pytest.fixture
def read(tmp_path):
    def read(text, name="weather.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_weather(tmp_path / name)

    return read


@pytest.fixture(scope="module")
def hours():
    return paper_calendar().contexts(climate.generate())[0]


def skies(weather):
    return [SKIES[int(sky)] for sky in weather.readings[:, 3]]


def test_knmis_units_hours_and_skies(read):
    signs = {  # RH, N, U, M, S, O
        "storm": (5, 8, 90, 1, 1, 1),
        "snow": (5, 8, 90, 1, 1, 0),
        "rain": (1, 0, 90, 1, 0, 0),
        "mist": (-1, 0, 90, 1, 0, 0),
        "sunny": (-1, 2, 90, 0, 0, 0),
        "half cloudy": (0, 6, 90, "", "", ""),
        "cloudy": (0, "", 90, 0, 0, 0),
    }
    weather = read(
        knmi_text(1, rows={at: (34, -15, *row) for at, row in enumerate(signs.values())})
    )
    assert (instant_of(weather.first), skies(weather)[:7]) == (START, list(signs))
    assert weather.readings[0, :3].tolist() == [-1.5, 3.4, 90]


def test_the_steps_keep_to_the_wall_clock_in_whole_weeks(read):
    contexts, stamps = paper_calendar().contexts(read(knmi_text(40)))
    assert contexts.hour.shape == (5, 84)
    mondays = [datetime(2013, 3, 4, 7, tzinfo=UTC), datetime(2013, 4, 1, 6, tzinfo=UTC)]
    assert stamps[[0, 4], 0].tolist() == list(map(hour_of, mondays))
    assert (contexts.hour[4, 13], contexts.weekday[4, 13]) == (9, 1)


def test_knmi_as_it_is_downloaded_and_saved(read, tmp_path):
    text = knmi_text(2)
    with zipfile.ZipFile(tmp_path / "uurgeg.zip", "w") as archive:
        archive.writestr("uurgeg.txt", text)
    header, _, rows = text.partition("O\n")
    forms = [
        read_weather(tmp_path / "uurgeg.zip"),
        read(gzip.compress(text.encode()), "uurgeg.txt.gz"),
        read("\ufeff" + text.lower().replace(",", ";").replace("\n", "\r\n") + ";;;\r\n"),
        read(f"{header}O\n" + "\n".join(reversed(rows.splitlines())) + rows),
    ]
    assert all((each.readings == read(text).readings).all() for each in forms)


@pytest.mark.parametrize("write", [json.dumps, meteo_csv])
@pytest.mark.parametrize(
    "options", [{}, {"offset": -18000, "wind": ("m/s", 5)}, {"unix": True, "heat": ("°F", 50)}]
)
def test_open_meteos_forms_zones_and_units(read, write, options):
    weather = read(write(meteo_answer(**options)))
    assert (instant_of(weather.first), skies(weather)) == (
        START,
        ["sunny", "half cloudy", "rain", "hail"],
    )
    assert weather.readings[0, :3] == pytest.approx([10, 5, 80])


def test_a_short_gap_is_filled_and_told_and_the_archives_empty_end_is_dropped(read):
    weather = read(knmi_text(1, skip={5, 6}, rows={7: (0, "", 0, 0, 0, 0, 0, 0)}))
    assert (weather.readings[5:8] == weather.readings[4]).all()
    assert "3 missing hours filled in" in weather.description
    answer = meteo_answer(10)
    answer["hourly"]["temperature_2m"][4:] = [None] * 6
    assert len(read(json.dumps(answer)).readings) == 4


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (knmi_text(2, skip=range(30, 34)), "gap of 4 hours from 2013-03-02 06:00 UTC"),
        (knmi_text(1).replace("  FH", "  FF"), "lacks these columns: fh"),
        (knmi_text(1, rows={3: (0, "warm", 0, 0, 0, 0, 0, 0)}), 'line 10: "warm" is not a number'),
        (knmi_text(1, rows={3: (0, 9999, 0, 0, 0, 0, 0, 0)}), "temperature of 999.9"),
        (knmi_text(1)[:-20], "too few cells"),
        (knmi_text(1) + "  240,20130301,1,1,1,1,1,1,0,0,0", "Keep one station"),
        (knmi_text(0), "no hour"),
        (knmi_text(5), "no whole week"),
        (json.dumps(meteo_answer())[:-9], "not a whole answer"),
        ('{"error": true, "reason": "no"}', "refused: no"),
        (json.dumps(meteo_answer(wind=("", 3))), "wind's unit"),
        (meteo_csv(meteo_answer()).partition("\n\n")[2], "utc_offset_seconds"),
        (meteo_csv(meteo_answer()).replace("2013-03-01T", "1/3/2013 "), "not a time like"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_weather_is_named(read, text, advice):
    with pytest.raises(ScopError, match=advice):
        paper_calendar().contexts(read(text))


def test_the_generator_is_the_fit_of_knmis_data_and_resembles_it(knmi):
    real, made = read_weather(knmi), climate.generate()
    for name, values in json.loads(climate.PARAMETERS.read_text()).items():
        assert np.ravel(climate.fit(real)[name]) == pytest.approx(np.ravel(values), abs=2e-4)
    real, made = (paper_calendar().contexts(each)[0] for each in (real, made))
    assert made.temperature.std() == pytest.approx(real.temperature.std(), abs=0.5)
    for field in ("sky", "wind", "humidity"):
        one, other = (
            np.bincount(getattr(each, field).ravel(), minlength=8) for each in (real, made)
        )
        assert one / one.sum() == pytest.approx(other / other.sum(), abs=0.07)


def test_made_up_weather_has_seasons_and_repeats(hours):
    july, january = hours.temperature[17:21].mean(), hours.temperature[44:48].mean()
    assert (july > january + 8, len(hours.hour)) == (True, 212)
    assert (climate.generate().readings == climate.generate().readings).all()


def test_the_fit_recovers_a_known_ratio_from_synthetic_runs(hours):
    """Unlike the default in every part: mornings, Wednesdays, cold and rain."""
    truth = np.exp(-0.5 * ((hours.hour - 11) / 3) ** 2 - 0.5 * ((hours.temperature - 6) / 12) ** 2)
    truth *= np.where(hours.weekday == 2, 2, 1) * np.where(hours.sky == SKIES.index("rain"), 1.5, 1)
    truth /= truth.mean()
    errors = []
    for number in (200, 5000, 400_000):
        runs = np.random.default_rng(1).poisson(truth * number / truth.size)
        ratio = fit_context(hours, runs, default_ratio(hours)).ratio(hours)
        assert ratio.mean() == pytest.approx(1)
        errors.append(np.abs(ratio - truth).mean())
    divided = np.abs(divided_gaussians(hours, runs) - truth).mean()
    print("Mean errors:", np.round(errors, 3), "and by division:", round(divided, 3))
    assert (np.array(errors) < [0.3, 0.1, 0.03]).all()
    assert divided > 5 * errors[-1]


def divided_gaussians(hours, runs):
    """The paper's own estimator, where a combination is common enough for it."""
    points, ratio = np.stack([hours.hour, hours.temperature], axis=-1), np.ones(runs.shape)
    combination = hours.sky * 100 + hours.wind * 10 + hours.humidity
    for own in (combination == each for each in np.unique(combination)):
        ratio[own] = runs[own].mean() / runs.mean()
        for weights, power in ((runs[own], 1), (None, -1)) if own.sum() >= 50 else ():
            mean = np.average(points[own], 0, weights)
            spread = np.cov(points[own].T, fweights=weights)
            ratio[own] *= stats.multivariate_normal(mean, spread).pdf(points[own]) ** power
    return ratio * (runs.reshape(-1, 7, 12).mean(axis=(0, 2)) / runs.mean())[hours.weekday]


def test_with_few_runs_the_fit_is_the_default_and_one_freak_run_proves_little(hours):
    default, runs = weather_factor(hours), np.zeros(hours.hour.shape)
    alone = fit_context(hours, runs, default).ratio(hours)
    assert alone == pytest.approx(default / default.mean(), abs=0.02)
    runs, freak = 100 * default / default.sum(), np.unravel_index(default.argmin(), runs.shape)
    runs[freak] += 1
    assert alone[freak] < fit_context(hours, runs, default).ratio(hours)[freak] < 1


def test_a_persons_hours_keep_both_peaks_and_are_shrunk_while_they_are_few():
    few, many = (
        time_shares([each.start.astimezone(paper_calendar().zone) for each in history(weeks=n)])
        for n in (5, 50)
    )
    assert (many[1].argmax(), many[4].argmax(), many.sum()) == (7, 18, pytest.approx(1))
    assert many[1, 7] > 1.5 * few[1, 7]
    assert 0 < many[2, 13] < few[2, 13]
