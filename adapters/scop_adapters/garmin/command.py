"""`scop garmin login` and `logout`."""

import click

from scop_core import Coach
from scop_core.cli import Session, catch_up, pass_session, print_refresh


@click.group()
def garmin() -> None:
    """Log in to Garmin Connect, or out."""


@garmin.command()
@click.option("--email", help="Of your Garmin account. By default, it is asked for.")
@pass_session
def login(session: Session, email: str | None) -> None:
    """Log in, and fetch your history. Only the login's tokens are kept, never the password."""
    from scop_adapters.garmin import account

    account.new_client()  # so that a missing extra shows before any question
    name = _tracker_name(session.coach)
    email = email or click.prompt("Garmin e-mail")
    password = click.prompt("Password", hide_input=True)
    account.log_in(session.folder, email, password, _ask_code)
    click.echo("Logged in.")
    if name is None:
        name = "garmin"
        session.add_to_settings("[trackers.garmin]\n")
        click.echo("Added [trackers.garmin] to your settings.")
    with Coach.open(session.folder) as coach:
        print_refresh(catch_up(coach, name, session))


@garmin.command()
@pass_session
def logout(session: Session) -> None:
    """Delete the login's tokens. The workouts stay."""
    from scop_adapters.garmin.account import TOKEN_FILE

    (session.folder / TOKEN_FILE).unlink(missing_ok=True)
    click.echo("Logged out. To do without Garmin, remove [trackers.garmin] from settings.toml too.")


def _ask_code() -> str:
    return str(click.prompt("Code from Garmin")).strip()


def _tracker_name(coach: Coach) -> str | None:
    garmins = (c.slot for c in coach.setup.choices if (c.kind, c.name) == ("tracker", "garmin"))
    return next(garmins, None)
