"""The outcome of each decision, as the evidence for what reminders cause."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

import attrs

from scop_core.day import Day, shows_training
from scop_core.decision import Decision
from scop_core.settings.model import Settings
from scop_core.store import Store
from scop_core.store.grouping import by_day
from scop_core.store.workouts import Workouts
from scop_core.workout import Workout

# Fixed, because a reminder can speed up a sync, and so must not decide when its day is scored.
DELAY_DAYS = 7


@attrs.frozen
class Scored:
    decision: Decision
    trained: bool | None  # None while it is missing
    is_outdated: bool = False  # a fact that came after the scoring says otherwise


def score(store: Store, now: datetime) -> list[Scored]:
    """Each decision that is old enough, in order. A pause changes nothing here."""
    extent, timetable = store.decisions.extent(), store.settings.timetable
    last = timetable.day_of(now) - timedelta(days=DELAY_DAYS + 1)
    if extent is None or extent.first > last:
        return []
    days = [day for day in store.days.between(extent.first, last) if day.decision]
    scored = []
    for (min_minutes, sports), run in groupby(days, _what_counted):
        settings = attrs.evolve(store.settings, min_minutes=min_minutes, sports=sports)
        scored += _score_run(store, settings, list(run))
    return scored


def _what_counted(day: Day) -> tuple[int, tuple[Any, ...]]:
    """By that day's own settings, or a change today would rewrite the past."""
    logged = day.decision.settings if day.decision else {}
    return logged["min_minutes"], tuple(logged["sports"])


def _score_run(store: Store, settings: Settings, days: list[Day]) -> list[Scored]:
    book, scored = Workouts(store.db, settings), []
    counted = by_day(filter(settings.counts, book.between(days[0].date, days[-1].date)))
    revised = book.revisions(DELAY_DAYS - 2)  # a little early, for any time zone
    for day in days:
        assert day.decision
        trained = then = _trained(day.decision, counted.get(day.date, ()), day.known)
        if day.date in revised:
            cutoff = settings.timetable.times(day.date + timedelta(days=DELAY_DAYS)).end
            workouts = filter(settings.counts, book.as_of(revised[day.date], day.date, cutoff))
            then = _trained(day.decision, workouts, day.known)
            if then is False and trained and day.decision.tracked:
                then = False if store.surroundings.was_covered(day.date, cutoff) else None
        # What was missing is filled in, which only narrows the bounds that stood for it.
        scored.append(
            Scored(day.decision, trained if then is None else then, then not in (None, trained))
        )
    return scored


def _trained(decision: Decision, workouts: Iterable[Workout], is_known: bool) -> bool | None:
    return shows_training(workouts, decision) or (False if is_known else None)
