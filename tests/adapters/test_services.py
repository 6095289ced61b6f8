"""intervals.icu, Open-Meteo and calendar feeds, against stand-ins."""

import base64
from datetime import UTC, date, datetime
from unittest.mock import Mock

import pytest

from scop_adapters import calendar, intervals
from scop_adapters.calendar import CalendarTracker
from scop_adapters.weather import OpenMeteo
from scop_core import Span, TryLater, web
from scop_core.testing import check_brick
from tests.helpers import (
    DAY,
    HOUR,
    MONDAY,
    TUESDAY,
    at,
    clock,
    make_coach,
    morning_of,
    open_coach,
    run,
    run_days,
)
from tests.stand_in import DRIP, HANG, HANG_UP, Status

NEW_YEAR = at("2027-01-01", "00:00", "UTC")
NOW = at(MONDAY, "08:00")
RIDE = {
    "id": "i55",
    "type": "VirtualRide",
    "start_date": "2027-01-03T17:00:00Z",
    "start_date_local": "2027-01-03T18:00:00",
    "moving_time": 3000,
    "elapsed_time": 3100,
    "icu_training_load": 61,
}
STUB = {"id": "123", "start_date_local": "2027-01-02T09:00:00", "source": "STRAVA", "_note": "..."}


def forecast(request, start=NEW_YEAR):
    first = int(start.timestamp()) // 3600 * 3600
    hours = range(24 * 100)
    series = {name: list(hours) for name in request.query["hourly"].split(",")}
    return {"hourly": {"time": [first + 3600 * hour for hour in hours], **series}}


def ics(*events):
    body = "".join(
        f"BEGIN:VEVENT\nUID:{n}\n{event}\nEND:VEVENT\n" for n, event in enumerate(events)
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n".encode()


def event(title, start, end, more=""):
    zone = ";VALUE=DATE" if len(start) == 8 else ";TZID=Europe/Paris"
    return f"SUMMARY:{title}\nDTSTART{zone}:{start}\nDTEND{zone}:{end}\n{more}".strip()


@pytest.fixture
def services(stand_in, monkeypatch):
    """Each tracker's options, with a stand-in that answers them all well."""
    monkeypatch.setattr(intervals, "API", f"{stand_in.url}/v1")
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.3)
    stand_in.routes = {"/v1": [], "/v1/athlete/0/activities": [RIDE, STUB], "/forecast": forecast}
    stand_in.routes["/feed"] = ics(event("Gym", "20270104T180000", "20270104T190000"))
    return {
        "intervals": {"api_key": "hunter2"},
        "weather": {
            "latitude": 48.85661,
            "longitude": 2.35222,
            "url": f"{stand_in.url}/forecast?apikey=hunter2",
        },
        "calendar": {"url": f"{stand_in.url}/feed/hunter2.ics"},
    }


def only(name, services, *times, **settings):
    return make_coach(*times, trackers={name: services[name]}, **settings)


FAILURES = [
    Status(401),
    Status(429),
    Status(500),
    Status(200),
    b"<html>Sign in</html>",
    {"error": True},
    HANG,
    HANG_UP,
]


@pytest.mark.parametrize("name", ["intervals", "weather", "calendar"])
@pytest.mark.parametrize("failure", FAILURES, ids=range(len(FAILURES)))
def test_a_failure_is_shown_loses_nothing_and_stops_no_reminder(
    services, stand_in, caplog, name, failure
):
    coach = only(name, services, "09:00")
    run_days(coach, MONDAY, 1)
    before = coach.workouts(), [day.context for day in coach.days(MONDAY, TUESDAY)]
    stand_in.routes = {"/": failure}
    assert "reminder" in [message.kind for message in run_days(coach, TUESDAY, 1)]
    (problem,) = coach.problems(at(TUESDAY, "09:00"))
    assert problem.source == f'tracker "{name}"'
    assert "Error:" not in problem.text
    assert "hunter2" not in problem.text + caplog.text + str(coach.messages())
    assert (coach.workouts(), [day.context for day in coach.days(MONDAY, TUESDAY)]) == before


@pytest.mark.parametrize("name", ["intervals", "weather", "calendar"])
def test_retry_after_is_obeyed(services, stand_in, name):
    stand_in.routes = {"/": Status(429, (("Retry-After", "7200"),))}
    coach = only(name, services)
    for hours in (0, 1, 1.9, 2):
        coach.sync(NOW + hours * HOUR, name)
    assert len(stand_in.requests) == 2


@pytest.mark.parametrize(
    ("date", "wait"), [("Mon, 04 Jan 2027 09:00:00 GMT", 2 * HOUR), ("?", None)]
)
def test_retry_after_may_be_a_date_on_the_services_clock(date, wait):
    with pytest.raises(TryLater) as refusal:
        web.check(429, {"Date": "Mon, 04 Jan 2027 07:00:00 GMT", "Retry-After": date})
    assert refusal.value.wait == wait


def test_an_answer_that_drips_is_given_up(services, stand_in):
    stand_in.routes = {"/": DRIP}
    assert "in time" in only("calendar", services).sync(NOW, "calendar").problem


