"""Stand-ins for the authors' private runs: a factor for the time, times one for the weather."""

from datetime import tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from scop_core import ScopError
from scop_lab.arrays import Floats
from scop_lab.model.context import Calendar, Contexts
from scop_lab.model.person import Runner
from scop_lab.model.world import Seen, World, rules_of
from scop_lab.weather import climate
from scop_lab.weather.files import read_weather
from scop_lab.weather.hourly import SKIES, Weather

PAPER_HOURS = range(8, 20)
AMSTERDAM = ZoneInfo("Europe/Amsterdam")

# (weekday, hour from 08:00)
PEAKS = np.outer(
    [1, 1.05, 1.05, 0.95, 0.75, 0.95, 1.45],
    [1.0, 1.5, 1.5, 1.0, 0.6, 0.6, 0.6, 0.7, 0.9, 1.0, 1.3, 1.9],
)
POOLED = np.array(
    [[0.6, 0.6, 0.4, 0.4, 1.0, 0.5, 0.4, 0.6, 1.3, 1.6, 2.3, 1.8]] * 5
    + [[1.4, 1.5, 0.9, 1.0, 0.8, 0.8, 0.7, 0.6, 1.0, 1.2, 1.5, 1.4]] * 2
)

# For someone of whom little is known. The early, late and night hours are assumed.
DEFAULT_TIMES = np.pad(
    np.pad(POOLED, ((0, 0), (2, 2)), constant_values=0.4), ((0, 0), (6, 2)), constant_values=0.02
)

_SKY = {"sunny": 1.15, "half cloudy": 1.1, "cloudy": 1, "mist": 0.9, "rain": 0.6, "snow": 0.5}
_SKY_FACTORS = np.array([_SKY.get(sky, 0.3) for sky in SKIES])  # storm and hail are the rest
_WIND_FACTORS = np.array([1, 1, 1, 0.9, 0.7])
BEST_TEMPERATURE = TEMPERATURE_SPREAD = 15


def weather_factor(contexts: Contexts) -> Floats:
    """An assumption, not a measurement."""
    comfort = np.exp(-0.5 * ((contexts.temperature - BEST_TEMPERATURE) / TEMPERATURE_SPREAD) ** 2)
    factor: Floats = comfort * _SKY_FACTORS[contexts.sky] * _WIND_FACTORS[contexts.wind]
    return factor


def default_ratio(contexts: Contexts) -> Floats:
    ratio: Floats = DEFAULT_TIMES[contexts.weekday, contexts.hour] * weather_factor(contexts)
    return ratio


def scenario_ratio(name: str, contexts: Contexts) -> Floats:
    if name == "flat":
        return np.ones(contexts.hour.shape)
    times = {"peaks": PEAKS, "pooled": POOLED}.get(name)
    if times is None:
        raise ScopError(f'There is no scenario "{name}". Choose flat, peaks or pooled.')
    ratio: Floats = times[contexts.weekday, contexts.hour - PAPER_HOURS.start] * weather_factor(
        contexts
    )
    return ratio / float(ratio.mean())


def paper_calendar(zone: tzinfo = AMSTERDAM) -> Calendar:
    return Calendar(zone, PAPER_HOURS)


def paper_world(contexts: Contexts, ratio: Floats) -> World:
    return World(Runner(), rules_of(paper_calendar()), ratio, Seen.of(contexts))


def load_weather(path: str | Path | None) -> Weather:
    return read_weather(Path(path)) if path else climate.generate()


def scenario_world(name: str, weather: Weather, calendar: Calendar | None = None) -> World:
    contexts, _ = (calendar or paper_calendar()).contexts(weather)
    return paper_world(contexts, scenario_ratio(name, contexts))
