"""`scop ntfy`."""

import json
import secrets
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from scop_core import ScopError, Secret, Undelivered
from scop_core.cli import Session, heading, pass_session

if TYPE_CHECKING:
    from scop_adapters.ntfy.notifier import NtfyNotifier

TABLE = """[notifiers.ntfy]
server = {}
topic = {}  # whoever knows it can read your reminders
reply_topic = {}
own_server = {}  # unless it is true, messages hold no personal facts
"""


@click.command()
@click.option("--server", metavar="URL", help="By default, it is asked for.")
@click.option("--own", is_flag=True, help="You run that server, so messages may hold facts.")
@pass_session
def ntfy(session: Session, server: str | None, own: bool) -> None:
    """Get reminders on your phone: make topics, show how to subscribe, and send a test."""
    if (notifier := _configured(session)) and (server or own):
        raise ScopError("ntfy is set up already. Change server or own_server in settings.toml.")
    notifier, failure = (
        (notifier, _try(session, notifier)) if notifier else _set_up(session, server, own)
    )
    _show(notifier)
    if failure:
        raise ScopError(f"The test message failed. {failure} Then run `scop ntfy` again.")
    click.echo("A test message is waiting there. While `scop run` runs, it answers its button.")


def _set_up(
    session: Session, server: str | None, own: bool
) -> tuple["NtfyNotifier", Exception | None]:
    """A failure is kept for later only if it does not put the address in doubt."""
    from scop_adapters.ntfy.notifier import PUBLIC_SERVER, NeedsToken

    while True:
        notifier = _ask(server, own)
        failure = _try(session, notifier)
        if not failure or notifier.server == PUBLIC_SERVER or isinstance(failure, NeedsToken):
            break
        place = notifier.server.replace("://", " at ")
        text = f"The test message to {place} failed, so nothing was saved. {failure}"
        text += " If it has no TLS, start the address with http://" * place.startswith("https")
        if server:
            raise ScopError(text)
        click.secho(text, fg="red", err=True)
    topics = (notifier.topic.value, notifier.reply_topic.value)
    values = (notifier.server, *topics, notifier.own_server)
    session.add_to_settings(TABLE.format(*(json.dumps(v, ensure_ascii=False) for v in values)))
    return notifier, failure


def _try(session: Session, notifier: "NtfyNotifier") -> Exception | None:
    try:
        notifier.send(session.coach.trial_letter(notifier, session.now))
    except (Undelivered, ScopError) as error:
        return error
    return None


def _configured(session: Session) -> "NtfyNotifier | None":
    from scop_adapters.ntfy.notifier import NtfyNotifier

    setup = session.fresh_setup()
    for choice in setup.choices:
        if choice.name == "ntfy" and choice.label in setup.broken:
            raise ScopError(f"{choice.label}: {setup.broken[choice.label].cause}")
    return next((each for each in setup.notifiers.values() if isinstance(each, NtfyNotifier)), None)


def _ask(server: str | None, own: bool) -> "NtfyNotifier":
    from scop_adapters.ntfy.notifier import PUBLIC_SERVER, NtfyNotifier

    if server is None:
        server = str(click.prompt("ntfy server", PUBLIC_SERVER)).strip()
        own = own or (server != PUBLIC_SERVER and click.confirm("Do you run it yourself?"))
    topic, reply_topic = (Secret(f"scop-{secrets.token_hex(12)}") for _ in range(2))
    address = server if "://" in server else f"https://{server}"
    try:
        return NtfyNotifier(server=address, topic=topic, reply_topic=reply_topic, own_server=own)
    except ValueError as error:
        raise ScopError(str(error)) from None


def _show(notifier: "NtfyNotifier") -> None:
    import segno

    parts, topic = urlsplit(notifier.server), notifier.topic.value
    link = f"ntfy://{parts.netloc}{parts.path}/{topic}{'?secure=false' * (parts.scheme == 'http')}"
    heading("\nInstall the ntfy app. On Android, scan this to subscribe:")
    segno.make_qr(link).terminal(compact=True, border=2)
    click.echo("Or add a subscription by hand, and keep the topic to yourself:")
    click.echo(f"  Server  {notifier.server}\n  Topic   {topic}")
    if parts.hostname in ("localhost", "127.0.0.1", "::1"):
        advice = "A phone cannot reach that address. In settings.toml, give server one that it can."
        click.secho(advice, fg="yellow")
