"""intervals.icu, which is also the way to Polar, Suunto, Coros and Wahoo."""

from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import Any

import attrs

from scop_adapters import plans
from scop_adapters.activities import Activity, convert, faults_in, from_intervals, workouts_in
from scop_core import (
    Context,
    NeedsLogin,
    PauseReason,
    Person,
    Request,
    ScopError,
    Secret,
    Span,
    Sync,
    option,
    web,
)

API = "https://intervals.icu/api/v1"
FIELDS = (
    "id,type,start_date,start_date_local,moving_time,elapsed_time,icu_training_load,"
    "average_heartrate"
)
PAUSES: dict[str, PauseReason] = {"HOLIDAY": "holiday", "SICK": "illness", "INJURED": "injury"}
PLANNED = ("WORKOUT", "RACE_A", "RACE_B", "RACE_C")
DAY = timedelta(days=1)
LOOK_BACK = timedelta(days=35)  # an illness is often entered afterwards
LONGEST_EVENT = timedelta(days=180)  # one that began before the dates asked may be left out
SLOT_SECONDS = 3600


@attrs.frozen(kw_only=True)
class IntervalsTracker:
    """Activities, wellness, planned workouts, and sick, injured and holiday events."""

    person: Person
    api_key: Secret
    athlete: str = attrs.field(default="0")
    overload_form: float = option(-30.0, -200, 0)

    @athlete.validator
    def _is_an_id(self, _: object, value: str) -> None:
        if not value.removeprefix("i").isdecimal():
            raise ValueError('athlete: Write your id, such as "i123456", or leave it out.')

    def fetch(self, request: Request) -> Sync:
        coming = plans.coming_days(self.person.settings.timetable, request.now)
        today, first = coming[0], coming[0] - LOOK_BACK
        oldest = request.since.date() - DAY if request.since else date(1990, 1, 1)
        activities = self._list("activities", oldest, today + 2 * DAY, fields=FIELDS)
        to_workout = partial(from_intervals, zone=self.person.settings.timezone)
        read = list(convert(activities, to_workout))
        wellness = {entry.get("id"): entry for entry in self._list("wellness", first, today)}
        events = self._list("events", first - LONGEST_EVENT, coming[-1])
        days = [first + offset * DAY for offset in range((coming[-1] - first).days + 1)]
        return Sync(
            workouts_in(read),
            synced_until=request.now,  # it does not say when the watch last synced
            context={day: self._context(day, wellness, events) for day in days},
            faults=faults_in(read),
        )

    def _list(self, what: str, oldest: date, newest: date, **more: str) -> list[Activity]:
        url, dates = f"{API}/athlete/{self.athlete}/{what}", {"oldest": oldest, "newest": newest}
        try:
            answer = web.get(url, dates | more, auth=("API_KEY", self.api_key.value)).json()
        except web.Refused:
            raise NeedsLogin(
                "intervals.icu refuses your API key, so the coach cannot see your workouts. "
                "Put a new one in settings.toml."
            ) from None
        if not (isinstance(answer, list) and all(isinstance(each, dict) for each in answer)):
            raise ScopError(f"intervals.icu did not answer with a list of {what}.")
        return answer

    def _context(self, day: date, wellness: dict[Any, Activity], events: list[Activity]) -> Context:
        readiness = wellness.get(str(day), {}).get("readiness")
        # Yesterday's loads, as today's count workouts that are only planned.
        loads = wellness.get(str(day - DAY), {})
        fitness, fatigue = loads.get("ctl"), loads.get("atl")
        that_day = [event for event in events if _covers(event, day)]
        categories = {event.get("category") for event in that_day}
        slots = {self._slot(event, day) for event in that_day if event.get("category") in PLANNED}
        return Context(
            slots=tuple(sorted(slots)),
            readiness=readiness / 100 if readiness is not None and 0 <= readiness <= 100 else None,
            overloaded=fitness - fatigue < self.overload_form if fitness and fatigue else None,
            pause=next((PAUSES[each] for each in reversed(PAUSES) if each in categories), None),
        )

    def _slot(self, event: Activity, day: date) -> Span:
        settings, wall = self.person.settings, datetime.fromisoformat(event["start_date_local"])
        if wall.time() == time() or wall.date() != day:
            return plans.whole_day(settings.timetable, day)
        start = wall.replace(tzinfo=settings.timezone).astimezone(UTC)
        return Span(start, start + timedelta(seconds=event.get("moving_time") or SLOT_SECONDS))


def _covers(event: Activity, day: date) -> bool:
    """An event of one day ends at the next midnight."""
    first, end = str(event.get("start_date_local")), event.get("end_date_local") or ""
    return first[:10] == str(day) or (first[:10] < str(day) and f"{day}T00:00:00" < end)
