"""Gathers the facts of each day into the record that bricks read."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from scop_core.day import NO_CONTEXT, PAST_DAYS, Day
from scop_core.records import PAUSE_REASONS, Context, Pause, Reply
from scop_core.store.grouping import by_day
from scop_core.timetable import DAY
from scop_core.workout import Workout

if TYPE_CHECKING:
    from scop_core.store import Store

BATCH_DAYS = 366  # bounds the memory of a long replay


class _Facts(NamedTuple):
    workouts: dict[date | None, list[Workout]]
    replies: dict[date | None, list[Reply]]
    contexts: dict[date, Context]
    covered: list[tuple[date, date]]
    pauses: list[Pause]


class Days:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._past: list[Day] = []  # a run of consecutive days
        # Today is read again for each message, when mostly only its messages have changed.
        self._facts = lru_cache(maxsize=1)(self._read_facts)
        store.db.watchers.append(self._forget)

    def past(self, today: date) -> tuple[Day, ...]:
        """The PAST_DAYS before today. Each is read once, unless its facts change."""
        first, yesterday = today - PAST_DAYS * DAY, today - DAY
        if self._past and self._past[0].date <= first <= self._past[-1].date:
            skipped = (first - self._past[0].date).days
            self._past = self._past[skipped : skipped + PAST_DAYS]
        else:
            self._past = []
        if len(self._past) < PAST_DAYS:
            self._past += self.between(first + len(self._past) * DAY, yesterday)
        return tuple(self._past)

    def first(self, today: date) -> date:
        """The first day of which anything is known, from which every brick learns."""
        oldest = self._store.db.value(
            """select min(day) from (
                select min(day) as day from workouts where removed_at is null
                union all select min(day) from replies where removed_at is null
                union all select min(first) from pauses where removed_at is null
                union all select min(first) from coverage where removed_at is null
                union all select min(day) from context where removed_at is null
                union all select min(day) from decisions where voided_at is null
            )"""
        )
        day = min(date.fromisoformat(oldest), today) if oldest else today
        # A record that was deleted, or merged into the next day, must not move the start.
        while day < today and self.between(day, day) == [Day(day)]:
            day += DAY
        return day

    def since(self, first: date, today: date) -> Iterator[Day]:
        """Each day from `first` to yesterday."""
        recent = today - PAST_DAYS * DAY
        while first < recent:
            last = min(first + BATCH_DAYS * DAY, recent) - DAY
            yield from self.between(first, last)
            first = last + DAY
        yield from self.past(today)[(first - recent).days :]

    def between(self, first: date, last: date) -> list[Day]:
        store = self._store
        workouts, replies, contexts, covered, pauses = self._facts(
            first, last, store.db.facts_version
        )
        messages = by_day(store.messages.between(first, last))
        decisions = {decision.day: decision for decision in store.decisions.between(first, last)}
        days = []
        for ordinal in range(first.toordinal(), last.toordinal() + 1):
            day = date.fromordinal(ordinal)
            decision, context = decisions.get(day), contexts.get(day, NO_CONTEXT)
            ran_untracked = decision is not None and not decision.tracked
            reasons = [pause.reason for pause in pauses if pause.first <= day <= pause.last]
            reasons += [context.pause] if context.pause else []
            days.append(
                Day(
                    day,
                    known=ran_untracked or any(start <= day <= end for start, end in covered),
                    workouts=tuple(workouts.get(day, ())),
                    pause=max(reasons, key=PAUSE_REASONS.index) if reasons else None,  # the gravest
                    decision=decision,
                    messages=tuple(messages.get(day, ())),
                    replies=tuple(replies.get(day, ())),
                    context=context,
                )
            )
        return days

    def _read_facts(self, first: date, last: date, _version: int) -> _Facts:
        store = self._store
        return _Facts(
            by_day(filter(store.settings.counts, store.workouts.between(first, last))),
            by_day(store.statements.replies(first, last)),
            store.surroundings.contexts(first, last),
            store.surroundings.covered(first, last),
            store.statements.pauses(first, last),
        )

    def _forget(self, day: date) -> None:
        while self._past and self._past[-1].date >= day:
            self._past.pop()
