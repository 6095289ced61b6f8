"""An unbroken run of hourly weather."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import attrs
import numpy as np

from scop_core import ScopError, count
from scop_lab.arrays import Floats

SKIES = ("sunny", "cloudy", "half cloudy", "rain", "storm", "snow", "hail", "mist")
SUNNY, CLOUDY, HALF_CLOUDY, RAIN, STORM, SNOW, HAIL, MIST = range(len(SKIES))
MAX_FILLED_HOURS = 3

_WMO_CODES = {
    SUNNY: (0, 1),
    HALF_CLOUDY: (2,),
    CLOUDY: (3,),
    MIST: (45, 48),
    RAIN: (51, 53, 55, 56, 57, 61, 63, 65, 66, 67, 80, 81, 82),
    SNOW: (71, 73, 75, 77, 85, 86),
    STORM: (95,),
    HAIL: (96, 99),
}
SKY_OF_CODE = {code: sky for sky, codes in _WMO_CODES.items() for code in codes}


class Reading(NamedTuple):
    temperature: float  # °C
    wind: float  # m/s
    humidity: float  # percent
    sky: int  # in SKIES


@attrs.frozen(eq=False)
class Weather:
    first: int  # the first hour, counted from 1970 in UTC
    readings: Floats  # (hours, the fields of a Reading)
    source: str
    filled: int = 0  # hours that were missing, and copy the one before

    @classmethod
    def from_readings(cls, by_hour: Mapping[int, Reading], source: str) -> "Weather":
        if not by_hour:
            raise ScopError("It has no hour with a temperature, wind, humidity and sky.")
        hours = np.array(sorted(by_hour))
        missing = np.diff(hours) - 1
        for at in np.flatnonzero(missing > MAX_FILLED_HOURS)[:1]:
            raise ScopError(
                f"It has a gap of {missing[at]} hours from {hour_text(hours[at] + 1)}, and only up "
                f"to {MAX_FILLED_HOURS} are filled in. Use a period or a station with no such gap."
            )
        readings = np.array([by_hour[hour] for hour in hours.tolist()], dtype=float)
        whole = readings.repeat([*(missing + 1), 1], axis=0)
        return cls(int(hours[0]), whole, source, int(missing.sum()))

    @property
    def description(self) -> str:
        filled = f" ({count(self.filled, 'missing hour')} filled in)" if self.filled else ""
        return self.source + filled

    @property
    def end(self) -> int:
        return self.first + len(self.readings)


def hour_of(instant: datetime) -> int:
    return int(instant.timestamp() // 3600)


def instant_of(hour: int) -> datetime:
    return datetime.fromtimestamp(int(hour) * 3600, UTC)


def hour_text(hour: int) -> str:
    return f"{instant_of(hour):%Y-%m-%d %H:%M} UTC"
