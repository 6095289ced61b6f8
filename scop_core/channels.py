"""The contracts of what carries messages to the person, and their replies back."""

from typing import TYPE_CHECKING, Literal, Protocol

import attrs

from scop_core.records import Answer, Message, Wish

if TYPE_CHECKING:
    from scop_core.running.switchboard import Shift


@attrs.frozen
class Button:
    answer: Answer | Wish | Literal["test"]
    label: str  # in the person's language
    token: str = attrs.field(repr=False)  # for `Desk.press`; at most 64 bytes of ASCII


@attrs.frozen
class Letter(Message):
    """A message as one notifier is given it."""

    buttons: tuple[Button, ...] = ()


class Notifier(Protocol):
    """Optional attributes: `is_discreet = True` if strangers may read what it carries,
    `max_buttons`, `sends = False` if it only listens, and `probe()` for `scop doctor`."""

    @property
    def takes_replies(self) -> bool:
        """If not, it gets no buttons, and a reminder with no reply is not held against anyone."""

    def send(self, message: Letter, /) -> None:
        """Raise Undelivered only when it is certain that nothing went out."""


class Listening(Protocol):
    """A notifier that also brings replies in. Those with the same `line`, an optional text,
    share one connection: `listen` is called on one of them, with the ears of all."""

    def listen(self, shift: "Shift") -> None:
        """Take up what waits, call `shift.caught_up()`, and go on until `shift.is_over`.

        It runs in a thread of its own, and is called again if it returns or raises.
        """
