"""One connection to the broker, driven by the thread that owns it. It never reconnects by itself,
because paho would then publish an unconfirmed message a second time."""

import selectors
import ssl
import time
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from scop_adapters.mqtt.discovery import device_id
from scop_core import ScopError, Undelivered, web

if TYPE_CHECKING:
    from scop_adapters.mqtt.notifier import MqttNotifier

ANSWER_SECONDS = 10
SESSION_SECONDS = 30 * 86400
MAX_PACKET_BYTES = 1_000_000  # the broker drops anything larger
NO_SUBSCRIBER, BAD_LOGIN = 0x10, (0x86, 0x87)
CONNECT = 0  # no packet has this id


class Connection:
    def __init__(self, options: "MqttNotifier", keeps_session: bool) -> None:
        self._options, self._keeps_session = options, keeps_session
        self.inbox: deque[mqtt.MQTTMessage] = deque()  # each stays the broker's until `acknowledge`
        self._answers: dict[int, ReasonCode] = {}  # by packet
        name = device_id(options.topic) if keeps_session else ""
        client = mqtt.Client(
            CallbackAPIVersion.VERSION2, name, protocol=mqtt.MQTTv5, manual_ack=True
        )
        client.on_message = lambda _, __, message: self.inbox.append(message)
        note = self._answers.__setitem__
        client.on_connect = lambda _, __, ___, code, ____: note(CONNECT, code)
        client.on_publish = lambda _, __, packet, code, ___: note(packet, code)
        client.on_subscribe = lambda _, __, packet, codes, ___: note(packet, max(codes))
        self._client = client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        reason = "Disconnect with will message" if error else "Normal disconnection"
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, reason))

    def open(self, will: tuple[str, str] | None = None) -> None:
        options, client = self._options, self._client
        properties = Properties(PacketTypes.CONNECT)
        properties.SessionExpiryInterval = SESSION_SECONDS * self._keeps_session
        properties.MaximumPacketSize = MAX_PACKET_BYTES
        password = options.password.value if options.password else None
        client.username_pw_set(options.username, password)
        if will:
            client.will_set(*will, qos=1, retain=True)
        uses_tls = options.tls or options.ca_file is not None
        try:
            if uses_tls:
                ca_file = options.ca_file and options.person.resolve(options.ca_file)
                client.tls_set_context(ssl.create_default_context(cafile=ca_file))
            port = options.port or (8883 if uses_tls else 1883)
            starts_afresh = not self._keeps_session
            client.connect(options.host, port, clean_start=starts_afresh, properties=properties)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise ScopError(f"The broker could not be reached: {cause}.") from None
        code = self._answer_to(CONNECT)
        if code.value in BAD_LOGIN:
            raise web.Refused(f"The broker refused the login: {code}. Check username and password.")
        if code.is_failure:
            raise ScopError(f"The broker refused the connection: {code}.")

    def subscribe(self, topics: Iterable[str]) -> None:
        """Without what is retained, which would be the same request at every start."""
        options = SubscribeOptions(1, retainHandling=SubscribeOptions.RETAIN_DO_NOT_SEND)
        _, packet = self._client.subscribe([(topic, options) for topic in topics])
        if (code := self._answer_to(packet or -1)).is_failure:
            raise web.Refused(f"The broker refused a subscription: {code}. Check its access list.")

    def publish(self, topic: str, payload: str, *, retain: bool = False) -> bool:
        """False if the broker says that nothing is subscribed."""
        code = self._answer_to(self._client.publish(topic, payload, 1, retain).mid)
        if code.is_failure:
            raise Undelivered(f"The broker refused a message: {code}. Check its access list.")
        return code.value != NO_SUBSCRIBER

    def acknowledge(self, message: mqtt.MQTTMessage) -> None:
        self._client.ack(message.mid, message.qos)

    def poll(self, seconds: float) -> None:
        """Not with paho's loop, whose select() fails in a home with many databases open."""
        client = self._client
        if link := client.socket():
            is_decrypted = isinstance(link, ssl.SSLSocket) and link.pending() > 0
            events = selectors.EVENT_READ | selectors.EVENT_WRITE * client.want_write()
            with selectors.DefaultSelector() as selector:
                selector.register(link, events)
                selector.select(0 if is_decrypted else seconds)
        if client.loop_read() or client.loop_write() or client.loop_misc():
            raise web.Dropped("The broker closed the connection.")

    def _answer_to(self, packet: int) -> ReasonCode:
        deadline = time.monotonic() + ANSWER_SECONDS
        while packet not in self._answers:
            if time.monotonic() > deadline:
                raise ScopError("The broker gave no answer in time.")
            try:
                self.poll(1)
            except web.Dropped:
                if packet not in self._answers:  # a refusal comes just before the close
                    raise
        return self._answers.pop(packet)
