"""The lab: simulated people, to try a coach on before it reaches anyone."""

import click

from scop_core import Registry, hookimpl


@hookimpl
def register_bricks(register: Registry) -> None:
    register.policy("trained", "scop_lab.trained.brick:TrainedPolicy")
    register.family("standard", "scop_lab.arena.families:StandardFamily")
    register.family("paper", "scop_lab.arena.published:PapersFamily")
    register.family("article", "scop_lab.arena.published:ArticlesFamily")
    register.family("talkative", "scop_lab.arena.families:TalkativeFamily")
    register.family("changing", "scop_lab.arena.families:ChangingFamily")


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_lab.command import lab
    from scop_lab.demo import demo

    cli.add_command(demo)
    cli.add_command(lab)
