"""`scop ntfy`."""

import json
import secrets
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from scop_core import ScopError, Undelivered, trial_letter
from scop_core.cli import Session, heading, pass_session

if TYPE_CHECKING:
    from scop_adapters.ntfy.notifier import NtfyNotifier

TABLE = """[notifiers.ntfy]
server = {server}
topic = "scop-{topic}"  # whoever knows it can read your reminders
reply_topic = "scop-{reply_topic}"
own_server = {own}  # unless it is true, messages hold no personal facts
"""


@click.command()
@click.option("--server", metavar="URL", help="By default, it is asked for.")
@click.option("--own", is_flag=True, help="You run that server, so messages may hold facts.")
@pass_session
def ntfy(session: Session, server: str | None, own: bool) -> None:
    """Get reminders on your phone: make topics, show how to subscribe, and send a test."""
    notifier = _configured(session)
    if notifier is None:
        _add(session, server, own)
        notifier = _configured(session)
    elif server or own:
        raise ScopError("ntfy is set up already. Change server or own_server in settings.toml.")
    if notifier is None:
        raise ScopError("ntfy is turned off in settings.toml. Turn it on there.")
    _show(notifier)
    try:
        notifier.send(trial_letter(session.now))
    except (Undelivered, ScopError) as error:
        raise ScopError(
            f"The test message failed. {error} Check [notifiers.ntfy] in settings.toml, then run "
            "`scop ntfy` again."
        ) from None
    click.echo("A test message is waiting there.")


def _configured(session: Session) -> "NtfyNotifier | None":
    from scop_adapters.ntfy.notifier import NtfyNotifier

    setup = session.fresh_setup()
    for choice in setup.choices:
        if choice.name == "ntfy" and choice.label in setup.broken:
            raise ScopError(f"{choice.label}: {setup.broken[choice.label].cause}")
    return next((each for each in setup.notifiers.values() if isinstance(each, NtfyNotifier)), None)


def _add(session: Session, server: str | None, own: bool) -> None:
    from scop_adapters.ntfy.notifier import PUBLIC_SERVER

    if server is None:
        server = str(click.prompt("ntfy server", PUBLIC_SERVER)).strip()
        own = own or (server != PUBLIC_SERVER and click.confirm("Do you run it yourself?"))
    topics = {key: secrets.token_hex(12) for key in ("topic", "reply_topic")}
    address = json.dumps(server if "://" in server else f"https://{server}", ensure_ascii=False)
    session.add_to_settings(TABLE.format(server=address, own=json.dumps(own), **topics))


def _show(notifier: "NtfyNotifier") -> None:
    import segno

    parts, topic = urlsplit(notifier.server), notifier.topic.value
    link = f"ntfy://{parts.netloc}{parts.path}/{topic}{'?secure=false' * (parts.scheme == 'http')}"
    heading("\nInstall the ntfy app. On Android, scan this to subscribe:")
    segno.make_qr(link).terminal(compact=True, border=2)
    click.echo("Or add a subscription by hand, and keep the topic to yourself:")
    click.echo(f"  Server  {notifier.server}\n  Topic   {topic}")
