"""Reads KNMI's hourly files and Open-Meteo's archive, plain or packed."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from scop_core import ScopError, find_header, printable, read_limited
from scop_lab.weather import hourly
from scop_lab.weather.hourly import Reading, Weather, hour_of, hour_text

MAX_BYTES = 200_000_000  # unpacked; KNMI's ten years are 14 MB
MAX_HOURS = 1_000_000  # Open-Meteo's archive starts in 1940
MAX_TITLE_LINES = 200
TOO_LONG = f"It has over {MAX_HOURS:,} lines or hours. Use a shorter period."
YEARS = range(1800, 2200)
BOUNDS = {"temperature": (-90, 60), "wind": (0, 120), "humidity": (0, 105)}

KNMI_COLUMNS = ("yyyymmdd", "hh", "t", "fh", "u", "rh", "n", "m", "s", "o")
METEO_COLUMNS = ("time", "temperature_2m", "wind_speed_10m", "relative_humidity_2m", "weather_code")
OTHER_NAMES = {
    "h": "hh",
    "windspeed_10m": "wind_speed_10m",
    "relativehumidity_2m": "relative_humidity_2m",
    "weathercode": "weather_code",
}
WIND_UNITS = {"km/h": 1 / 3.6, "m/s": 1, "mp/h": 0.44704, "mph": 0.44704, "kn": 0.514444}

Row = tuple[str, Sequence[Any]]  # its place in the file, and its cells
Hour = tuple[int, Reading | None]


def read_weather(path: Path) -> Weather:
    try:
        by_hour: dict[int, Reading] = {}
        for hour, reading in _hours(path):
            if reading and by_hour.setdefault(hour, reading) != reading:
                raise ScopError(f"It has two readings for {hour_text(hour)}. Keep one station.")
        return Weather.from_readings(by_hour, path.name)
    except (ScopError, csv.Error) as error:
        raise ScopError(f"{path}: {error}") from None


def _hours(path: Path) -> Iterator[Hour]:
    text = read_limited(path, MAX_BYTES).decode("utf-8-sig", errors="replace")
    return _json_hours(text) if text.lstrip().startswith("{") else _table_hours(text)


def _json_hours(text: str) -> Iterator[Hour]:
    try:
        answer = json.loads(text)
        if answer.get("error"):
            raise ScopError(f"Open-Meteo refused: {printable(str(answer.get('reason')))[:200]}")
        series, units = answer["hourly"], answer.get("hourly_units", {})
        header = [f"{name} ({units.get(name, '')})" for name in series]
        (length,) = {len(column) for column in series.values()}
        offset = float(answer.get("utc_offset_seconds", 0))
    except ScopError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ScopError("It is not a whole answer of Open-Meteo's, with hourly data.") from None
    if length > MAX_HOURS:
        raise ScopError(TOO_LONG)
    cells = zip(*series.values(), strict=True)
    rows = ((f"hour {number}", row) for number, row in enumerate(cells, 1))
    return _meteo_hours(header, rows, offset)


def _table_hours(text: str) -> Iterator[Hour]:
    if max(text.count("\n"), text.count("\r")) > MAX_HOURS:
        raise ScopError(TOO_LONG)
    lines = text.splitlines()
    found = find_header(lines, _if_header, MAX_TITLE_LINES)
    if found is None:
        raise ScopError(
            "It is neither an hourly file of KNMI's, nor of Open-Meteo's archive, in UTF-8."
        )
    header, start, separator = found
    body = enumerate(csv.reader(lines[start:], delimiter=separator), start + 1)
    rows = ((f"line {at}", row) for at, row in body if "".join(row).strip("# "))
    if "yyyymmdd" in (names := list(map(_name, header))):
        return _each(rows, _places(names, KNMI_COLUMNS), _knmi_hour)
    return _meteo_hours(header, rows, _offset(lines[: start - 1], separator))


def _if_header(cells: list[str]) -> list[str] | None:
    names = set(map(_name, cells))
    is_meteo = "time" in names and not names.isdisjoint(METEO_COLUMNS[1:])
    return cells if is_meteo or {"yyyymmdd", "hh"} <= names else None


def _offset(title: list[str], separator: str) -> float:
    """Open-Meteo applies one offset to the whole answer, and gives it above the header."""
    rows = [row for row in csv.reader(title, delimiter=separator) if "".join(row).strip()]
    for names, values in pairwise(rows):
        place = dict(zip(map(_name, names), values, strict=False))
        if re.fullmatch(r"-?\d+", place.get("utc_offset_seconds", "").strip()):
            return float(place["utc_offset_seconds"])
    raise ScopError("It lacks its first lines, whose utc_offset_seconds gives its time zone.")


def _name(title: str) -> str:
    name = title.partition("(")[0].strip().lstrip("#").strip().lower()
    return OTHER_NAMES.get(name, name)


def _places(names: list[str], wanted: Sequence[str]) -> list[int]:
    if missing := [name for name in wanted if name not in names]:
        raise ScopError(f"It lacks these columns: {', '.join(missing)}. Download it with them.")
    return [names.index(name) for name in wanted]


def _each(rows: Iterable[Row], places: list[int], read: Callable[..., Hour]) -> Iterator[Hour]:
    for place, cells in rows:
        try:
            hour, reading = read(*[cells[at] for at in places])
        except IndexError:
            raise ScopError(f"{place}: It has too few cells.") from None
        except (ValueError, OverflowError, TypeError) as error:
            raise ScopError(f"{place}: {printable(str(error))[:200]}") from None
        for (name, (low, high)), value in zip(BOUNDS.items(), reading or (), strict=False):
            if not low <= value <= high:
                raise ScopError(f"{place}: A {name} of {value:g} is not possible.")
        yield hour, reading


@lru_cache(maxsize=4096)
def _number(cell: object) -> float | None:
    text = "" if cell is None else str(cell).strip().lower()
    try:
        return None if text in ("", "nan") else float(text.replace(",", "."))
    except ValueError:
        raise ScopError(f'"{text}" is not a number.') from None


@lru_cache(maxsize=2)
def _midnight(day: str) -> int:
    try:
        midnight = datetime.fromisoformat(day.strip().removesuffix(".0"))
    except ValueError:
        raise ScopError(f'"{day.strip()}" is not a date like 20130304.') from None
    return _hour(midnight.replace(tzinfo=UTC))


def _hour(start: datetime) -> int:
    if start.year not in YEARS:
        raise ScopError(f"There is no weather from the year {start.year}.")
    return hour_of(start)


def _knmi_hour(day: str, *cells: str) -> Hour:
    """HH names the hour that ends then, in UT. Most figures are in tenths."""
    end, temperature, wind, humidity, rain, cloud, mist, snow, thunder = map(_number, cells)
    if end not in range(1, 25) or end is None:
        raise ScopError("HH is not an hour from 1 to 24.")
    hour = _midnight(day) + int(end) - 1
    if temperature is None or wind is None or humidity is None:
        return hour, None
    eighths = 8 if cloud is None else cloud
    signs = {
        hourly.STORM: thunder,
        hourly.SNOW: snow,
        hourly.RAIN: rain and rain > 0,
        hourly.MIST: mist,
        hourly.SUNNY: eighths <= 2,
        hourly.HALF_CLOUDY: eighths <= 6,
    }
    sky = next((sky for sky, holds in signs.items() if holds), hourly.CLOUDY)
    return hour, Reading(temperature / 10, wind / 10, humidity, sky)


def _meteo_hours(header: Sequence[str], rows: Iterable[Row], offset: float) -> Iterator[Hour]:
    places = _places(list(map(_name, header)), METEO_COLUMNS)
    units = [header[at].partition("(")[2].strip(") ").lower() for at in places]
    if units[2] not in WIND_UNITS:
        raise ScopError(f"The wind's unit is none of {', '.join(WIND_UNITS)}.")
    if not abs(offset) < 86400:
        raise ScopError("Its utc_offset_seconds is over a day.")
    return _each(rows, places, partial(_meteo_hour, units, timezone(timedelta(seconds=offset))))


def _meteo_hour(units: Sequence[str], zone: timezone, time: object, *cells: object) -> Hour:
    text = str(time).strip()
    try:
        if text.isdecimal():
            start = datetime.fromtimestamp(int(text), UTC)
        else:
            start = datetime.fromisoformat(text)
    except (ValueError, OSError):
        raise ScopError(f'"{text}" is not a time like 2013-03-04T08:00.') from None
    hour = _hour(start.replace(tzinfo=start.tzinfo or zone))
    temperature, wind, humidity, code = map(_number, cells)
    if temperature is None or wind is None or humidity is None or code is None:
        return hour, None
    if code not in hourly.SKY_OF_CODE:
        raise ScopError(f"{code:g} is not a weather code.")
    celsius = (temperature - 32) / 1.8 if units[1].endswith("f") else temperature
    sky = hourly.SKY_OF_CODE[int(code)]
    return hour, Reading(celsius, wind * WIND_UNITS[units[2]], humidity, sky)
