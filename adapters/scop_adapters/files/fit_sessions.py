"""Finds the workouts among a FIT file's messages."""

import struct
from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from types import SimpleNamespace
from typing import Any

import fitdecode

from scop_adapters.activities import at_offset
from scop_adapters.files.legs import CUT_OFF, Leg, join
from scop_core import Fault, ScopError, Workout

Fields = dict[str, Any]

EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
FIRST_REAL_TIME = 0x10000000  # smaller ones count from when the device was switched on
SUMMARIES = ("file_id", "session", "activity")
DETAILS = ("file_id", "activity", "sport", "event", "record")
WORDS = ("type", "sport", "sub_sport", "event", "event_type")
VAGUE_SPORTS = ("generic", "training", "fitness_equipment")


class _Skimmer(fitdecode.FitReader):  # type: ignore[misc]
    """Steps over the messages that are not wanted. Decoding them is nearly all of a file's time."""

    _SKIPPED = fitdecode.FitDataMessage(False, 0, None, SimpleNamespace(mesg_type=None), [], None)

    def __init__(self, content: bytes, wanted: Collection[str]) -> None:
        super().__init__(
            content,
            processor=None,
            check_crc=fitdecode.CrcCheck.DISABLED,
            error_handling=fitdecode.ErrorHandling.IGNORE,
        )
        self._wanted = wanted
        self._sizes: dict[int, int | None] = {}  # to step over, by local message number

    def messages(self) -> Iterator[tuple[str, Fields]]:
        for frame in self:
            if frame is self._SKIPPED:
                continue
            if isinstance(frame, fitdecode.FitDefinitionMessage):
                size = sum(field.size for field in frame.all_field_defs)
                self._sizes[frame.local_mesg_num] = None if frame.name in self._wanted else size
            elif isinstance(frame, fitdecode.FitDataMessage):
                yield frame.name, {f.name: f.value for f in frame.fields if _is_sound(f)}

    def _read_data_message(self, header_chunk: bytes, record_header: Any) -> Any:
        size = self._sizes.get(record_header.local_mesg_num)
        if size is None:
            return super()._read_data_message(header_chunk, record_header)
        if size:
            self._read_bytes(size)
        return self._SKIPPED


def _is_sound(field: Any) -> bool:
    """Damage can turn a number into text, a list, or one that is too large for a time."""
    if isinstance(field.value, str):
        return field.name in WORDS
    return isinstance(field.value, int | float) and abs(field.value) < 2**32


def read_fit(content: bytes, zone: tzinfo) -> Iterator[Workout | Fault]:
    messages, is_whole = _messages(content, SUMMARIES)
    sessions = [fields for name, fields in messages if name == "session" and _is_timed(fields)]
    if not sessions and messages:
        messages, _ = _messages(content, DETAILS)
        sessions = _rebuilt_session(messages)
    if not is_whole:
        yield CUT_OFF if sessions else Fault("It is cut off or damaged before any workout.")
    if not sessions:
        return
    activity = next((fields for name, fields in messages if name == "activity"), {})
    local, stamp = activity.get("local_timestamp", 0), activity.get("timestamp")
    shift = timedelta(seconds=local - stamp) if local >= FIRST_REAL_TIME and stamp else None
    if sessions[0]["start_time"] >= FIRST_REAL_TIME:
        yield from join((_leg(s, at_offset(_instant(s), shift)) for s in sessions), "fit")
    elif shift:
        legs = (_leg(s, (_instant(s) + shift).replace(tzinfo=zone)) for s in sessions)
        yield from join(legs, "fit", "wall")
    else:
        raise ScopError("The device's clock was not set, so the workout has no date.")


def _messages(content: bytes, wanted: Collection[str]) -> tuple[list[tuple[str, Fields]], bool]:
    """None of a course, a settings file or a day's monitoring. Also whether the file is whole."""
    messages: list[tuple[str, Fields]] = []
    try:
        for name, fields in _Skimmer(content, wanted).messages():
            if name == "file_id" and not messages and fields.get("type", "activity") != "activity":
                return [], True
            if name == "record":
                fields = {"timestamp": fields.get("timestamp")}
            messages.append((name, fields))
    except (fitdecode.FitError, struct.error, AssertionError, ValueError, TypeError, LookupError):
        return messages, False
    return messages, True


def _is_timed(session: Fields) -> bool:
    lengths = (session.get("total_timer_time"), session.get("total_elapsed_time"))
    return isinstance(session.get("start_time"), int) and any(lengths)


def _rebuilt_session(messages: list[tuple[str, Fields]]) -> list[Fields]:
    """A recording that was cut off has no summary, but its points and timer events give one."""
    timed = [message for message in messages if isinstance(message[1].get("timestamp"), int)]
    points = [fields["timestamp"] for name, fields in timed if name == "record"]
    if len(points) < 2:
        return []
    paused, stopped_at = 0, None
    for name, fields in timed:
        if name == "event" and fields.get("event") == "timer" and fields["timestamp"] >= points[0]:
            if fields.get("event_type") != "start":
                stopped_at = stopped_at or fields["timestamp"]
            elif stopped_at:
                paused, stopped_at = paused + fields["timestamp"] - stopped_at, None
    elapsed = points[-1] - points[0]
    timer = min(stopped_at or points[-1], points[-1]) - points[0] - paused
    sport = next((fields for name, fields in messages if name == "sport"), {})
    times = {"start_time": points[0], "total_elapsed_time": elapsed, "total_timer_time": timer}
    return [sport | times]


def _instant(session: Fields) -> datetime:
    return EPOCH + timedelta(seconds=session["start_time"])


def _leg(session: Fields, start: datetime) -> Leg:
    sport, detail = session.get("sport", "generic"), session.get("sub_sport", "generic")
    if sport in VAGUE_SPORTS:
        sport = sport if detail == "generic" else detail
    return Leg(
        start,
        session.get("total_timer_time"),
        session.get("total_elapsed_time"),
        sport if isinstance(sport, str) and sport != "generic" else "other",
        session.get("avg_heart_rate"),
        session.get("training_load_peak"),
    )
