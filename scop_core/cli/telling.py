"""The commands that tell the coach something: log, reply, pause and resume."""

from datetime import date, datetime

import click

from scop_core.cli.output import clock
from scop_core.cli.session import Session, pass_session
from scop_core.cli.today import fate_of
from scop_core.cli.when import parse_day, parse_when
from scop_core.coach import Coach
from scop_core.diary import DONE_MINUTES
from scop_core.errors import ScopError
from scop_core.lengths import parse_minutes
from scop_core.phrases import day_name
from scop_core.records import ANSWERS, PAUSE_REASONS, Pause, Reply
from scop_core.timetable import DAY, MINUTE
from scop_core.workout import Workout

DEFAULT_PAUSE_DAYS = 7
ROW_ID = click.IntRange(1, 2**31)


def _workout_text(workout: Workout) -> str:
    sport = "" if workout.activity == "other" else f" of {workout.activity}"
    start = f"{workout.start:%H:%M} on {day_name(workout.start)}"
    return f"{round(workout.minutes, 1):g} minutes{sport}, from {start}"


def _pause_text(pause: Pause) -> str:
    return f"from {day_name(pause.first)} to {day_name(pause.last)} ({pause.reason})"


@click.command()
@click.argument("words", metavar="[MINUTES] [SPORT]", nargs=-1)
@click.option(
    "--at", metavar="WHEN", help='When it began: 18:30, "yesterday 7:00", 2027-01-02T18:30.'
)
@click.option("--undo", is_flag=True, help="Take back your last log, correction or deletion.")
@click.option("--delete", type=ROW_ID, metavar="ID", help="Delete one that `scop workouts` lists.")
@click.option("--correct", type=ROW_ID, metavar="ID", help="Change one, whatever its sources say.")
@pass_session
def log(
    session: Session,
    words: tuple[str, ...],
    at: str | None,
    undo: bool,
    delete: int | None,
    correct: int | None,
) -> None:
    """Log a workout, such as `scop log 45 run`. By default, 30 minutes that just ended."""
    coach, now = session.coach_or_last_good(), session.now
    if undo or delete:
        if words or at or correct or (undo and delete):
            raise ScopError("Give --undo alone, or --delete with an id from `scop workouts`.")
        removed = coach.delete_workout(delete, now) if delete else coach.undo_log(now)
        what = _workout_text(removed) if removed else "the deletion"
        click.echo(f"{'Deleted' if delete else 'Took back'} {what}.")
        return
    length = next((word for word in words if word[:1].isdigit()), None)
    minutes = parse_minutes(length) if length else None
    sport = " ".join(word for word in words if word not in (length, "min", "minutes"))
    when = parse_when(at, coach.settings.timetable, now) if at else None
    start = _start(coach, when, now) if when else None
    if correct:
        workout = _correct(coach, correct, now, minutes=minutes, sport=sport or None, start=start)
    else:
        workout = _add(coach, now, minutes, sport, start, is_rough=not isinstance(when, datetime))
    if why_not := coach.settings.why_not_counted(workout):
        click.echo(f"It does not count, as {why_not}.")


def _correct(coach: Coach, workout_id: int, now: datetime, **given: object) -> Workout:
    changes = {key: value for key, value in given.items() if value is not None}
    if not changes:
        raise ScopError("Give the new length, sport or --at, as in `scop log --correct 7 45`.")
    workout = coach.correct_workout(workout_id, now, **changes)
    click.echo(f"It is now {_workout_text(workout)}.")
    return workout


def _add(
    coach: Coach,
    now: datetime,
    minutes: float | None,
    sport: str,
    start: datetime | None,
    *,
    is_rough: bool,
) -> Workout:
    minutes = Workout(now, DONE_MINUTES if minutes is None else minutes).minutes  # or refuses it
    start = start or now - minutes * MINUTE
    start = start.replace(microsecond=0).astimezone(coach.settings.timezone)
    before = coach.workouts(start, start)
    workout = coach.log_workout(start, minutes, sport, is_rough=is_rough, now=now)
    is_new = len(coach.workouts(start, start)) > sum(each.source != "reply" for each in before)
    verb = "Logged" if is_new else "You had that already, so it counts once, as"
    click.echo(f"{verb} {_workout_text(workout)}.")
    if not is_new and is_rough:
        click.echo("If this is another workout, log it with its time, as in --at 18:30.")
    return workout