def test_they_pass_the_kit(services, stand_in):
    stand_in.routes["/v1/athlete/0/activities"] = [
        STUB | {"start_date_local": "2025-01-02T09:00:00"}
    ]
    stand_in.routes["/forecast"] = lambda request: forecast(request, datetime.now(UTC) - 2 * DAY)
    for name, cls in (
        ("intervals", intervals.IntervalsTracker),
        ("weather", OpenMeteo),
        ("calendar", CalendarTracker),
    ):
        assert check_brick("tracker", cls, **services[name]) is None


def test_intervals_gives_activities_and_stubs_once(services, stand_in):
    coach = only("intervals", services)
    assert [coach.sync(NOW + n * HOUR, "intervals").tally.added for n in (0, 1)] == [2, 0]
    stub, ride = coach.workouts()
    assert (clock(stub.start), stub.sport, ride.minutes, ride.sport, ride.load) == (
        "09:00",
        "other",
        50,
        "ride",
        61,
    )
    first, second = stand_in.asked("activities")
    assert (
        first.headers["Authorization"] == f"Basic {base64.b64encode(b'API_KEY:hunter2').decode()}"
    )
    assert (first.query["oldest"], second.query["oldest"]) == ("1990-01-01", "2026-12-20")


def test_a_refused_key_gives_one_notice(services, stand_in):
    stand_in.routes = {"/": Status(401)}
    (notice,) = (m for m in run_days(only("intervals", services), MONDAY, 5) if m.kind == "notice")
    assert "API key" in notice.text


def test_intervals_gives_wellness_plans_and_pauses_that_can_be_taken_back(services, stand_in):
    def entry(category, first, end):
        return {
            "category": category,
            "start_date_local": f"2027-01-{first}",
            "end_date_local": f"2027-01-{end}",
        }

    wellness = [{"id": "2027-01-03", "ctl": 40, "atl": 75}, {"id": "2027-01-04", "readiness": 62}]
    events = [
        entry("SICK", "01T00:00:00", "03T00:00:00"),
        entry("WORKOUT", "05T18:30:00", "06T00:00:00") | {"moving_time": 1800},
        entry("WORKOUT", "06T00:00:00", "07T00:00:00"),
        entry("HOLIDAY", "07T00:00:00", "09T00:00:00"),
        entry("INJURED", "08T00:00:00", "09T00:00:00"),
        entry("NOTE", "09T00:00:00", "10T00:00:00"),
    ]
    stand_in.routes |= {"/v1/athlete/0/wellness": wellness, "/v1/athlete/0/events": events}
    coach = only("intervals", services)
    assert "overloaded" in coach.plan(NOW).reason
    days = coach.days("2027-01-01", "2027-01-09")
    assert [day.pause for day in days] == ["illness"] * 2 + [None] * 4 + ["holiday", "injury", None]
    assert days[3].context.readiness == 0.62
    assert days[4].context.slots == (Span(at(TUESDAY, "18:30"), at(TUESDAY, "19:00")),)
    assert days[5].context.slots[0].is_untimed
    stand_in.routes["/v1/athlete/0/events"] = []
    coach.sync(NOW + HOUR, "intervals")
    assert {day.pause for day in coach.days("2027-01-01", "2027-01-09")} == {None}


def test_the_forecast_is_stored_by_the_hour_even_when_the_clocks_change(services, stand_in):
    day = date(2027, 3, 28)
    coach = only("weather", services, "09:00", "12:00", rest_days=[], day_start="00:00")
    run(coach, at(day, "08:00"), at(day, "23:00"))
    weather = coach.today(at(day, "12:00")).day.context.extra["weather"]
    first = (at(day, "00:00") - NEW_YEAR) // HOUR
    assert weather["start"] == at(day, "00:00").timestamp()
    assert weather["temperature"] == list(range(first, first + 23))
    assert weather["precipitation"][0] == first + 1
    (request,) = stand_in.requests
    assert (request.query["latitude"], request.query["timezone"]) == ("48.86", "GMT")
    assert not coach.decision(day).tracked


def test_weather_is_off_until_a_place_is_given():
    assert make_coach().setup.trackers == {}
    with pytest.raises(ValueError, match='"latitude" is missing'):
        make_coach(trackers={"weather": True})


def test_busy_events_block_minutes_and_a_slot_draws_reminders(services, stand_in):
    stand_in.routes["/feed"] = ics(
        event("Meeting", "20201228T080000", "20201228T120000", "RRULE:FREQ=WEEKLY"),
        event("Lunch", "20270104T120000", "20270104T130000", "TRANSP:TRANSPARENT"),
        event("Review", "20270104T130000", "20270104T140000", "STATUS:CANCELLED"),
        event("Birthday", "20270104", "20270105"),
        event("Long run", "20270104T153000", "20270104T163000"),
        "SUMMARY:Floating\nDTSTART:20270104T200000\nDURATION:PT1H",
        "SUMMARY:No start",
        event("Flood", "20200101T000000", "20200101T000001", "RRULE:FREQ=SECONDLY"),
        event("Stuck", "20270104T170000", "20270104T180000", "RRULE:FREQ=DAILY;INTERVAL=0"),
        event("Banana", "bananabanana", "20270104T180000"),
        event("School run", "20270104T190000", "20270104T191500", "TRANSP:TRANSPARENT"),
        event("Bad rule", "20270104T170000", "20270104T180000", "RRULE:FREQ=SOMETIMES"),
    )
    coach = only("calendar", services)
    decision = coach.plan(NOW)
    assert len(coach.today(NOW).day.context.slots) == 1
    assert coach.sync(NOW, "calendar").problem == "Events left out, for a bad date or rule: 5."
    assert [(clock(start), clock(end)) for start, end in decision.open_spans] == [
        ("12:00", "15:30"),
        ("16:30", "20:00"),
    ]
    assert max(decision.hourly_chance, key=decision.hourly_chance.get) == "14:00"


