"""Registers the core's own commands, through the same hook as anyone's."""

import click

from scop_core.hookspecs import hookimpl


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_core.cli import (
        exporting,
        init,
        logs,
        plugins,
        running,
        status,
        sync,
        telling,
        today,
        upkeep,
    )

    for command in (
        *(init.init, running.run, running.tick, sync.sync),
        *(telling.log, telling.reply, telling.pause, telling.resume),
        *(today.today, status.status, logs.workouts, logs.decisions, plugins.plugins),
        *(upkeep.doctor, upkeep.backup, upkeep.restore, exporting.export),
    ):
        cli.add_command(command)
