"""The circumstances of each hour of each week."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple, Self

import attrs
import numpy as np

from scop_core import ScopError
from scop_lab.arrays import Floats, Ints
from scop_lab.weather.hourly import SKIES, Weather, hour_of, instant_of

WIND_BREAKS = (1.6, 3.4, 5.5, 8.0)  # m/s
HUMIDITY_BREAKS = (60, 85)  # percent
WEATHER_CLASSES = (len(SKIES), len(WIND_BREAKS) + 1, len(HUMIDITY_BREAKS) + 1)
WEEK_HOURS = 168


class Contexts(NamedTuple):
    """Arrays of one shape, which is (weeks, steps) unless it is a sample."""

    hour: Ints
    weekday: Ints
    temperature: Floats
    sky: Ints
    wind: Ints
    humidity: Ints

    @classmethod
    def of(cls, hour: Any, weekday: Any, readings: Floats) -> Self:
        """An `hour` over 23 is on the next weekday."""
        temperature, wind, humidity, sky = np.moveaxis(readings, -1, 0)
        weekday, hour = (weekday + hour // 24) % 7, hour % 24
        return cls(
            np.broadcast_to(hour, sky.shape),
            np.broadcast_to(weekday, sky.shape),
            temperature,
            sky.astype(int),
            np.digitize(wind, WIND_BREAKS),
            np.digitize(humidity, HUMIDITY_BREAKS),
        )

    def pick(self, index: Any) -> Self:
        return type(self)(*(each[index] for each in self))


@attrs.frozen
class Calendar:
    """Which hours of a week are its steps."""

    zone: tzinfo
    hours: range  # of each day
    first_weekday: int = 0

    @property
    def step_hours(self) -> Ints:
        return np.tile(self.hours, 7)

    @property
    def step_days(self) -> Ints:
        """Counted from the week's first."""
        return np.arange(7).repeat(len(self.hours))

    @property
    def step_weekdays(self) -> Ints:
        return (self.step_days + self.first_weekday) % 7

    @property
    def gaps(self) -> Ints:
        """On the wall clock, as in the paper."""
        offsets = 24 * self.step_days + self.step_hours
        return np.diff(offsets, append=offsets[0] + WEEK_HOURS)

    def contexts(self, weather: Weather) -> tuple[Contexts, Ints]:
        """Of the weather's whole weeks, and each step's hour in UTC."""
        first = instant_of(weather.first).date() - timedelta(days=1)
        first += timedelta(days=(self.first_weekday - first.weekday()) % 7)
        weeks = len(weather.readings) // WEEK_HOURS + 1
        days = (first + timedelta(days=offset) for offset in range(7 * weeks))
        stamps = np.array([self.stamps(day) for day in days]).reshape(weeks, -1)
        stamps = stamps[(stamps[:, 0] >= weather.first) & (stamps[:, -1] < weather.end)]
        if not len(stamps):
            raise ScopError(f"{weather.source} has no whole week. Download a longer period.")
        readings = weather.readings[stamps - weather.first]
        return Contexts.of(self.step_hours, self.step_weekdays, readings), stamps

    def stamps(self, day: date) -> Sequence[int]:
        """The hour in UTC of each of that day's steps."""
        midnight = datetime.combine(day, time(), self.zone)
        return [hour_of(midnight + timedelta(hours=hour)) for hour in self.hours]
