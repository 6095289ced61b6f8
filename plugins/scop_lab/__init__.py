"""The lab: simulated people, to try a coach on before it reaches anyone."""

import click

from scop_core import hookimpl


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_lab.demo import demo

    cli.add_command(demo)
