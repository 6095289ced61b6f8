"""`scop token`."""

import click

from scop_core import ScopError, printable
from scop_core.cli import Session, pass_session


@click.command()
@click.argument("name", required=False)
@click.option("--list", "lists", is_flag=True, help="List your tokens' names.")
@click.option("--revoke", is_flag=True, help="Make that token useless, at once.")
@pass_session
def token(session: Session, name: str | None, lists: bool, revoke: bool) -> None:
    """Print a new token for the API. NAME says what it is for, such as "phone"."""
    from scop_adapters.server.tokens import Tokens

    tokens = Tokens(session.folder)
    if lists:
        click.echo("\n".join(map(printable, tokens.names())) or "You have no token.")
    elif revoke:
        if name is None:
            raise ScopError("Say which: `scop token NAME --revoke`. --list shows the names.")
        tokens.revoke(name)
        click.echo(f'Revoked "{name}".')
    else:
        name = name or tokens.free_name("token")
        click.echo(tokens.issue(name))
        click.echo(f'That is your token "{name}". It is not shown again.', err=True)