@pytest.mark.parametrize(
    "flaw",
    [
        "RRULE:FREQ=DAILY;BYHOUR=25",
        "RRULE:FREQ=WEEKLY\nEXDATE:banana",
        "SEQUENCE:",
        "DTSTART:20270104T120000Z",
    ],
)
def test_an_event_that_cannot_be_expanded_is_counted_and_costs_no_other(services, stand_in, flaw):
    stand_in.routes["/feed"] = ics(
        event("Odd", "20270104T120000", "20270104T130000", flaw),
        event("Call", "20270104T090000", "20270104T100000"),
    )
    coach = only("calendar", services)
    assert coach.sync(NOW, "calendar").problem == "Events left out, for a bad date or rule: 1."
    (busy,) = coach.days(MONDAY, MONDAY)[0].context.busy
    assert clock(busy.start) == "09:00"


def test_a_moved_occurrence_replaces_its_own_on_the_feeds_clock(services, stand_in):
    weekly = "DTSTART:20260706T070000Z\nDURATION:PT1H\nRRULE:FREQ=WEEKLY"  # 09:00 in summer
    moved = "RECURRENCE-ID:20270104T080000Z\nDTSTART:20270104T140000Z\nDURATION:PT1H"
    feed = ics(weekly, moved).replace(b"UID:1", b"UID:0")
    stand_in.routes["/feed"] = feed.replace(b"VERSION:2.0", b"X-WR-TIMEZONE:Europe/Paris")
    coach = only("calendar", services)
    coach.sync(NOW, "calendar")
    days = coach.days(MONDAY, MONDAY + 7 * DAY)
    assert [clock(busy.start) for day in days for busy in day.context.busy] == ["15:00", "09:00"]


def test_a_feed_that_is_only_stamped_anew_is_not_expanded_again(services, stand_in, monkeypatch):
    expand = Mock(wraps=calendar.occurrences)
    monkeypatch.setattr(calendar, "occurrences", expand)
    coach = only("calendar", services)
    for stamp in ("DTSTAMP:20270104T070000Z", "DTSTAMP:20270104T070100Z"):
        stand_in.routes["/feed"] = ics(event("Gym", "20270104T180000", "20270104T190000", stamp))
        coach.sync(NOW, "calendar")
    assert expand.call_count == 1


def test_a_meeting_added_after_the_plan_cancels_the_reminder(services, stand_in):
    coach = only("calendar", services, "10:00")
    coach.tick(NOW)
    stand_in.routes["/feed"] = ics(event("Call", "20270104T094500", "20270104T101500"))
    assert run_days(coach, MONDAY, 1) == []
    assert "busy" in coach.messages()[0].reason


def test_kept_and_missed_slots_feed_reliability_and_tone(services, stand_in):
    stand_in.routes["/feed"] = ics(
        event("Gym", "20270104T180000", "20270104T190000", "RRULE:FREQ=DAILY")
    )
    seen = []
    for hour in ("18:10", "09:00"):
        coach = only("calendar", services, max_per_day=0)
        for day in (MONDAY + n * DAY for n in range(5)):
            coach.tick(at(day, "08:00"))
            coach.log_workout(at(day, hour), 30)
        morning = morning_of(coach, at(day + DAY, "08:00"))
        seen.append(
            (morning.today.belief.mean("reliability"), coach.setup.bricks.tone.score(morning))
        )
    (kept, soft), (missed, stern) = seen
    assert (kept > 0.7 > 0.4 > missed, stern - soft > 1.5) == (True, True)


def test_a_calendar_file_is_found_in_the_persons_folder_and_forgotten_with_its_setting(tmp_path):
    (tmp_path / "work.ics").write_bytes(ics(event("Course", "20270105T080000", "20270105T210000")))
    with open_coach(tmp_path, trackers={"work": {"use": "calendar", "path": "work.ics"}}) as coach:
        coach.tick(NOW)
        assert coach.days(TUESDAY, TUESDAY)[0].context.busy
    with open_coach(tmp_path) as coach:
        assert coach.plan(at(TUESDAY, "08:00")).available


def test_a_zone_that_is_cut_short_is_named_as_damage(services, stand_in):
    stand_in.routes["/feed"] = ics("DTSTART;TZID=Europe/:20270104T180000")
    assert "damaged" in only("calendar", services).sync(NOW, "calendar").problem
