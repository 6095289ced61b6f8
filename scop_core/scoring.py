"""The outcome of each decision, as the evidence for what reminders cause."""

from collections.abc import Iterable
from datetime import datetime, timedelta

import attrs

from scop_core.day import shows_training
from scop_core.decision import Decision
from scop_core.store import Store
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
    revised, scored = store.workouts.revisions(DELAY_DAYS - 2), []
    for day in store.days.between(extent.first, last):
        if day.decision:
            trained = then = _trained(day.decision, day.workouts, day.known)
            if day.date in revised:
                cutoff = timetable.times(day.date + timedelta(days=DELAY_DAYS)).end
                workouts = store.workouts.as_of(revised[day.date], day.date, cutoff)
                then = _trained(day.decision, filter(store.settings.counts, workouts), day.known)
                if then is False and trained and day.decision.tracked:
                    then = False if store.surroundings.was_covered(day.date, cutoff) else None
            # What was missing is filled in, which only narrows the bounds that stood for it.
            scored.append(
                Scored(day.decision, trained if then is None else then, then not in (None, trained))
            )
    return scored


def _trained(decision: Decision, workouts: Iterable[Workout], is_known: bool) -> bool | None:
    return shows_training(workouts, decision) or (False if is_known else None)
