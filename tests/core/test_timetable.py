from datetime import date, datetime

import pytest

from tests.helpers import (
    MINUTE,
    MONDAY,
    TUESDAY,
    at,
    clock,
    make_coach,
)


def window_on(day, **settings):
    times = make_coach(**settings).settings.timetable.times(day)
    return [(clock(start), clock(end)) for start, end in times.open]


def test_the_small_hours_belong_to_the_day_before():
    coach = make_coach()
    assert [coach.day_of(at(TUESDAY, each)) for each in ("03:59", "04:00")] == [MONDAY, TUESDAY]


def test_a_day_that_starts_in_the_repeated_hour_never_goes_back():
    coach, start = make_coach(day_start="02:30"), at("2027-10-31", "01:00")
    days = [coach.day_of(start + n * MINUTE) for n in range(240)]
    assert days == [date(2027, 10, 30)] * 90 + [date(2027, 10, 31)] * 150


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        ("7:00 - 9:00, 17:00–21:00", [("07:00", "09:00"), ("17:00", "21:00")]),
        ("20:00-02:00", [("20:00", "02:00")]),
        ("22:00-06:00", [("04:00", "06:00"), ("22:00", "04:00")]),
        ("00:00-24:00", [("04:00", "04:00")]),
        ({"monday": "01:00-03:00"}, [("01:00", "03:00")]),
        ({"Monday": "off", "weekdays": "10:00-11:00"}, []),
        ({"weekend": "10:00-11:00"}, [("07:00", "21:00")]),
    ],
)
def test_mondays_window(window, expected):
    assert window_on(MONDAY, window=window) == expected


def test_next_wake_is_the_plan_then_each_reminder_then_the_next_plan():
    coach = make_coach("12:00", plan_at="06:30")
    wakes = [at(MONDAY, "05:00")]
    for _ in range(3):
        coach.tick(wakes[-1])
        wakes.append(coach.next_wake(wakes[-1]))
    assert wakes[1:] == [at(MONDAY, "06:30"), at(MONDAY, "12:00"), at(TUESDAY, "06:30")]


def test_a_late_first_tick_plans_what_is_left_of_the_window():
    coach = make_coach(shield={"ramp": False})
    coach.tick(at(MONDAY, "20:15"))
    decision = coach.decision(MONDAY)
    assert [dose for dose, chance in decision.propensity.items() if chance] == [1, 2]
    assert all("20:15" <= each < "21:00" for each in decision.times)


def test_a_naive_time_is_refused():
    with pytest.raises(ValueError, match="no time zone"):
        make_coach().tick(datetime(2027, 1, 4, 9))


def test_a_day_may_be_a_date_its_text_or_an_instant_in_it():
    coach, now = make_coach(), at(MONDAY, "08:00")
    pause = coach.pause(at(TUESDAY, "01:00"), "2027-01-05", now)
    assert (pause.first, pause.last) == (MONDAY, TUESDAY)
    with pytest.raises(ValueError, match="not a day"):
        coach.decision("today")
    with pytest.raises(ValueError, match="not a datetime"):
        coach.tick(MONDAY)
