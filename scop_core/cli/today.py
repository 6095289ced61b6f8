"""`scop today`."""

import click

from scop_core.cli.output import json_option, print_view
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError
from scop_core.views.today import TodayView


@click.command()
@json_option
@pass_session
def today(session: Session, as_json: bool) -> None:
    """Show today's plan, or its silence, and why. It plans the day if need be."""
    if session.coach.plan(session.now) is None:
        raise ScopError("A later day is planned already, so today has no plan. Check the clock.")
    print_view(TodayView(session.coach, session.now), as_json)