def _start(coach: Coach, when: datetime | date, now: datetime) -> datetime:
    """A day with no time means its noon, or the end of a workout that is there already."""
    timetable = coach.settings.timetable
    if isinstance(when, datetime):
        return when
    start = timetable.at(when, 12 * 60)
    for workout in coach.workouts(when, when):
        if workout.start <= start < workout.end < timetable.times(when).end:
            start = workout.end
    return min(start, now) if when == coach.day_of(now) else start


@click.command()
@click.argument("answer", type=click.Choice(ANSWERS, case_sensitive=False), required=False)
@click.option(
    "--to", "message_id", type=ROW_ID, metavar="NUMBER", help="The message, from `scop today`."
)
@click.option("--day", metavar="DAY", help="The day that it is about. By default, today.")
@click.option("--undo", is_flag=True, help="Take back your last reply.")
@pass_session
def reply(
    session: Session, answer: str | None, message_id: int | None, day: str | None, undo: bool
) -> None:
    """Answer today's last reminder, or speak before one comes."""
    coach, now = session.coach_or_last_good(), session.now
    if undo:
        undone = coach.undo_reply(now)
        click.echo(f'Took back "{undone.answer}" for {day_name(undone.day)}.')
    elif answer is None:
        raise ScopError(f"Give an answer: {', '.join(ANSWERS)}.")
    else:
        about = parse_day(day, coach.day_of(now)) if day else None
        click.echo(_effect(coach, coach.reply(message_id, answer, now, day=about), now))


def _effect(coach: Coach, reply: Reply, now: datetime) -> str:
    day = day_name(reply.day)
    if reply.answer == "done":
        return f"Well done. {day} counts as a workout."
    if reply.answer == "skip":
        return f"No more reminders on {day}."
    if reply.answer == "too_much":
        return f"Understood. No more reminders on {day}, and the next days will be gentle."
    if reply.answer == "injured":
        until = max((pause.last for pause in coach.pauses(reply.day, reply.day)), default=reply.day)
        return f"Get well soon. Paused until {day_name(until)}. The coach asks before it resumes."
    repeat = max(coach.messages(reply.day, reply.day), key=lambda m: (m.kind == "reminder", m.id))
    status, reason = fate_of(repeat, coach, now)
    if status != "planned":
        return f"Noted, but it will not come again: {reason or status}."
    return f"The reminder will come again at {clock(repeat.due, coach.settings.timezone)}."


@click.command()
@click.argument("reason", type=click.Choice(PAUSE_REASONS, case_sensitive=False), default="break")
@click.option(
    "--days", type=click.IntRange(1, 3653), help=f"How long. By default, {DEFAULT_PAUSE_DAYS}."
)
@click.option(
    "--from", "first", metavar="DAY", default="today", help="Its first day, past or future."
)
@click.option("--until", "last", metavar="DAY", help="Its last day.")
@click.option("--undo", is_flag=True, help="Delete the last pause that you set.")
@pass_session
def pause(
    session: Session, reason: str, days: int | None, first: str, last: str | None, undo: bool
) -> None:
    """Stop reminders for a while. Paused days are never misses."""
    coach, now = session.coach_or_last_good(), session.now
    if undo:
        click.echo(f"Deleted the pause {_pause_text(coach.undo_pause(now))}.")
        _say_if_silent_today(coach, now)
        return
    if days and last:
        raise ScopError("Give --days or --until, not both.")
    start = parse_day(first, coach.day_of(now))
    usual_days = coach.settings.injury_days if reason == "injury" else DEFAULT_PAUSE_DAYS
    end = start + ((days or usual_days) - 1) * DAY
    if last:
        end = parse_day(last, coach.day_of(now), ahead=True)
    click.echo(f"Paused {_pause_text(coach.pause(start, end, now, reason))}.")


@click.command()
@click.option("--from", "first", metavar="DAY", default="today", help="The first day back.")
@click.option("--undo", is_flag=True, help="Take back your last resume.")
@pass_session
def resume(session: Session, first: str, undo: bool) -> None:
    """End a pause early, or say that an injury has healed."""
    coach, now = session.coach_or_last_good(), session.now
    if undo:
        click.echo(f"Took back the resume of {day_name(coach.undo_resume(now).day)}.")
        return
    today = coach.day_of(now)
    click.echo(
        f"Coaching is on from {day_name(coach.resume(now, day=parse_day(first, today)).day)}."
    )
    _say_if_silent_today(coach, now)


def _say_if_silent_today(coach: Coach, now: datetime) -> None:
    decision = coach.decision(now)
    if decision and not decision.available:
        click.echo(
            "Today's plan is already made, so the next reminder is tomorrow at the earliest."
        )
