"""A person's facts and decisions as plain tables, in JSON and in CSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

import attrs

from scop_core.coach import Coach
from scop_core.day import Day
from scop_core.decision import Decision
from scop_core.home import write_private
from scop_core.records import Message, Pause, Reply
from scop_core.store.codec import plain, to_json
from scop_core.workout import Workout

# Also after ";" and line ends, where a spreadsheet with another separator starts a new cell.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])')
_ONLY_IN_JSON = ("settings", "rolls", "limits", "open_spans", "hourly_chance")


@attrs.frozen
class DaySummary:
    day: date
    outcome: bool | None
    known: bool
    pause: str | None
    workouts: int
    minutes: float
    load: float
    reminders_drawn: int | None
    reminders_delivered: int
    reminders_ignored: int
    context: Mapping[str, Any]

    @classmethod
    def of(cls, day: Day) -> "DaySummary":
        drawn = day.decision.drawn_dose if day.decision else None
        return cls(
            *(day.date, day.outcome, day.known, day.pause),
            *(len(day.workouts), day.minutes, day.load),
            *(drawn, len(day.delivered), len(day.ignored)),
            plain(day.context),
        )


TABLES: dict[str, type] = {
    "workouts": Workout,
    "replies": Reply,
    "pauses": Pause,
    "messages": Message,
    "decisions": Decision,
    "days": DaySummary,
}


def tables(coach: Coach, now: datetime) -> dict[str, list[dict[str, Any]]]:
    """As of one moment, whatever the service writes meanwhile."""
    with coach.at_one_moment():
        last = coach.decisions(last_few=1)
        days = coach.days(coach.first_day(now), max([coach.day_of(now), *(d.day for d in last)]))
        records: dict[str, list[Any]] = {
            "workouts": coach.workouts(),
            "replies": coach.replies(),
            "pauses": coach.pauses(),
            "messages": coach.messages(),
            "decisions": [day.decision for day in days if day.decision],
            "days": list(map(DaySummary.of, days)),
        }
    return {name: list(map(plain, rows)) for name, rows in records.items()}


@attrs.frozen
class TrialRow:
    """A scored day, in the form that `scop effects` reads. Yes and no are 1 and 0."""

    id: str
    day: date
    days_coached: int
    week: int
    available: int  # both silence and a reminder could be drawn
    complete: int  # available, and its outcome is not missing
    prob: float
    treatment: int
    dose: int
    outcome: int | None
    risk: float | None
    tracked: int


def trial_rows(coach: Coach, now: datetime) -> Iterator[dict[str, Any]]:
    scored = coach.scored(now)
    for day in scored:
        decision, age = day.decision, (day.decision.day - scored[0].decision.day).days
        chance, is_known = 1 - decision.propensity[0], day.trained is not None
        is_open = decision.available and 0 < chance < 1
        yield plain(
            TrialRow(
                *(coach.setup.person.name, decision.day, age, age // 7),
                *(int(is_open), int(is_open and is_known), chance),
                *(int(decision.drawn_dose > 0), decision.drawn_dose),
                None if day.trained is None else int(day.trained),
                *(decision.p0, int(decision.tracked)),
            )
        )


def write_csv(path: Path, kind: type, rows: list[dict[str, Any]]) -> None:
    flat = [dict(_cells(row)) for row in rows]
    columns = dict.fromkeys(key for row in flat for key in row)
    names = [name for name in attrs.fields_dict(kind) if name not in _ONLY_IN_JSON]
    ordered = sorted(columns or names, key=lambda column: names.index(column.partition(".")[0]))
    text = io.StringIO()
    writer = csv.DictWriter(text, ordered)
    writer.writeheader()
    writer.writerows(flat)
    write_private(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to see UTF-8


def _cells(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in row.items():
        if key in _ONLY_IN_JSON or key == "extra":
            continue
        if isinstance(value, Mapping):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _cell(value)


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        value = " ".join(each if isinstance(each, str) else to_json(each) for each in value)
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
