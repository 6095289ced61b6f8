"""The calls that ask a coach something, and change nothing."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import Any, cast

import numpy as np

from scop_core import draws
from scop_core.belief import Floats
from scop_core.bricks import Forecast
from scop_core.coach.parts import DayLike, Parts
from scop_core.day import Day, Today
from scop_core.decision import Decision
from scop_core.errors import PLUGIN_ERRORS, Blame, BrickFailure, describe
from scop_core.hindsight.reopening import Reopened, reopen
from scop_core.hindsight.replay import Replayed, replay
from scop_core.hindsight.scoring import Scored, score
from scop_core.phrases import printable
from scop_core.records import Message, Pause, Problem, Reply, as_utc
from scop_core.store.timeline import Timeline
from scop_core.workout import Workout

BRICK_FAILED = "a brick has failed"


class Asking(Parts):
    def today(self, now: datetime) -> Today:
        """The belief, the week and the day so far. Raises BrickFailure if a brick cannot learn."""
        try:
            with self._transaction():
                return self._memory.today(as_utc(now))
        except BrickFailure as failure:
            raise BrickFailure(failure.brick, self._reporter.clean(failure.cause)) from None

    def forecast(self, now: datetime) -> Forecast:
        """Today's chance of a workout for each dose, as the bricks see it."""
        return draws.forecast(self.setup.bricks, self.today(now))

    def learnt(self, now: datetime) -> list[str]:
        """What the bricks say that they have learnt, in sentences."""
        today, sentences = self.today(now), list[str]()
        # The timing brick first, as the hours are what people most want to hear
        learners, timing = self.setup.bricks.learners, self.setup.bricks.labels["timing"]
        for label, brick in sorted(learners.items(), key=lambda each: each[0] != timing):
            try:
                sentences += (
                    map(printable, brick.describe(today)) if hasattr(brick, "describe") else ()
                )
            except PLUGIN_ERRORS as error:
                cause = self._reporter.clean(describe(error))
                sentences.append(f"The {label} could not say what it has learnt: {cause}")
        return sentences

    def usual_week(self, now: datetime) -> Floats | None:
        """(weekday, hour of the clock): the chance that a workout starts, if a brick learns it."""
        bricks = self.setup.bricks.learners.items()
        for label, brick in (each for each in bricks if hasattr(each[1], "usual_week")):
            today = self.today(now)
            with Blame(label):
                if (chances := cast(Any, brick).usual_week(today)) is not None:
                    return np.reshape(chances, (7, 24))
        return None

    def reopen(self, decision: Decision) -> Reopened:
        """Raises BrickFailure if a brick cannot learn."""
        with self._transaction():
            today = self._memory.morning_of(decision)
        return reopen(self.setup.bricks, today, decision)

    def scored(self, now: datetime) -> list[Scored]:
        """Each decision that is a week old, with its outcome as it was known by then."""
        with self._transaction():
            return score(self._store, as_utc(now))

    def replay(
        self, changes: Mapping[str, Any] | None = None, first: DayLike = date.min
    ) -> Iterator[Replayed]:
        """Each logged morning again, under its own settings and any `changes` to them."""
        with self._transaction():
            timeline, decisions = Timeline(self._store), self.decisions()
        return replay(timeline, decisions, self._day(first), changes, self.host, self.setup.person)

    def decision(self, day: DayLike) -> Decision | None:
        return next(iter(self.decisions(day, day)), None)

    def decisions(
        self, first: DayLike = date.min, last: DayLike = date.max, *, last_few: int | None = None
    ) -> list[Decision]:
        first, last = self._day(first), self._day(last)
        with self._transaction():
            if last_few:
                first = max(first, self._store.decisions.day_of_last(last_few, last))
            return self._store.decisions.between(first, last)

    def messages(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Message]:
        with self._transaction():
            return self._store.messages.between(self._day(first), self._day(last))

    def workouts(
        self, first: DayLike = date.min, last: DayLike = date.max, *, last_few: int | None = None
    ) -> list[Workout]:
        """Oldest first, with those too short to count."""
        first, last = self._day(first), self._day(last)
        with self._transaction():
            if last_few:
                first = max(first, self._store.workouts.day_of_last(last_few, last))
            return self._store.workouts.between(first, last)[-(last_few or 0) :]

    def pauses(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Pause]:
        with self._transaction():
            return self._store.statements.pauses(self._day(first), self._day(last))

    def replies(self, first: DayLike = date.min, last: DayLike = date.max) -> list[Reply]:
        with self._transaction():
            return self._store.statements.replies(self._day(first), self._day(last))

    def last_told_at(self) -> datetime | None:
        """When the person last logged, imported, replied or paused, or took any of it back."""
        with self._transaction():
            return self._store.statements.last_told_at()

    def first_day(self, now: datetime) -> date:
        """The first of which anything is known."""
        with self._transaction():
            return self._store.days.first(self.day_of(now))

    def days(self, first: DayLike, last: DayLike) -> list[Day]:
        with self._transaction():
            return self._store.days.between(self._day(first), self._day(last))

    def fate_of(self, message: Message, now: datetime) -> tuple[str, str]:
        """Its status and the reason, or what would become of a reminder that is still planned."""
        with self._transaction():
            return self._second_look.foresee(message, as_utc(now))

    def problems(self, now: datetime, *, ever: bool = False) -> list[Problem]:
        """What did not load, and what failed lately and has not worked since, or `ever` failed."""
        failures = {f'plugin "{name}"': cause for name, cause in self.host.failures.items()}
        failures |= {label: failure.cause for label, failure in self.setup.broken.items()}
        current = [
            Problem(name, self._reporter.clean(text), now) for name, text in failures.items()
        ]
        with self._transaction():
            stored = self._store.problems.listed(None if ever else as_utc(now))
        return current + [problem for problem in stored if problem.source not in failures]

    def why_mute(self, now: datetime) -> str | None:
        """What keeps the coach from reaching the person, as opposed to choosing silence."""
        today = self.day_of(now)
        with self._transaction():
            if self._store.db.mark("behind"):
                return "the clock is behind the coach's last act"
            if self._store.problems.any_brick():
                return BRICK_FAILED
            recent = self._store.messages.between(today - timedelta(days=7), today)
        tried = [each for each in recent if each.attempts and each.status != "cancelled"]
        last = max(tried, key=lambda each: each.sent_at or each.due, default=None)
        has_failed = last and last.status == "undelivered" and not last.wake
        return "the last message could not be delivered" if has_failed else None
