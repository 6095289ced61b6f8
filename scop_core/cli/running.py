"""`scop run` and `scop tick`."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import click

from scop_core.cli.output import json_option, print_json
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError
from scop_core.home import SETTINGS_FILE
from scop_core.member import open_coach, tick_now
from scop_core.phrases import count
from scop_core.records import Message
from scop_core.store.codec import plain


@click.command()
@pass_session
def run(session: Session) -> None:
    """Coach everyone in the home until stopped. Changed settings apply at once."""
    from scop_core.service import Service  # APScheduler is slow to load

    _names(session)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("scop").setLevel(logging.INFO)
    Service(session.home, session.person).run()


@click.command()
@json_option
@pass_session
def tick(session: Session, as_json: bool) -> None:
    """Do what is due now for everyone in the home, once. It suits cron."""
    names, sent, errors = _names(session), [], []
    with ThreadPoolExecutor(len(names)) as pool:  # so that nobody waits for another's tracker
        ticks = {name: pool.submit(_tick, session, name) for name in names}
    for name, outcome in ticks.items():
        try:
            messages, wake = outcome.result()
        except ScopError as error:
            errors.append(str(error))
            continue
        sent += [{"person": name, **plain(message)} for message in messages]
        if not as_json:
            click.echo(
                f"{name}: {count(len(messages), 'message')} sent. Next work: {wake:%a %H:%M}."
            )
    if as_json:
        print_json(sent)
    if errors:
        raise ScopError("\n".join(errors))


def _tick(session: Session, name: str) -> tuple[list[Message], datetime]:
    with open_coach(session.home.path / name / SETTINGS_FILE, session.host) as coach:
        return tick_now(coach), coach.next_wake(session.now).astimezone(coach.settings.timezone)


def _names(session: Session) -> list[str]:
    """Everyone, or the one who is named. It is an error if there is nobody."""
    people = session.home.people()
    return people if people and not session.person else [session.folder.name]
