"""One workout from many records. The result depends on the records alone, never on their order."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

import attrs

from scop_core.settings.model import Settings
from scop_core.sports import MULTISPORT
from scop_core.workout import BY_HAND, Workout

Group = list[Workout]

SAME_START = timedelta(minutes=5)
MAX_RIVALS = 50  # bounds the work on a day with absurdly many records
LOAD_PER_MINUTE = {"walk": 0.4, "yoga": 0.4, "hike": 0.7, "strength": 0.8, "still": 0.0}  # else 1


def group(records: Iterable[Workout]) -> list[Group]:
    """The records of each workout."""
    ordered = sorted(records, key=lambda record: (record.start, _rank(record)))
    groups = _by_wall_clock(_by_overlap(each for each in ordered if each.precision != "rough"))
    rough = [each for each in ordered if each.precision == "rough"]
    return _with_rough(groups, rough) if rough else groups


def combine(records: Group, settings: Settings) -> Workout:
    """The best record, with each gap in it filled from the next best."""
    ranked = sorted(records, key=_rank, reverse=True) if len(records) > 1 else records
    best = ranked[0]
    named = next((r for r in ranked if r.activity != "other" or r.source == "correction"), best)
    heart_rate = next((r.heart_rate for r in ranked if r.heart_rate), None)
    load = next((r.load for r in ranked if r.load is not None), None)
    return attrs.evolve(
        best,
        sport=named.sport,
        activity=named.activity,
        heart_rate=heart_rate,
        load=_estimate_load(best.minutes, named.sport, heart_rate, settings)
        if load is None
        else load,
        load_is_estimated=load is None,
        id=min(record.id or 0 for record in records),
        sources=tuple(sorted({":".join(filter(None, (r.source, r.source_id))) for r in records})),
    )


def duplicates(records: Group) -> Group:
    """Records that one service holds under a second number, as after a double upload."""
    if len(records) == 1 or any(record.activity == MULTISPORT for record in records):
        return []
    first: dict[str, str | None] = {}
    return [
        record
        for record in sorted(records, key=_rank, reverse=True)
        if re.fullmatch(r"i?\d+", record.source_id or "")
        and first.setdefault(record.source, record.source_id) != record.source_id
    ]


def is_copy_of(record: Workout, deleted: Workout) -> bool:
    """Stricter than overlap, or deleting a watch left on all day would hide real workouts."""
    if record.source in BY_HAND or deleted.source in BY_HAND:
        return False
    if "rough" in (record.precision, deleted.precision):
        return _origin(record) != _origin(deleted) and _is_alike([deleted], record)
    return abs(record.start - deleted.start) <= SAME_START


def _origin(record: Workout) -> tuple[str, str | None]:
    return record.source, record.source_id


def _estimate_load(
    minutes: float, sport: str, heart_rate: float | None, settings: Settings
) -> float:
    """Banister's TRIMP, minutes·x·0.64·e^(1.92x), where x is the share of heart-rate reserve."""
    if heart_rate is None:
        return round(minutes * LOAD_PER_MINUTE.get(sport, 1), 1)
    rest, peak = settings.resting_heart_rate, settings.max_heart_rate
    share = min(max((heart_rate - rest) / (peak - rest), 0), 1)
    return round(minutes * share * 0.64 * math.exp(1.92 * share), 1)


def _rank(record: Workout) -> tuple[object, ...]:
    return (
        record.source == "correction",
        record.activity == MULTISPORT,  # it spans the legs that other sources list apart
        record.source != "manual",
        ("rough", "wall", "instant").index(record.precision),
        record.elapsed_minutes is not None,  # so its minutes are timer time
        (record.load is not None) + (record.heart_rate is not None),
        (record.minutes, record.source, record.source_id or "", record.activity, record.start),
    )


def _overlap(one: Workout, other: Workout) -> bool:
    """Whether they share half of the shorter one."""
    one_end, other_end = one.end, other.end
    shared = min(one_end, other_end) - max(one.start, other.start)
    return 2 * shared >= min(one_end - one.start, other_end - other.start)


def _is_apart(one: Workout, other: Workout) -> bool:
    """Such as a run in the middle of a long walk. A correction may change both, so it never is."""
    sports, sources = {one.sport, other.sport}, (one.source, other.source)
    is_uneven = not 0.5 <= one.minutes / other.minutes <= 2
    return is_uneven and len(sports - {"other"}) == 2 and "correction" not in sources


def _by_overlap(ordered: Iterable[Workout]) -> list[Group]:
    groups: list[Group] = []
    furthest = None  # of the last group's records, the one that ends last
    for record in ordered:
        if furthest and _overlap(furthest, record) and not _is_apart(furthest, record):
            groups[-1].append(record)
            furthest = record if record.end > furthest.end else furthest
        else:
            groups.append([record])
            furthest = record
    return groups


def _by_wall_clock(groups: list[Group]) -> list[Group]:
    """Abroad, a file with no zone is read hours off, but its clock matches the watch's own."""
    kept: list[Group] = []
    by_clock: dict[datetime, Group] = {}
    for records in sorted(groups, key=_is_wall_only):
        clocks = [each.start.replace(tzinfo=None, second=0, microsecond=0) for each in records]
        twin = by_clock.get(clocks[0]) if _is_wall_only(records) else None
        if twin and _is_alike(twin, records[0]):
            twin += records
        else:
            kept.append(records)
            by_clock |= dict.fromkeys(clocks, records)
    return kept


def _is_wall_only(records: Group) -> bool:
    return all(record.precision == "wall" for record in records)


def _with_rough(groups: list[Group], rough: Sequence[Workout]) -> list[Group]:
    """A record with no real time joins a like workout of its day, from another source."""
    by_day: dict[date | None, list[Group]] = defaultdict(list)
    for records in groups:
        by_day[records[0].day].append(records)
    for record in rough:
        matches = [each for each in by_day[record.day][:MAX_RIVALS] if _takes(each, record)]
        if matches:
            min(matches, key=lambda each: abs(each[0].minutes - record.minutes)).append(record)
        else:
            groups.append([record])
            by_day[record.day].append(groups[-1])
    return groups


def _takes(records: Group, record: Workout) -> bool:
    if siblings := [each for each in records if _origin(each) == _origin(record)]:
        timed = (each for each in siblings if each.has_time_of_day or record.has_time_of_day)
        is_repeat = any(_overlap(each, record) and each.sport == record.sport for each in timed)
        return is_repeat and record.source == "manual"  # two rows of a table are two workouts
    return _is_alike(records, record)


def _is_alike(records: Group, record: Workout) -> bool:
    return any(
        (each.sport == record.sport or "other" in (each.activity, record.activity))
        and 0.5 <= each.minutes / record.minutes <= 2
        for each in records
    )
