"""The standing connection: requests in, and the state out."""

import hashlib
import re
import secrets
from functools import partial
from typing import TYPE_CHECKING, Any

from paho.mqtt.client import MQTTMessage

from scop_adapters.mqtt import discovery
from scop_adapters.mqtt.connection import Connection
from scop_core import (
    ORDERS,
    Desk,
    Health,
    ScopError,
    Shift,
    Told,
    carry_out,
    read_order,
    to_json,
    web,
)

if TYPE_CHECKING:
    from scop_adapters.mqtt.notifier import MqttNotifier

LOOK_SECONDS = 0.5


class Listening:
    def __init__(self, options: "MqttNotifier", connection: Connection, shift: Shift) -> None:
        self._options, self._connection, self._shift = options, connection, shift
        (self._ear,) = shift.ears
        self._topic = options.topic
        self._ping: bytes | None = secrets.token_hex(8).encode()  # None once it is back
        self._shown: tuple[int | None, str] = (None, "")  # at which tick, and what
        with self._ear.desk() as desk:
            last_tick = Health(desk.coach, desk.now).last_tick or desk.now
            self._was_off_overnight = desk.coach.day_of(last_tick) != desk.coach.day_of(desk.now)

    def run(self) -> None:
        connection, status = self._connection, f"{self._topic}/status"
        connection.open(will=(status, "offline"))
        connection.subscribe(f"{self._topic}/{name}" for name in (*ORDERS, "ping"))
        # It comes back behind all that waited.
        connection.publish(f"{self._topic}/ping", (self._ping or b"").decode())
        if prefix := self._options.discovery_prefix:
            topic = f"{prefix}/device/{discovery.device_id(self._topic)}/config"
            device = discovery.device(self._ear.name, self._topic)
            connection.publish(topic, to_json(device), retain=True)
        connection.publish(status, "online", retain=True)
        try:
            while not self._shift.is_over:
                connection.poll(0 if connection.inbox else LOOK_SECONDS)
                if connection.inbox:
                    self._take(connection.inbox.popleft())
                else:
                    self._show_state()
        except web.Dropped:
            if self._ping:
                raise
            return  # a fault only if the next try fails
        if self._shift.is_last:
            connection.publish(status, "offline", retain=True)

    def _take(self, message: MQTTMessage) -> None:
        kind, payload = message.topic.rpartition("/")[2], bytes(message.payload)
        if kind in ORDERS:
            # MQTT names no message, but one that says when it was sent is like no other.
            receipt = hashlib.sha256(kind.encode() + payload).hexdigest()[:24]
            act = partial(self._carry_out, kind, payload)
            if told := self._ear.take(act, receipt if b'"sent_at"' in payload else None):
                result = {"request": kind, "ok": not told.is_refusal, "text": told.text}
                self._connection.publish(f"{self._topic}/result", to_json(result))
        elif payload == self._ping:
            self._ping = None
            self._show_state()
            self._shift.caught_up()
        self._connection.acknowledge(message)

    def _carry_out(self, kind: str, payload: bytes, desk: Desk) -> Told:
        if kind == "reply" and re.fullmatch(rb"[\w.-]{1,64}", payload):
            payload = b'{"%s": "%s"}' % (b"token" if b"." in payload else b"answer", payload)
        fields = read_order(payload)
        if self._ping and self._was_off_overnight and not _names_its_day(kind, fields):
            raise ScopError("It waited at the broker overnight, with no sent_at to tell its day.")
        return carry_out(kind, fields, desk)

    def _show_state(self) -> None:
        if (ticks := self._ear.ticks) != self._shown[0]:
            with self._ear.desk() as desk:
                state = to_json(discovery.state(desk))
            if state != self._shown[1]:
                self._connection.publish(f"{self._topic}/state", state, retain=True)
            self._shown = (ticks, state)


def _names_its_day(kind: str, fields: dict[str, Any]) -> bool:
    """A pause or a resume is as good from today."""
    has_date = re.match(r"\d{4}-", str(fields.get("start") or fields.get("day")))
    implies_one = fields.keys() & {"sent_at", "token", "message"}
    return kind in ("pause", "resume") or bool(has_date or implies_one)
