"""Days and times as people type them."""

import re
from datetime import date, datetime, timedelta

from scop_core.errors import ScopError
from scop_core.settings.values import parse_minute
from scop_core.timetable import DAY, WEEKDAYS, Timetable
from scop_core.workout import MAX_UTC_OFFSET

_OFFSETS = {"yesterday": -1, "today": 0, "tomorrow": 1}


def parse_day(text: str, today: date, *, ahead: bool = False) -> date:
    """An ISO date, yesterday, today, tomorrow, or a weekday: the last such, unless `ahead`."""
    word = text.strip().lower()
    if word in _OFFSETS:
        return today + _OFFSETS[word] * DAY
    if word.startswith(("next ", "last ")):
        ahead = word.startswith("next")
        today, word = today + (DAY if ahead else -DAY), word[5:].strip()
    for number, weekday in enumerate(WEEKDAYS):
        if word in (weekday, weekday[:3]):
            direction = 1 if ahead else -1
            return today + direction * (direction * (number - today.weekday()) % 7) * DAY
    try:
        day = date.fromisoformat(word)
    except ValueError:
        raise ScopError(
            f'"{text}" is not a day. Write today, yesterday, a weekday, or a date like {today}.'
        ) from None
    return _near(day, today)


def _near(day: date, today: date) -> date:
    if abs(day.year - today.year) > 50:
        raise ScopError(f"{day} is too far away. Check the year.")
    return day


def parse_when(text: str, timetable: Timetable, now: datetime) -> datetime | date:
    """A time, a day, or both."""
    text, today = text.strip(), timetable.day_of(now)
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", text):
        try:
            instant = datetime.fromisoformat(text)
        except ValueError:
            raise ScopError(
                f'"{text}" is not a date and time. Write it like {today}T18:30.'
            ) from None
        is_range = re.search(r" \d\d:\d\d-\d\d:\d\d$", text)  # which would pass for an offset
        if is_range or abs(instant.utcoffset() or timedelta()) > MAX_UTC_OFFSET:
            raise ScopError(f'"{text}": Give the start alone, like {today}T18:30+01:00.')
        _near(instant.date(), today)
        return instant if instant.tzinfo else instant.replace(tzinfo=timetable.zone)
    day, _, clock = text.rpartition(" ")
    if not re.match(r"\d\d?(?!\d)", clock):
        return parse_day(text, today)
    return timetable.at(parse_day(day, today) if day else today, parse_minute(clock))
