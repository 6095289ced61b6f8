"""Publishes messages and the coach's state, and takes requests from its own topics."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from scop_core import (
    Letter,
    Person,
    ScopError,
    Secret,
    Shift,
    Undelivered,
    option,
    require_extra,
    to_json,
    web,
)

if TYPE_CHECKING:
    from scop_adapters.mqtt.connection import Connection


@attrs.frozen(kw_only=True)
class MqttNotifier:
    """Shows the coach in Home Assistant, or to anything else that speaks MQTT 5."""

    person: Person
    host: str
    port: int | None = option(None, 1, 65535)
    username: str | None = None
    password: Secret | None = None
    tls: bool = False
    ca_file: Path | None = None
    topic: str = attrs.field()
    discovery_prefix: str = "homeassistant"
    sends: bool = True
    takes_replies = True

    @topic.default
    def _by_name(self) -> str:
        return f"scop/{re.sub('[+#]', '_', self.person.name)}"

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F:]*::?[0-9a-fA-F:]*:[0-9a-fA-F]*", self.host):
            raise ValueError("host: Write its name or address alone. The port has its own key.")
        topics = {"topic": self.topic, "discovery_prefix": self.discovery_prefix or "-"}
        for key, topic in topics.items():
            if not re.fullmatch(r"[^+#$\0][^+#\0]{0,200}(?<!/)", topic):
                raise ValueError(f'{key}: Write a topic with no "+", "#" or last "/".')
        if self.password and not self.username:
            raise ValueError("username: Give it, as there is a password.")

    @property
    def addresses(self) -> list[object]:
        return [(self.host, self.port, self.topic)]

    def check(self) -> None:
        require_extra("mqtt", "paho")

    def send(self, message: Letter) -> None:
        """On a connection of its own, as another process may be the one that listens."""
        event = {name: getattr(message, name) for name in ("id", "tone", "text", "buttons")}
        event["event_type"] = message.kind
        try:
            connection = self._connection()
            connection.open()
        except ScopError as error:
            raise Undelivered(str(error), retry=not isinstance(error, web.Refused)) from None
        with connection:
            if not connection.publish(f"{self.topic}/message", to_json(event)):
                raise Undelivered("Nothing is subscribed to its messages.")

    def probe(self) -> None:
        with self._connection() as connection:
            connection.open()
            connection.publish(f"{self.topic}/ping", "probe")

    def listen(self, shift: Shift) -> None:
        with self._connection(keeps_session=True) as connection:
            from scop_adapters.mqtt.listening import Listening

            Listening(self, connection, shift).run()

    def _connection(self, *, keeps_session: bool = False) -> "Connection":
        self.check()
        from scop_adapters.mqtt.connection import Connection

        return Connection(self, keeps_session)
