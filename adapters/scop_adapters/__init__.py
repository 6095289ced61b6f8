"""SCOP's links to the outside: notifiers and file readers."""

import click

from scop_adapters.apprise_notifier import AppriseNotifier
from scop_adapters.console import ConsoleNotifier
from scop_core import Registry, hookimpl


@hookimpl
def register_bricks(register: Registry) -> None:
    register.notifier("console", ConsoleNotifier)
    register.notifier("apprise", AppriseNotifier)


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_adapters.import_command import import_files

    cli.add_command(import_files)
