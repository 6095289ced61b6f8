"""The lab: simulated people, to try a coach on before it reaches anyone."""

import click

from scop_core import Registry, hookimpl


@hookimpl
def register_bricks(register: Registry) -> None:
    register.policy("trained", "scop_lab.trained.brick:TrainedPolicy")


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_lab.command import lab
    from scop_lab.demo import demo

    cli.add_command(demo)
    cli.add_command(lab)
