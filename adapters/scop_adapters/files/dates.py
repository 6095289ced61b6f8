"""Dates as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from functools import cache, partial

from dateutil import parser

from scop_core import MAX_UTC_OFFSET, DateOrder, ScopError, parse_number, plain_words

LANGUAGES = ("fr", "de", "nl", "es", "it", "pt", "sv", "da", "nb")
MAX_CELL_LENGTH = 100
_WORD = re.compile(r"[^\W\d_]+\.?")
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))  # noqa: DTZ001
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_SHORT_DASHED = re.compile(r"\d\d-\d\d-\d\d")
_SHORT_WEEKDAY = re.compile(r"^[^\W\d]{2,4}\.?,? (?=\d\d?\.? [^\W\d]{3})")  # "mar." is also a month
_NAMED_OFFSET = re.compile(r"(?i)(UTC|GMT) ?(?=[+-])")  # dateutil would take UTC+2 for -02:00
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)( ?[./-] ?| )(\d\d?)\2\d\d(?:\d\d)?(?![\d:h])")
# fromisoformat takes more: it reads the time 18.30 as 18:00 and a fraction of a second.
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_SERIAL = re.compile(r"([3-6]\d{4}(?:[.,]\d+)?)( .+)?")  # a date that shows as a number
_DOTTED_CLOCK = re.compile(r"(?i)(?<=[ T])(\d\d?)[.,](?=\d\d( ?[ap]m)?$)")
_RANGE = re.compile(r" \d\d?:\d\d-\d\d?:\d\d$")


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a column shows, through a day above 12. None if it shows both or neither."""
    pairs = [
        (int(m[1]), int(m[3]))
        for cell in cells
        if (m := _DAY_AND_MONTH.search(cell)) and not _SHORT_DASHED.fullmatch(m[0])
    ]
    day_first = any(first > 12 >= second for first, second in pairs)
    month_first = any(second > 12 >= first for first, second in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def parse_stamp(text: str, zone: tzinfo) -> datetime:
    """A time that a program wrote, in `zone` unless it has its own."""
    try:
        stamp = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ScopError(f'"{text[:MAX_CELL_LENGTH]}" is not a time in ISO 8601.') from None
    _check_offset(stamp.utcoffset())
    return stamp if stamp.tzinfo else stamp.replace(tzinfo=zone)


def parse_start(text: str, order: DateOrder | None) -> datetime | date:
    """Naive, unless the text gives an offset. A date, if it gives no time."""
    text = " ".join(text.split())
    if _RANGE.search(text[-12:]):
        raise ScopError(
            f'"{text[:MAX_CELL_LENGTH]}" could end in a range or an offset. '
            "Give the end a column of its own, or put a space before the offset."
        )
    if len(text) <= MAX_CELL_LENGTH and (start := _iso(text) or _spelt(text, order)):
        return start
    raise ScopError(
        f'"{text[:MAX_CELL_LENGTH]}" is not a date, or a date and time. '
        "Write it like 2027-01-31 18:30."
    )


def _iso(text: str) -> datetime | date | None:
    if not (match := _ISO.fullmatch(text)):
        return None
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        return None
    _check_offset(start.utcoffset())
    return start if match[1] else start.date()


def _spelt(text: str, order: DateOrder | None) -> datetime | date | None:
    if serial := _SERIAL.fullmatch(text):
        seconds = round(parse_number(serial[1]) * 86_400)
        start = _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
        if not serial[2]:
            return start if seconds % 86_400 else start.date()
        text = f"{start.date()}{serial[2]}"
    if re.fullmatch(r"\d{6}", text):  # any two of them could be the year
        return None
    day_first = False
    if numbers := _DAY_AND_MONTH.search(text):
        day_first = (order or _own_order(numbers)) == "dmy"
        if int(numbers[3 if day_first else 1]) > 12:
            return None  # dateutil would swap the day and the month, rather than fail
    text = _DOTTED_CLOCK.sub(r"\1:", text)
    if read := _parse(text, day_first):
        return read
    return _parse(_WORD.sub(_in_english, _SHORT_WEEKDAY.sub("", text)), day_first)


def _own_order(numbers: re.Match[str]) -> DateOrder:
    """Of one date, where its column shows none."""
    if _SHORT_DASHED.fullmatch(numbers[0]):
        raise ScopError(
            f'"{numbers.string}" could have its year first or last. Write all four of its digits.'
        )
    if "." in numbers[2] or int(numbers[1]) == int(numbers[3]):  # nobody writes m.d.y
        return "dmy"
    raise ScopError(
        f'"{numbers.string}": the file does not show one order of day and month. '
        "Give it as dmy or mdy: with --date-order, in the upload form, or as a watched "
        "folder's date_order."
    )


def _parse(text: str, day_first: bool) -> datetime | date | None:
    """dateutil fills what is missing from its default, so two defaults expose a partial date."""
    read = partial(parser.parse, _NAMED_OFFSET.sub("", text), dayfirst=day_first, tzinfos=_offset)
    try:
        one = read(default=_DEFAULTS[0])
        may_be_filled = one.year == _DEFAULTS[0].year or 1 in (one.month, one.day) or not one.hour
        other = read(default=_DEFAULTS[1]) if may_be_filled else one
    except ScopError:
        raise
    except (ValueError, ArithmeticError):
        return None
    if one.date() != other.date():
        return None
    return one if one == other else one.date()


def _in_english(word: re.Match[str]) -> str:
    return _foreign_words().get(plain_words(word[0]), word[0])


@cache
def _foreign_words() -> dict[str, str]:
    """Each month's names and short forms, as English. Weekdays and little words become nothing."""
    from babel import Locale  # slow to load

    english = Locale("en").months["format"]["wide"]
    words = dict.fromkeys(
        ("de", "a", "las", "um", "om", "kl", "alle", "ore", "as", "uhr", "le", "er"), ""
    )
    for locale in map(Locale, LANGUAGES):
        words |= dict.fromkeys(map(plain_words, locale.days["format"]["wide"].values()), "")
    for locale in map(Locale, LANGUAGES):
        for width in ("wide", "abbreviated"):
            for month, name in locale.months["format"][width].items():
                words[plain_words(name)] = english[month]
    return words | {"fev": english[2], "aou": english[8], "mrz": english[3]}


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ScopError(f'The zone "{name}" is ambiguous. Write an offset such as +01:00, or none.')
    _check_offset(timedelta(seconds=seconds or 0))
    return seconds


def _check_offset(offset: timedelta | None) -> None:
    if offset and abs(offset) > MAX_UTC_OFFSET:
        raise ScopError("Its time is over 14 hours from UTC, and no place is. Check its offset.")
