"""`scop page`."""

import re
import shlex
import sys
from pathlib import Path

import click

from scop_core import ScopError
from scop_core.cli import DEFAULT_PORT, Session, pass_session

PORT_FILE = ".port"


@click.command()
@click.argument("name", required=False)
@click.option(
    "--url", envvar="SCOP_URL", help="Where the page is reached, if not on this machine's own port."
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    envvar="SCOP_PORT",
    help="By default, the one that `scop run` last had.",
)
@pass_session
def page(session: Session, name: str | None, url: str | None, port: int | None) -> None:
    """Print a link that signs you in to your page. NAME says what it is for, such as "phone"."""
    from scop_adapters.server.tokens import Tokens

    if url and not _is_a_site(url):
        raise ScopError("--url: Give only the site, with no path, as in https://coach.example.org.")
    tokens = Tokens(session.folder)
    name = name or tokens.free_name("page")
    site = url or f"http://127.0.0.1:{port or _last_port(session.folder / PORT_FILE)}"
    link = f"{site.rstrip('/')}/signin#{tokens.issue(name)}"
    click.echo(link)
    if url and "//127.0.0.1" not in url and sys.stdout.isatty():  # for a phone
        import segno

        segno.make_qr(link).terminal(compact=True, border=2)
    click.echo(
        "Open it while `scop run` is running, and keep it to yourself. It is not shown again.\n"
        f"To end it, and sign out whoever used it: scop token {shlex.quote(name)} --revoke",
        err=True,
    )


def _last_port(path: Path) -> str:
    return path.read_text() if path.exists() else str(DEFAULT_PORT)


def _is_a_site(url: str) -> bool:
    return re.fullmatch(r"https?://[^/?#@\s]+/?", url) is not None
