"""Sends through a bot, and long-polls it."""

import re
from datetime import datetime
from functools import partial

import attrs

from scop_adapters.addresses import server_address
from scop_adapters.telegram.bot import Bot
from scop_adapters.telegram.updates import hear
from scop_core import Letter, ScopError, Secret, Shift, Undelivered

POLL_SECONDS = 25
BUTTONS_IN_A_ROW = 3
NO_CHAT = "chat_id is not set. Write to the bot, and `scop run` or `scop tick` shows your id."


@attrs.frozen(kw_only=True)
class TelegramNotifier:
    """Sends to one Telegram chat, and hears its buttons and commands."""

    token: Secret
    chat_id: int | None = None
    user_id: int | None = None
    server: str = attrs.field(default="https://api.telegram.org", converter=server_address)
    takes_replies = True

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(r"[0-9]+:[-_A-Za-z0-9]+", self.token.value):
            raise ValueError('token: Write it as BotFather gave it, like "123456:ABC-xyz".')
        if self.chat_id and self.chat_id < 0 and not self.user_id:
            raise ValueError("user_id: That chat is a group, so say which member you are.")

    @property
    def line(self) -> str:
        """A bot takes one poller."""
        return f"{self.server} {self.token.value}"

    @property
    def addresses(self) -> list[object]:
        return [(self.line, self.chat_id, self.user_id or self.chat_id)] if self.chat_id else []

    @property
    def _bot(self) -> Bot:
        return Bot(self.server, self.token)

    def send(self, message: Letter) -> None:
        if self.chat_id is None:
            raise Undelivered(NO_CHAT, retry=False)
        keys = [{"text": each.label, "callback_data": each.token} for each in message.buttons]
        rows = [keys[at : at + BUTTONS_IN_A_ROW] for at in range(0, len(keys), BUTTONS_IN_A_ROW)]
        keyboard = {"reply_markup": {"inline_keyboard": rows}} if rows else {}
        self._bot.say(self.chat_id, message.text, **keyboard)

    def probe(self) -> datetime | None:
        """Not with getUpdates, which would cut off the service."""
        if self._bot.call("getWebhookInfo").get("url"):
            raise ScopError("The bot has a webhook, so SCOP cannot hear it. Give SCOP its own bot.")
        if self.chat_id is None:
            raise ScopError(NO_CHAT)
        return self._bot.ask("getChat", chat_id=self.chat_id).clock

    def listen(self, shift: Shift) -> None:
        """An update is confirmed only by the next call, and so only once it is stored."""
        offset: dict[str, int] = {}
        seconds = 0
        while not shift.is_over:
            wanted = {"timeout": seconds, "allowed_updates": ["message", "callback_query"]}
            updates = self._bot.call("getUpdates", seconds, **wanted, **offset)
            if shift.is_over:
                return
            shift.take_each(updates, partial(hear, self._bot, shift.ears))
            # After a quiet week ids start afresh, and an old offset could confirm new updates.
            offset = {"offset": updates[-1]["update_id"] + 1} if updates else {}
            if not (updates or seconds):
                seconds = POLL_SECONDS
                shift.caught_up()
