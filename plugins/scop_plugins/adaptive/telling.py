"""What the routine has learnt, in plain words."""

from collections.abc import Iterator
from datetime import date, timedelta

from scop_core import WEEKDAYS, listed
from scop_plugins.adaptive.hours import CONDITIONS
from scop_plugins.adaptive.hypotheses import STRENGTHS
from scop_plugins.adaptive.routine import Experience, Routine
from scop_plugins.adaptive.tally import Habit, Tally

FEWEST_WORKOUTS = 8
MOSTLY = 0.6
LONG_AGO = timedelta(weeks=8)
FEWEST_REMINDED_DAYS = 40
SURE = 0.9
GROUPS = {tuple(range(5)): "weekdays", (5, 6): "weekends"}


def sentences(routine: Routine, state: Experience, today: date) -> Iterator[str]:
    if state.tally.workouts < FEWEST_WORKOUTS:
        yield (
            f"It does not know your hours yet. That takes {FEWEST_WORKOUTS} "
            "workouts with a time of day, "
            f"and it has {state.tally.workouts}. Import your history, or log each with its time."
        )
    else:
        yield from _hours(routine, state.tally, today)
    learnt = zip(CONDITIONS, routine.factors(state), state.due, strict=True)
    # The day after a workout is left out: for many, it is only that they keep to their days.
    for name, factor, due in list(learnt)[1:]:
        if due >= FEWEST_WORKOUTS and not 0.7 < factor < 1.4:
            yield f"You train {'less' if factor < 1 else 'more'} often {name}."
    if state.reminded_days >= FEWEST_REMINDED_DAYS and state.weights @ (STRENGTHS < 1) >= SURE:
        yield "Reminders do not seem to move you much, so it sends fewer."


def _hours(routine: Routine, tally: Tally, today: date) -> Iterator[str]:
    habits, is_past = list(tally.habits()), today - tally.last > LONG_AGO
    times = listed([_when(routine, each) for each in sorted(habits)], ", and ")
    you = f"Until {tally.last:%B %Y}, you" if is_past else "You"
    train = "trained" if is_past else "train"
    if sum(each.share for each in habits) >= MOSTLY:
        yield f"{you} mostly {train} {times}."
    else:
        yield f"{you} {train} at many hours{', most often ' * bool(habits)}{times}."
    window = routine.person.settings.window.hours
    first = 60 * routine.hours.clock_hour(0)
    for habit in habits[:1]:
        if all(
            window[day] and first + habit.minute < min(window[day])[0] for day in habit.weekdays
        ):
            yield (
                f"No reminder can come before {_clock(routine, habit)}, unless you open the "
                "`window` of your settings earlier."
            )


def _when(routine: Routine, habit: Habit) -> str:
    is_after_midnight = habit.minute + routine.lead_minutes >= 60 * (routine.hours.place(0) or 24)
    names = [WEEKDAYS[day].title() + "s" * (not is_after_midnight) for day in habit.weekdays]
    named = listed(names) + " nights" * is_after_midnight if len(names) < 5 else ""
    days = GROUPS.get(habit.weekdays, named)
    return f"{f'on {days} ' * bool(days)}around {_clock(routine, habit)}"


def _clock(routine: Routine, habit: Habit) -> str:
    """To the half hour."""
    halves = 2 * routine.hours.clock_hour(0) + round((habit.minute + routine.lead_minutes) / 30)
    return f"{halves // 2 % 24:02}:{halves % 2 * 30:02}"
