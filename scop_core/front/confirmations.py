"""What the person is told once a reply, or an undo, has been carried out."""

from datetime import date, datetime

from scop_core.coach import Coach
from scop_core.engine.letters import LABELS
from scop_core.phrases import PLAN_STANDS, clock_time, day_name, pause_text, workout_text
from scop_core.records import Pause, Reply
from scop_core.workout import Workout


def took_back(record: Workout | Reply | Pause | None) -> str:
    match record:
        case Workout(source="correction"):
            return f"Took back the correction to {workout_text(record)}."
        case Workout():
            return f"Took back {workout_text(record)}."
        case Reply():
            return f'Took back "{LABELS[record.answer]}" for {day_name(record.day)}.'
        case Pause():
            return f"Took back the pause {pause_text(record)}."
    return "Took back the deletion."


def if_silent_today(coach: Coach, now: datetime) -> str:
    decision = coach.decision(now)
    return f"\n{PLAN_STANDS}" if decision and not decision.available else ""


def effect_of(reply: Reply, coach: Coach, now: datetime) -> str:
    day = day_name(reply.day)
    match reply.answer:
        case "done":
            if coach.days(reply.day, reply.day)[0].trained:
                return f"Well done. {day} counts as a workout."
            return f"You deleted the workout of {day}. Log it to have it count again."
        case "skip":
            return f"No more reminders on {day}."
        case "too_much":
            return f"Understood. No more reminders on {day}, and the next days will be gentle."
        case "injured":
            return f"Get well soon. {_paused(reply, coach, now)} The coach asks before it resumes."
        case "pause":
            return _paused(reply, coach, now)
        case "resume":
            coming = (
                f"\nThe pause {pause_text(each)} stands. `scop pause --undo` cancels the last."
                for each in coach.pauses(reply.day)
            )
            return f"Coaching is on from {day}.{if_silent_today(coach, now)}{''.join(coming)}"
        case "later":
            return _when_again(reply, coach, now)


def _paused(reply: Reply, coach: Coach, now: datetime) -> str:
    today = coach.day_of(now)
    last = max((each.last for each in coach.pauses(reply.day, today)), default=date.min)
    return f"Paused until {day_name(last)}." if last >= today else "That pause is over by now."


def _when_again(later: Reply, coach: Coach, now: datetime) -> str:
    messages = coach.messages(later.day, later.day)
    repeat = next(each for each in messages if each.key == later.repeat_key)
    status, reason = coach.fate_of(repeat, now)
    if status != "planned":
        return f"Noted, but it will not come again: {reason or 'it has come already'}."
    again = clock_time(repeat.due, coach.settings.timezone)
    return f"The reminder will come again at {again}."
