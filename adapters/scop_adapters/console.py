"""A notifier for trying things out, and for the service's journal."""

import attrs
import click

from scop_core import Message, Person, Undelivered


@attrs.frozen
class ConsoleNotifier:
    """Prints each message on standard output."""

    person: Person
    takes_replies = False

    def send(self, message: Message) -> None:
        try:
            click.echo(f"[{self.person.name}] {message.text}")
        except OSError as error:
            raise Undelivered(f"standard output is closed ({error.strerror})") from None
