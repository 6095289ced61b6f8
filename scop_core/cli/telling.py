"""The commands that tell the coach something: log, reply, pause and resume."""

import click

from scop_core.cli.session import Session, pass_session
from scop_core.engine.replies import MAX_PAUSE_DAYS
from scop_core.errors import ScopError
from scop_core.front.confirmations import took_back
from scop_core.front.desk import PAUSE_DAYS
from scop_core.phrases import day_name
from scop_core.records import ANSWERS, PAUSE_REASONS

ROW_ID = click.IntRange(1, 2**31)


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
    desk, now = session.desk, session.now
    if undo or delete:
        if words or at or correct or (undo and delete):
            raise ScopError("Give --undo alone, or --delete with an id from `scop workouts`.")
        if delete:
            click.echo(desk.delete(delete).text)
        else:
            click.echo(took_back(desk.coach.undo_log(now)))
        return
    told = desk.correct_words(correct, words, at) if correct else desk.log_words(words, at)
    click.echo(told.text)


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
    desk = session.desk
    if undo:
        click.echo(took_back(desk.coach.undo_reply(desk.now)))
    elif answer is None:
        raise ScopError(f"Give an answer: {', '.join(ANSWERS)}.")
    else:
        click.echo(desk.reply(answer, message_id, day).text)


@click.command()
@click.argument("reason", type=click.Choice(PAUSE_REASONS, case_sensitive=False), default="break")
@click.option(
    "--days", type=click.IntRange(1, MAX_PAUSE_DAYS), help=f"How long. By default, {PAUSE_DAYS}."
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
    desk = session.desk
    click.echo((desk.undo_pause() if undo else desk.pause(reason, days, first, last)).text)


@click.command()
@click.option("--from", "first", metavar="DAY", default="today", help="The first day back.")
@click.option("--undo", is_flag=True, help="Take back your last resume.")
@pass_session
def resume(session: Session, first: str, undo: bool) -> None:
    """End a pause early, or say that an injury has healed."""
    desk, now = session.desk, session.now
    if undo:
        click.echo(f"Took back the resume of {day_name(desk.coach.undo_resume(now).day)}.")
    else:
        click.echo(desk.resume(first).text)
