"""`scop run` and `scop tick`."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import click

from scop_core.cli.output import json_option, print_json
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError, describe, redact
from scop_core.hookspecs import Serving
from scop_core.phrases import count
from scop_core.running.household import Household
from scop_core.store.codec import plain

log = logging.getLogger("scop")

DEFAULT_PORT = 8737


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    envvar="SCOP_PORT",
    show_default=True,
    help="Of the page and the API. 0 takes any free one.",
)
@click.option(
    "--listen",
    "address",
    metavar="ADDRESS",
    default="127.0.0.1",
    envvar="SCOP_LISTEN",
    help="Where they listen. By default, only this machine can reach them.",
)
@pass_session
def run(session: Session, port: int, address: str) -> None:
    """Coach everyone in the home until stopped. Changed settings apply at once."""
    from scop_core.running.service import Service  # APScheduler is slow to load

    session.names()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    log.setLevel(logging.INFO)
    household = Household(session.home, session.host, session.person)
    service = Service(household)
    with household, ExitStack() as stack:
        serving = Serving(household, address, port, stack.callback)
        for plugin, error in session.host.call("serve", {"serving": serving}):
            log.error('Plugin "%s" could not serve: %s', plugin, redact(describe(error)))
        service.run()
    log.info("Stopped.")


@click.command()
@json_option
@pass_session
def tick(session: Session, as_json: bool) -> None:
    """Take up replies and do what is due, once, for everyone in the home. It suits cron."""
    session.names()
    sent, errors = [], []
    with Household(session.home, session.host, session.person, is_brief=True) as household:
        members = household.members
        with ThreadPoolExecutor(len(members)) as pool:  # so that nobody waits for another's tracker
            ticks = {name: pool.submit(household.tick, name) for name in members}
        for name, member in members.items():
            errors += [str(member.fault)] if member.fault else []
            try:
                messages = ticks[name].result()
            except ScopError as error:
                errors.append(str(error))
                continue
            sent += [{"person": name, **plain(message)} for message in messages]
            if not as_json and member.next_wake and member.setup:
                wake = member.next_wake.astimezone(member.setup.settings.timezone)
                number = count(len(messages), "message")
                click.echo(f"{name}: {number} sent. Next work: {wake:%a %H:%M}.")
    if as_json:
        print_json(sent)
    if errors:
        raise ScopError("\n".join(dict.fromkeys(errors)))
