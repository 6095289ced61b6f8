"""`scop status`."""

import click

from scop_core.cli.output import json_option, print_lines, print_view
from scop_core.cli.session import Session, pass_session
from scop_core.errors import BrickFailure
from scop_core.views.status import StatusView


@click.command()
@json_option
@pass_session
def status(session: Session, as_json: bool) -> None:
    """Show the week so far, and what the coach believes about you."""
    view = StatusView(session.coach, session.now)
    try:
        print_view(view, as_json)
    except BrickFailure:
        if not as_json:
            print_lines(view.health.lines())
        raise
