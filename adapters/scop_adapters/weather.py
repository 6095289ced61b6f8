"""The hourly forecast from Open-Meteo, as context for bricks."""

from datetime import date, timedelta
from typing import Any

import attrs

from scop_core import Context, Person, Request, ScopError, Secret, Sync, web

HOUR = 3600

# Ours, theirs, and how many hours later theirs is stamped: rain is a total for the hour before.
SERIES = (
    ("temperature", "temperature_2m", 0),
    ("precipitation", "precipitation", 1),
    ("wind", "wind_speed_10m", 0),
    ("humidity", "relative_humidity_2m", 0),
    ("code", "weather_code", 0),
)


@attrs.frozen(kw_only=True)
class OpenMeteo:
    """Today's hourly forecast for a place. Weather data by Open-Meteo.com, CC BY 4.0."""

    person: Person
    latitude: float
    longitude: float
    url: Secret = Secret("https://api.open-meteo.com/v1/forecast")
    is_live = False

    def __attrs_post_init__(self) -> None:
        if abs(self.latitude) > 90 or abs(self.longitude) > 180:
            raise ValueError("A latitude is within ±90, and a longitude within ±180.")

    def fetch(self, request: Request) -> Sync:
        """Once a day. Tomorrow's is kept too, in case the service is down then."""
        today = self.person.settings.timetable.day_of(request.now)
        # To about a kilometre, which tells the service less and the forecast no less.
        place = {"latitude": round(self.latitude, 2), "longitude": round(self.longitude, 2)}
        memo = {"day": str(today), **place}
        if request.memo == memo:
            return Sync()
        # In GMT, because one offset is applied to the whole answer, even across a clock change.
        query = {"timeformat": "unixtime", "timezone": "GMT", "past_days": 1, "forecast_days": 4}
        query |= {"hourly": ",".join(theirs for _, theirs, _ in SERIES), "wind_speed_unit": "ms"}
        answer = web.get(self.url.value, place | query).json()
        days = (today, today + timedelta(days=1))
        try:
            context = {day: self._context(day, answer["hourly"]) for day in days}
        except (KeyError, TypeError, ValueError):
            raise ScopError("Open-Meteo's answer holds no hourly forecast.") from None
        return Sync(context=context, memo=memo)

    def _context(self, day: date, hourly: dict[str, list[Any]]) -> Context:
        times = self.person.settings.timetable.times(day)
        first = int(times.start.timestamp()) // HOUR * HOUR
        stamps = range(first, int(times.end.timestamp()), HOUR)
        if not set(stamps) & set(hourly["time"]):
            raise ValueError("it is for other days")
        weather: dict[str, Any] = {"start": first}
        for ours, theirs, later in SERIES:
            values = dict(zip(hourly["time"], hourly[theirs], strict=True))
            weather[ours] = [values.get(stamp + later * HOUR) for stamp in stamps]
        return Context(extra={"weather": weather})
