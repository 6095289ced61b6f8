"""Where the person's requests are carried out and answered in words, whatever their channel."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import attrs

from scop_core.coach import Coach
from scop_core.engine.letters import BUTTONS_WORK
from scop_core.engine.replies import DONE_MINUTES, MAX_PAUSE_DAYS
from scop_core.errors import ScopError
from scop_core.front.confirmations import effect_of, if_silent_today, took_back
from scop_core.front.log_words import split_words
from scop_core.front.when import parse_day, parse_when
from scop_core.phrases import pause_text, workout_text
from scop_core.records import PAUSE_REASONS, Pause, Reply
from scop_core.settings.values import one_of
from scop_core.sports import classify
from scop_core.timetable import DAY, MINUTE, WEEKDAYS
from scop_core.workout import HALF_DAY, Workout

PAUSE_DAYS = 7
PLANNED_PAUSES = ("break", "holiday")  # for which a weekday is the next such, and not the last


@attrs.frozen
class Told:
    """How a request went."""

    text: str
    record: Workout | Reply | Pause | None = None  # what was stored
    is_refusal: bool = False


@attrs.frozen
class Desk:
    """Days and times are text, as people type them. A mistake raises ScopError."""

    coach: Coach
    now: datetime
    said_at: datetime | None = None  # when a channel took the request; None on the command line

    @property
    def _then(self) -> datetime:
        return min(self.said_at or self.now, self.now)

    def day(self, text: str, *, ahead: bool = False) -> date:
        return parse_day(text, self.coach.day_of(self._then), ahead=ahead)

    def log_words(self, words: Sequence[str], at: str | None = None) -> Told:
        minutes, sport, when = split_words(words)
        return self.log(minutes, sport, at or when)

    def log(
        self,
        minutes: float | None,
        sport: str,
        at: str | None,
        load: float | None = None,
        heart_rate: float | None = None,
    ) -> Told:
        """By default, a workout that has just ended."""
        coach = self.coach
        minutes = Workout(self.now, DONE_MINUTES if minutes is None else minutes).minutes
        start, is_rough = (
            self.start(at, (minutes, sport)) if at else (self._then - minutes * MINUTE, True)
        )
        start = start.replace(microsecond=0).astimezone(coach.settings.timezone)
        before = coach.workouts(start, start)
        workout = coach.log_workout(
            start, minutes, sport, load=load, heart_rate=heart_rate, is_rough=is_rough, now=self.now
        )
        if len(coach.workouts(start, start)) > sum(each.source != "reply" for each in before):
            return self._counted(f"Logged {workout_text(workout)}.", workout)
        hint = "\nIf this is another workout, log it with its time." if is_rough else ""
        text = f"You had that already, so it counts once, as {workout_text(workout)}.{hint}"
        return self._counted(text, workout)

    def correct_words(self, workout_id: int, words: Sequence[str], at: str | None) -> Told:
        minutes, sport, when = split_words(words)
        return self.correct(workout_id, minutes, sport, at or when)

    def delete(self, workout_id: int) -> Told:
        workout = self.coach.delete_workout(workout_id, self.now)
        return Told(f"Deleted {workout_text(workout)}.", workout)

    def correct(self, workout_id: int, minutes: float | None, sport: str, at: str | None) -> Told:
        start = self.start(at)[0] if at else None
        given = {"minutes": minutes, "sport": sport or None, "start": start}
        changes = {key: value for key, value in given.items() if value is not None}
        if not changes:
            raise ScopError("Give the new length, sport or --at, as in `scop log --correct 7 45`.")
        workout = self.coach.correct_workout(workout_id, self.now, **changes)
        return self._counted(f"It is now {workout_text(workout)}.", workout)

    def start(self, at: str, what: tuple[float, str] | None = None) -> tuple[datetime, bool]:
        """And whether it is rough: a bare day means its noon.

        If the day has such a workout of just `what` minutes and sport, this is that one again.
        """
        timetable = self.coach.settings.timetable
        when = parse_when(at, timetable, self._then)
        if isinstance(when, datetime):
            return when, False
        start = timetable.at(when, 12 * 60)
        for workout in self.coach.workouts(when, when):
            if workout.precision == "rough" and what and _is_like(workout, *what):
                return workout.start, True
            if workout.start == start:
                start += timedelta(seconds=1)
        is_far_ahead = when == self.coach.day_of(self._then) and start - self._then > HALF_DAY
        return self._then if is_far_ahead else start, True

    def reply(self, answer: str, message_id: int | None = None, day: str | None = None) -> Told:
        about = self.day(day) if day else None
        reply = self.coach.reply(message_id, answer, self.now, day=about, said_at=self.said_at)
        return Told(effect_of(reply, self.coach, self.now), reply)

    def undo(self, kind: str | None = None) -> Told:
        return Told(took_back(self.coach.undo_last(self.now, kind)))

    def press(self, token: str) -> Told:
        if self.coach.confirm_trial(token, self.now):
            return Told(BUTTONS_WORK)
        reply = self.coach.press(token, self.now, said_at=self.said_at)
        return Told(effect_of(reply, self.coach, self.now), reply)

    def pause(
        self,
        reason: str = "break",
        days: int | None = None,
        first: str = "today",
        last: str | None = None,
    ) -> Told:
        if days is not None and not 1 <= days <= MAX_PAUSE_DAYS:
            raise ScopError(f"A pause lasts from 1 to {MAX_PAUSE_DAYS} days.")
        if days and last:
            raise ScopError("Give the number of days, or the last day, not both.")
        reason = one_of(reason, PAUSE_REASONS)
        start = self.day(first, ahead=reason in PLANNED_PAUSES)
        days = days or (self.coach.settings.injury_days if reason == "injury" else PAUSE_DAYS)
        end = self.day(last, ahead=True) if last else start + (days - 1) * DAY
        if last and end < start and last.strip().lower()[:3] in (each[:3] for each in WEEKDAYS):
            end = parse_day(last, start, ahead=True)
        pause = self.coach.pause(start, end, self.now, reason)
        return Told(f"Paused {pause_text(pause)}.", pause)

    def undo_pause(self, pause_id: int | None = None) -> Told:
        pause = self.coach.undo_pause(self.now, pause_id)
        return Told(took_back(pause) + if_silent_today(self.coach, self.now))

    def resume(self, first: str = "today") -> Told:
        reply = self.coach.resume(self.now, day=self.day(first))
        return Told(effect_of(reply, self.coach, self.now), reply)

    def _counted(self, text: str, workout: Workout) -> Told:
        settings = self.coach.settings
        if why_not := settings.why_not_counted(workout):
            text += f"\nIt does not count, as {why_not}."
        elif workout.day and workout.day != workout.start.date():
            start = f"{settings.day_start:%H:%M}"
            text += f"\nIt counts for {workout.day:%A}, as your days start at {start}."
        return Told(text, workout)


def _is_like(workout: Workout, minutes: float, sport: str) -> bool:
    is_same = (workout.minutes, workout.activity) == (minutes, classify(sport)[1])
    return is_same and workout.source == "manual"
