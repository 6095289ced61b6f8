"""How each type of value is written in the settings."""

import re
import sys
from collections.abc import Callable, Collection, Mapping
from datetime import time
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin
from zoneinfo import ZoneInfo, available_timezones

import attrs
import cattrs

from scop_core.errors import ScopError, suggest
from scop_core.settings.secrets import Secret
from scop_core.timetable import DAY_MINUTES, WEEKDAYS, Hours, Window, clock_text, minute_of

Word = TypeVar("Word")

DEFAULT_HOURS = "07:00-21:00"
SLOT_MINUTES = 60
MAX_ZONE_LENGTH = 100
_DAY_GROUPS = {"default": WEEKDAYS, "weekdays": WEEKDAYS[:5], "weekend": WEEKDAYS[5:]}
_DAY_GROUPS |= {weekday: (weekday,) for weekday in WEEKDAYS}  # the narrower key wins


@attrs.frozen
class WeeklySlot:
    weekday: int
    start: int  # minutes after midnight
    minutes: int


def one_of(value: object, choices: Collection[Word]) -> Word:
    for choice in choices:
        if str(choice).lower() == str(value).strip().lower():
            return choice
    raise ScopError(f'"{value}" is not known. {suggest(str(value), map(str, choices))}')


def _exactly(kind: Any, wanted: str) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if type(value) not in (get_args(kind) or (kind,)):
            raise ScopError(f"Write {wanted}.")
        return value

    return check


_text = _exactly(str, "text in quotes")
_number = _exactly(int | float, "a number, without quotes")


def _float(value: object) -> float:
    number = _number(value)
    if not abs(number) <= sys.float_info.max:  # a whole number may be larger still
        raise ScopError("Write a finite number.")
    return float(number)


def _path(value: str | Path) -> Path:
    if "\0" in str(value):
        raise ScopError("A path cannot hold the character NUL.")
    try:
        return Path(value).expanduser()
    except RuntimeError:
        raise ScopError(f'"{value}" is in no known home. For your own, start with "~/".') from None


def _secret(value: object) -> Secret:
    if not isinstance(value, Secret | str):
        raise ScopError('Write text in quotes, or { env = "NAME" }, or { file = "PATH" }.')
    return value if isinstance(value, Secret) else Secret(value)


def parse_zone(value: object) -> ZoneInfo:
    name = _text(value)[:MAX_ZONE_LENGTH]  # the hint compares it with every zone
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        if re.search(r"[+-]\d", name):
            raise ScopError(
                f'"{name}" is an offset. Name a place, such as "Europe/Paris".'
            ) from None
        zones = available_timezones()
        same_city = [z for z in zones if z.lower().endswith(f"/{name.lower().replace(' ', '_')}")]
        hint = suggest(min(same_city, default=name), zones)
        raise ScopError(f'"{name}" is not a time zone. {hint}') from None


def parse_minute(text: str) -> int:
    if half := re.fullmatch(r"(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([ap])m", text.strip().lower()):
        return 60 * (int(half[1]) % 12 + 12 * (half[3] == "p")) + int(half[2] or 0)
    match = re.fullmatch(r"(\d\d?)[:h.]([0-5]\d)(?::00)?", text.strip())
    if not match or int(match[1]) * 60 + int(match[2]) > DAY_MINUTES:
        raise ScopError(f'"{text.strip()}" is not a time. Write it like "07:30", on 24 hours.')
    return int(match[1]) * 60 + int(match[2])


def _time(value: object) -> time:
    minute = minute_of(value) if isinstance(value, time) else parse_minute(str(value))
    return time(*divmod(minute % DAY_MINUTES, 60))


def _hours(text: str) -> Hours:
    edges = re.split("[-–]", text)
    bare = re.fullmatch(r" *(\d\d?) *[-–] *(1[3-9]|2[0-4]) *", text)  # "9-5" may not be on 24 hours
    if bare and int(bare[1]) < int(bare[2]):
        edges = [f"{hour}:00" for hour in bare.groups()]
    if len(edges) != 2:
        raise ScopError(f'"{text.strip()}" is not a range of hours. Write it like "07:00-21:00".')
    opens, closes = parse_minute(edges[0]) % DAY_MINUTES, parse_minute(edges[1])
    if opens == closes:
        raise ScopError(f'"{text.strip()}" has no length. The whole day is "00:00-24:00".')
    return opens, closes if closes > opens else closes + DAY_MINUTES


def parse_window(value: object) -> Window:
    """One text for the week, or a table of them by weekday."""
    table = value if isinstance(value, Mapping) else {"default": value}
    texts = {
        one_of(key, _DAY_GROUPS): ",".join(map(_text, text if isinstance(text, list) else [text]))
        for key, text in table.items()
    }
    by_weekday = dict.fromkeys(WEEKDAYS, DEFAULT_HOURS)
    for group, weekdays in _DAY_GROUPS.items():
        if group in texts:
            by_weekday |= dict.fromkeys(weekdays, texts[group])
    return Window(
        tuple(
            () if text.strip().lower() == "off" else tuple(map(_hours, text.split(",")))
            for text in by_weekday.values()
        )
    )


def _slot(value: object) -> WeeklySlot:
    name, _, hours = _text(value).strip().partition(" ")
    if not hours:
        raise ScopError(f'"{value}" is not a slot. Write it like "tuesday 18:30".')
    weekday = WEEKDAYS.index(one_of(name, WEEKDAYS))
    if re.search("[-–]", hours):
        start, end = _hours(hours)
        if end - start > DAY_MINUTES // 2:
            raise ScopError(f'"{value}" would last over 12 hours. Check its end.')
        return WeeklySlot(weekday, start, end - start)
    return WeeklySlot(weekday, parse_minute(hours) % DAY_MINUTES, SLOT_MINUTES)


def _range_text(start: int, end: int) -> str:
    return f"{clock_text(start)}-{'24:00' if end == DAY_MINUTES else clock_text(end)}"


def _window_table(window: Window) -> dict[str, str]:
    texts = (", ".join(_range_text(*each) for each in hours) or "off" for hours in window.hours)
    return dict(zip(WEEKDAYS, texts, strict=True))


def _slot_text(slot: WeeklySlot) -> str:
    return f"{WEEKDAYS[slot.weekday]} {_range_text(slot.start, slot.start + slot.minutes)}"


def _is_word(kind: object) -> bool:
    return get_origin(kind) is Literal


def _is_list(kind: object) -> bool:
    return get_origin(kind) is tuple and get_args(kind)[-1] is ...


def _list(value: Any, kind: Any) -> tuple[Any, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(converter.structure(item, get_args(kind)[0]) for item in items)


def _register(kind: type, read: Callable[[Any], Any], write: Callable[[Any], Any]) -> None:
    converter.register_structure_hook(kind, lambda value, _: read(value))
    converter.register_unstructure_hook(kind, write)


converter = cattrs.Converter(detailed_validation=False, forbid_extra_keys=True)
converter.register_structure_hook_func(_is_word, lambda value, kind: one_of(value, get_args(kind)))
converter.register_structure_hook_func(_is_list, _list)
_register(str, _text, str)
_register(int, _exactly(int, "a whole number, without quotes"), int)
_register(bool, _exactly(bool, "true or false"), bool)
_register(float, _float, float)
_register(Path, _path, str)
_register(Secret, _secret, repr)
_register(ZoneInfo, parse_zone, str)
_register(time, _time, lambda value: clock_text(minute_of(value)))
_register(Window, parse_window, _window_table)
_register(WeeklySlot, _slot, _slot_text)
