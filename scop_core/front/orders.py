"""Requests in JSON, as the API and MQTT take them: checked, then handed to the desk."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Protocol

import attrs
import orjson

from scop_core.errors import ScopError
from scop_core.front.desk import Desk, Told
from scop_core.lengths import parse_minutes, parse_number
from scop_core.settings.options import fill, option
from scop_core.workout import CLOCK_TOLERANCE

MAX_ORDER_BYTES = 4096
MAX_MINUTES = 720
MAX_WAIT = timedelta(days=30)


class Order(Protocol):
    def __call__(self, desk: Desk) -> Told: ...


@attrs.frozen
class _Workout:
    minutes: Any = None  # phones' shortcuts often send numbers as text
    sport: str = ""
    start: str | None = None
    load: Any = None
    heart_rate: Any = None

    def __call__(self, desk: Desk) -> Told:
        if self.minutes is None:
            raise ScopError('the key "minutes" is missing. Add it.')
        is_number = type(self.minutes) in (int, float)  # as text, 1.125 might be a thousand
        minutes = self.minutes if is_number else parse_minutes(str(self.minutes))
        if minutes > MAX_MINUTES:
            raise ScopError(
                f"minutes: Over {MAX_MINUTES} looks like seconds. If not, use `scop log`."
            )
        figures = (self.load, self.heart_rate)
        load, heart_rate = (None if each is None else parse_number(str(each)) for each in figures)
        return desk.log(minutes, self.sport, self.start, load, heart_rate)


@attrs.frozen
class _Reply:
    answer: str | None = None
    message: int | None = option(None, 1, 2**31)
    day: str | None = None
    token: str | None = None

    def __call__(self, desk: Desk) -> Told:
        if self.token and not (self.answer or self.message or self.day):
            return desk.press(self.token)
        if self.token or not self.answer or (self.message and self.day):
            raise ScopError(
                'Give a "token" alone, or an "answer" with a "message", a "day" or neither.'
            )
        return desk.reply(self.answer, self.message, self.day)


@attrs.frozen
class _Pause:
    reason: str = "break"
    days: int | None = None
    first: str = "today"
    last: str | None = None

    def __call__(self, desk: Desk) -> Told:
        return desk.pause(self.reason, self.days, self.first, self.last)


@attrs.frozen
class _Resume:
    first: str = "today"

    def __call__(self, desk: Desk) -> Told:
        return desk.resume(self.first)


ORDERS: dict[str, type[Order]] = {
    "workout": _Workout,
    "reply": _Reply,
    "pause": _Pause,
    "resume": _Resume,
}


def read_order(body: bytes) -> dict[str, Any]:
    if len(body) > MAX_ORDER_BYTES:
        raise ScopError(f"A request has at most {MAX_ORDER_BYTES} bytes.")
    try:
        fields = orjson.loads(body.strip() or b"{}")
    except orjson.JSONDecodeError as error:
        raise ScopError(f"This is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise ScopError("Send a JSON object, between braces.")
    return {key: value for key, value in fields.items() if value is not None}


def carry_out(kind: str, fields: Mapping[str, Any], desk: Desk) -> Told:
    """Any order may say in `sent_at` when it was given, as it may have waited on its way."""
    own = {key: value for key, value in fields.items() if key != "sent_at"}
    order = fill(ORDERS[kind], own, ["sent_at"])
    if "sent_at" in fields:
        desk = attrs.evolve(desk, said_at=_sent_at(fields["sent_at"], desk.now))
    return order(desk)


def _sent_at(value: object, now: datetime) -> datetime:
    try:
        age = now - (instant := datetime.fromisoformat(str(value)))
    except (ValueError, TypeError):
        raise ScopError('sent_at: Write it like "2027-01-31T18:30:00+01:00".') from None
    if not -CLOCK_TOLERANCE <= age <= MAX_WAIT:
        raise ScopError(f"sent_at: It is in the future, or over {MAX_WAIT.days} days ago.")
    return instant
