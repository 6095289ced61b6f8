"""Turns the rows under any dialect's header into workouts."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta

import attrs

from scop_adapters.files import typed
from scop_adapters.files.dates import date_order, parse_start
from scop_adapters.files.dialects import Dialect, Header
from scop_adapters.files.typed import Cells
from scop_adapters.files.walk import MAX_WORKOUTS
from scop_core import (
    DateOrder,
    Fault,
    Precision,
    ScopError,
    Upload,
    Workout,
    classify,
    parse_minutes,
    parse_number,
    plain_words,
)

Row = tuple[int, Sequence[str]]  # its line, and its cells

MAX_LINES = 2**20  # as many as a spreadsheet has, empty ones included
TOO_LONG = f"It has over {MAX_LINES:,} lines. Split it."
NOTHING = ("", "-", "--", "0")
DIGIT = re.compile(r"\d")
NOON = time(12)
LONGEST_BY_CLOCK = 12 * 60  # minutes; beyond it, "11:30" to "1:00" lacks an AM or a PM


def read_rows(
    header: Header, rows: Iterable[Row | Fault], upload: Upload
) -> Iterator[Workout | Fault]:
    header.refuse_blocks()
    picked: list[tuple[int, Cells]] = []
    for row in rows:
        if isinstance(row, Fault):
            yield row
        elif any(cell.strip() for cell in row[1][len(header.cells) :]):
            yield Fault("It has more cells than the header.", f"line {row[0]}")
        elif _may_be_a_workout(row[1], header) and (cells := header.pick(row[1])):
            is_another_set = header.dialect.sport and picked and picked[-1][1] == cells
            if not is_another_set:
                picked.append((row[0], cells))
            if len(picked) > MAX_WORKOUTS:
                raise ScopError(f"It has over {MAX_WORKOUTS:,} rows of workouts. Split it.")
    if header.dialect.is_typed:
        if header.is_vague and not upload.is_named and not _names_a_sport(picked):
            return
        picked = list(typed.tidy(picked))
    order = upload.date_order or date_order(cells.get("start", "") for _, cells in picked)
    builder = _Builder(header.dialect, upload, order)
    for line, cells in picked:
        try:
            yield builder.workout(cells)
        except ScopError as error:
            yield Fault(str(error), f"line {line}")


def _may_be_a_workout(cells: Sequence[str], header: Header) -> bool:
    """Not a total, a month's title, a row of units, or the header again."""
    first = next((cell.strip() for cell in cells if cell.strip()), "")
    has_digits = any(map(DIGIT.search, cells))
    return has_digits and not typed.is_total(first) and list(cells) != list(header.cells)


def _names_a_sport(picked: Sequence[tuple[int, Cells]]) -> bool:
    words = {cells.get("sport", "") for _, cells in picked}
    return any(classify(word)[0] not in ("other", "still") for word in words)


@attrs.define
class _Builder:
    dialect: Dialect
    upload: Upload
    order: DateOrder | None
    _untimed: Counter[tuple[date, str]] = attrs.field(factory=Counter)
    _file_id: str = attrs.field(init=False)

    @_file_id.default
    def _tell_apart(self) -> str:
        """An edit of this file corrects its workouts, so a namesake elsewhere must differ."""
        digest = hashlib.sha256(ascii(self.upload.path).encode()).hexdigest()
        return f"{self.upload.name}#{digest[:6]}"

    def workout(self, cells: Cells) -> Workout:
        if not cells.get("start"):
            raise ScopError("It has no date.")
        start = parse_start(cells["start"], self.order)
        sport = self.dialect.sport or cells.get("sport", "")
        elapsed = self._length(cells, "elapsed", 1 / 60)
        if self.dialect.is_typed:
            filled = {role: cell for role, cell in cells.items() if cell not in NOTHING}
            timer = typed.minutes_of(filled)
        else:
            timer = self._length(cells, "length", 1) or self._length(cells, "seconds", 1 / 60)
        minutes = timer or elapsed or self._until_end(start, cells)
        start, precision = self._placed(start, sport)
        workout = Workout(
            start,
            minutes,
            sport,
            _optional_number(cells.get("load")),
            self.dialect.name,
            self._file_id if self.dialect.is_typed else cells.get("id"),
            _optional_number(cells.get("heart_rate")),
            elapsed,
            precision,
        )
        workout.refuse_if_after(self.upload.now, self.upload.zone)
        return workout

    def _length(self, cells: Cells, role: str, unit: float) -> float | None:
        if cells.get(role, "") in NOTHING:
            return None
        return parse_minutes(cells[role], unit=unit, short_clock=self.dialect.short_clock)

    def _until_end(self, start: datetime | date, cells: Cells) -> float:
        if "end" not in cells or not isinstance(start, datetime):
            raise ScopError("It has no length. Write its minutes, such as 45.")
        text, zone = cells["end"], start.tzinfo or self.upload.zone
        is_clock = len(text) <= len("12:00:00 PM")
        end = parse_start(f"{start.date()} {text}" if is_clock else text, self.order)
        if not isinstance(end, datetime):
            raise ScopError(f'Its end, "{text}", has no time.')
        first, last = (each.replace(tzinfo=each.tzinfo or zone) for each in (start, end))
        minutes = (last.timestamp() - first.timestamp()) / 60
        if is_clock:
            minutes %= 24 * 60
        if is_clock and minutes > LONGEST_BY_CLOCK:
            raise ScopError(f'Its end, "{text}", is not soon after its start. Use 24 hours, or PM.')
        return minutes

    def _placed(self, start: datetime | date, sport: str) -> tuple[datetime, Precision]:
        if not isinstance(start, datetime):
            # At noon, as midnight falls in the day before. A day's second run is a second later,
            # which names it whatever happens to the rows around it.
            earlier = self._untimed[start, plain_words(sport)]
            self._untimed[start, plain_words(sport)] += 1
            noon = datetime.combine(start, NOON, self.upload.zone)
            return noon + timedelta(seconds=earlier), "rough"
        if start.tzinfo or self.dialect.is_utc:
            return start.replace(tzinfo=start.tzinfo or UTC), "instant"
        return start.replace(tzinfo=self.upload.zone), "wall"


def _optional_number(cell: str | None) -> float | None:
    """A workout still counts if its heart rate reads "--"."""
    try:
        return parse_number(cell) if cell else None
    except ScopError:
        return None
