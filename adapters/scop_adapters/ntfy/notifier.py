"""Publishes to one topic. Each button posts its token to a second one, which is read here."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import attrs

from scop_adapters.addresses import server_address
from scop_core import Button, Letter, ScopError, Secret, Shift, Undelivered, web

PUBLIC_SERVER = "https://ntfy.sh"
MAX_TEXT_BYTES = 4000  # ntfy refuses 4,096
MAX_EVENT_BYTES = 1_000_000
QUIET_SECONDS = 120  # it sends a keepalive every 45
LOW_PRIORITY, USUAL_PRIORITY = 2, 3  # low makes no sound
# All of the cache, each time: an id that the server has forgotten would replay it anyway.
SINCE = "720h"
PROBE = "probe"
NOT_NTFY = "The answer is not ntfy's. Check server."


class NeedsToken(Undelivered):
    pass


@attrs.frozen(kw_only=True)
class NtfyNotifier:
    """Sends to the ntfy app, and hears its buttons."""

    topic: Secret
    reply_topic: Secret
    server: str = attrs.field(default=PUBLIC_SERVER, converter=server_address)
    own_server: bool = False
    token: Secret | None = None
    button_token: Secret | None = None
    title: str = "SCOP"
    takes_replies = True
    max_buttons = 3

    def __attrs_post_init__(self) -> None:
        # On a server that is open to all, a topic's name is its only lock.
        shortest = 1 if self.own_server else 16
        for key, topic in (("topic", self.topic), ("reply_topic", self.reply_topic)):
            if not re.fullmatch(rf"[-_A-Za-z0-9]{{{shortest},64}}", topic.value):
                raise ValueError(f'{key}: Use {shortest} to 64 letters, digits, "-" and "_".')
        if self.topic == self.reply_topic:
            raise ValueError("reply_topic: It must differ from topic.")

    @property
    def is_discreet(self) -> bool:
        return not self.own_server

    @property
    def line(self) -> str:
        """A server allows each address only 30 subscriptions, but any number of topics in one."""
        return f"{self.server} {_bearer(self.token)}"

    @property
    def addresses(self) -> list[object]:
        return [(self.server, topic.value) for topic in (self.topic, self.reply_topic)]

    def send(self, message: Letter) -> None:
        body = {
            "topic": self.topic.value,
            "title": self.title,
            "message": message.text.encode()[:MAX_TEXT_BYTES].decode(errors="ignore"),
            "priority": LOW_PRIORITY if message.is_follow_up else USUAL_PRIORITY,
            "actions": list(map(self._action, message.buttons)),
        }
        data = json.dumps(body, ensure_ascii=False).encode()  # escapes would outgrow its limit
        response = web.deliver(f"{self.server}/", data=data, headers=_bearer(self.token))
        if response.status in (401, 403):
            raise NeedsToken("The server refused access. Set token.", retry=False)
        web.require_delivery(response)
        _require_ntfy(response.json())

    def probe(self) -> datetime | None:
        """Read the replies as the coach does, and post one as a button does."""
        url = f"{self.server}/{self.reply_topic.value}"
        try:
            response = web.get(f"{url}/json", {"poll": 1}, headers=_bearer(self.token))
        except web.Refused as error:
            raise ScopError(f"{error} Set token to one that may read reply_topic.") from None
        headers = {"Cache": "no", "Firebase": "no", **_bearer(self.button_token)}
        posted = web.deliver(url, data=PROBE, headers=headers)
        web.require_delivery(posted, "The buttons cannot post to reply_topic. See button_token.")
        _require_ntfy(posted.json())
        return response.clock

    def listen(self, shift: Shift) -> None:
        hear = partial(_hear, shift)
        shift.take_each(self._events(shift, poll=1), hear)  # a stream does not mark its backlog
        shift.caught_up()
        if shift.is_over:
            return
        with suppress(web.Dropped):  # proxies end idle streams: a fault only if the next try fails
            for event in self._events(shift):
                hear(event)

    def _events(self, shift: Shift, **query: int) -> Iterator[dict[str, Any]]:
        topics = ",".join(dict.fromkeys(ear.notifier.reply_topic.value for ear in shift.ears))
        with web.opened(
            "GET",
            f"{self.server}/{topics}/json",
            params={"since": SINCE, **query},
            headers=_bearer(self.token),
            timeout=(web.TIMEOUT_SECONDS, web.TIMEOUT_SECONDS if query else QUIET_SECONDS),
        ) as response:
            web.check(response.status_code, response.headers)
            shift.on_end(response.raw.shutdown)
            rest = b""
            read = partial(response.raw.read1, 1 << 16, decode_content=True)
            while not shift.is_over and (chunk := read()):
                *lines, rest = (rest + chunk).split(b"\n")
                yield from map(_event, filter(bytes.strip, lines))
                if len(rest) > MAX_EVENT_BYTES:
                    raise ScopError(NOT_NTFY)

    def _action(self, button: Button) -> dict[str, Any]:
        """Never with `token`: whoever can read a message can read its buttons' headers."""
        return {
            "action": "http",
            "label": button.label,
            "url": f"{self.server}/{self.reply_topic.value}",
            "method": "POST",
            "headers": _bearer(self.button_token),
            "body": button.token,
            "clear": True,
        }


def _bearer(token: Secret | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token.value}"} if token else {}


def _require_ntfy(event: object) -> dict[str, Any]:
    match event:
        case {"event": str(), "id": str(), "time": int()} if isinstance(event, dict):
            return event
    raise ScopError(NOT_NTFY)


def _event(line: bytes) -> dict[str, Any]:
    with suppress(json.JSONDecodeError, UnicodeError, RecursionError):
        return _require_ntfy(json.loads(line))
    raise ScopError(NOT_NTFY)


def _hear(shift: Shift, event: dict[str, Any]) -> None:
    token, said_at = str(event.get("message")), datetime.fromtimestamp(event["time"], UTC)
    if event["event"] == "message" and token != PROBE:
        for ear in shift.ears:
            if ear.notifier.reply_topic.value == event.get("topic"):
                ear.take(lambda desk: desk.press(token), event["id"], said_at)
