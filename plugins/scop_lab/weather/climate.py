"""Made-up weather, for when there is no file.

Temperature, and the roots of wind and dryness, each follow the seasons and the hours, plus an AR(1)
anomaly. The sky is a Markov chain. climate.json is `fit` of KNMI's De Bilt data (CC BY 4.0).
"""

import json
from bisect import bisect
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from scop_lab.arrays import Floats
from scop_lab.weather.hourly import RAIN, SKIES, SNOW, Weather, hour_of

PARAMETERS = Path(__file__).with_name("climate.json")
FIRST_HOUR = hour_of(datetime(2013, 3, 1, tzinfo=UTC))
HOURS = 1492 * 24  # as long as the data that was fitted
YEAR_HOURS = 365.25 * 24
MEMORY_HOURS = 12  # the lag at which the anomaly's persistence is matched


def _waves(first: int, hours: int) -> Floats:
    """(hours, 9): each product of the year's mean, cosine and sine with the day's."""
    time = np.arange(first, first + hours)
    year, day = (
        np.stack([np.ones(hours), np.cos(angle), np.sin(angle)], axis=1)
        for angle in (2 * np.pi * time / YEAR_HOURS, 2 * np.pi * time / 24)
    )
    return np.reshape(year[:, :, None] * day[:, None, :], (hours, -1))


def fit(weather: Weather) -> dict[str, Any]:
    temperature, wind, humidity, sky = weather.readings.T
    values = np.stack([temperature, np.sqrt(wind), np.sqrt(100 - humidity)], axis=1)
    waves = _waves(weather.first, len(values))
    cycles = np.linalg.lstsq(waves, values)[0]
    anomaly = values - waves @ cycles
    lagged = (anomaly[MEMORY_HOURS:] * anomaly[:-MEMORY_HOURS]).mean(axis=0) / anomaly.var(axis=0)
    chain = np.where(sky == SNOW, RAIN, sky).astype(int)  # the cold turns it back to snow
    moves = np.zeros((len(SKIES), len(SKIES)))
    np.add.at(moves, (chain[:-1], chain[1:]), 1)
    snow_share = (sky == SNOW).sum() / (chain == RAIN).sum()
    fitted = {
        "cycles": cycles.T,
        "spread": anomaly.std(axis=0),
        "persistence": lagged ** (1 / MEMORY_HOURS),
        "sky_moves": moves / np.maximum(moves.sum(axis=1, keepdims=True), 1),
        "snow_below": np.quantile(temperature[chain == RAIN], snow_share),
    }
    return {name: np.round(value, 4).tolist() for name, value in fitted.items()}


def generate(seed: int = 0) -> Weather:
    climate, generator = json.loads(PARAMETERS.read_bytes()), np.random.default_rng(seed)
    values = np.array(climate["cycles"]) @ _waves(FIRST_HOUR, HOURS).T
    for row, spread, keep in zip(values, climate["spread"], climate["persistence"], strict=True):
        shocks = generator.normal(0, spread * np.sqrt(1 - keep**2), HOURS).tolist()
        row += list(accumulate(shocks, lambda last, shock: keep * last + shock))  # noqa: B023
    temperature, root_of_wind, root_of_dryness = values
    edges = np.cumsum(climate["sky_moves"], axis=1).tolist()
    skies = [RAIN]
    for roll in generator.random(HOURS - 1).tolist():
        skies.append(bisect(edges[skies[-1]], roll * edges[skies[-1]][-1]))
    sky = np.where((np.array(skies) == RAIN) & (temperature < climate["snow_below"]), SNOW, skies)
    readings = [temperature, root_of_wind.clip(0) ** 2, 100 - root_of_dryness.clip(0, 10) ** 2, sky]
    return Weather(FIRST_HOUR, np.stack(readings, axis=1), "generated weather")
