"""The two kinds of coach that a simulated year drives: a plain rival, and SCOP itself."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any, Self

from scop_core import Answer, Host, Message, Rehearsal, Reply, Tone, Waking, Workout
from scop_lab.arena.rivals import Rival

FIRST_DAY = date(2027, 1, 4)
WORKOUT_MINUTES, SUNDAY = 40, 6
BEDTIME = time(23)


def workout_at(day: int, minute: int) -> Workout:
    start = datetime.combine(FIRST_DAY, time(), UTC) + timedelta(days=day, minutes=minute)
    return Workout(start, WORKOUT_MINUTES, "run", load=WORKOUT_MINUTES)


class Plain:
    """A rival, under the arena's shield."""

    def __init__(self, rival: Rival, budget: int) -> None:
        self._rival, self._day, self._has_trained = rival, 0, False
        self._budget = self._left = budget

    def morning(self, day: int, waking: Waking) -> list[int]:
        self._day, self._has_trained = day, False
        self._left = self._left if day % 7 else self._budget
        is_open = day % 7 != SUNDAY and not waking.is_paused and self._left > 0
        return [60 * hour for hour in self._rival.hours(is_open)[: self._left] if is_open]

    def send(self, index: int) -> Tone | None:
        self._left -= not self._has_trained
        return None if self._has_trained else "neutral"

    def hear(self, day: int, minute: int) -> None:
        self._has_trained |= day == self._day

    def night(self, answers: list[Answer | None]) -> None:
        self._rival.learn(self._has_trained)


class Coached:
    """SCOP itself, with the person's history imported."""

    def __init__(self, coach: Rehearsal) -> None:
        self.coach = coach
        self._planned: tuple[Message, ...] = ()

    @classmethod
    def of(
        cls,
        settings: Mapping[str, Any],
        past: list[tuple[int, int]],
        host: Host,
        folder: Path | None,
    ) -> Self:
        """The days after the last workout of an import are unknown."""
        coach = Rehearsal.of(settings, host, _date(past[0][0] if past else 0), folder)
        for day in range(past[0][0], 0) if past else ():
            workouts = tuple(workout_at(*each) for each in past if each[0] == day)
            coach.amend(_date(day), known=day <= past[-1][0], workouts=workouts)
            coach.next_day()
        return cls(coach)

    def morning(self, day: int, waking: Waking) -> list[int]:
        if waking.is_paused:
            self.coach.amend(_date(day), pause="illness")
        self._planned = self.coach.plan()
        return [60 * each.due.hour + each.due.minute for each in self._planned]

    def send(self, index: int) -> Tone | None:
        message = self.coach.send(self._planned[index])
        return message.tone if (message.kind, message.status) == ("reminder", "sent") else None

    def hear(self, day: int, minute: int) -> None:
        self.coach.amend(
            _date(day), workouts=(*self.coach.day(_date(day)).workouts, workout_at(day, minute))
        )

    def night(self, answers: list[Answer | None]) -> None:
        if any(answers):
            today, replies = self.coach.date, {}
            for message, answer in zip(self.coach.day(today).delivered, answers, strict=False):
                if answer and answer not in replies:  # a repeat changes nothing
                    replies[answer] = Reply(
                        0, today, answer, datetime.combine(today, BEDTIME, UTC), message.id
                    )
            self.coach.amend(today, replies=tuple(replies.values()))
        self.coach.next_day()


def _date(day: int) -> date:
    return FIRST_DAY + timedelta(days=day)
