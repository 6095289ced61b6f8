"""Fits a message to one notifier, with signed buttons, and reads their tokens back."""

import base64
import hmac
import re
from collections.abc import Mapping
from datetime import datetime

import attrs

from scop_core.channels import Button, Letter, Notifier
from scop_core.engine.reporter import Reporter, notice_key
from scop_core.errors import ScopError
from scop_core.records import FOLLOW_UP, TRIAL_HEARD, Answer, Message, Notice, Reply, Wish
from scop_core.store import Store

LABELS = {
    "done": "Done",
    "later": "Later",
    "skip": "Not today",
    "too_much": "Too much",
    "injured": "Injured",
    "resume": "Go on",
    "pause": "Take a break",
}
WHY_NOT = "Fine, nothing more today. Anything that the coach should know?"
# A notice may speak of an injury or a watch, so strangers are shown one of these in its place.
DISCREET_QUESTION = Notice("discreet_question", "", "The coach is holding back. Shall it go on?")
DISCREET_NEWS = Notice("discreet_news", "", "The coach has news for you. `scop status` shows it.")
TRIAL = "This is a test from SCOP. Reminders will arrive like this."
BUTTONS_WORK = "Your buttons work: the coach heard you."

_TOKEN = re.compile(r"([0-9]{1,15})\.[A-Za-z0-9_-]{24}")


@attrs.frozen
class Letters:
    _store: Store
    _reporter: Reporter

    def write(self, message: Message, notifier: Notifier, now: datetime) -> Letter:
        fields = attrs.asdict(message, recurse=False)
        if message.is_news and getattr(notifier, "is_discreet", False):
            stand_in = DISCREET_QUESTION if message.answers else DISCREET_NEWS
            fields |= {"text": self._reporter.translate(stand_in, now), "key": None}
        buttons = (
            Button(answer, self._label(answer, now), self._token(message, answer))
            for answer in message.offers[: _room_on(notifier)]
        )
        return Letter(**fields, buttons=tuple(buttons))

    def trial(self, notifier: Notifier, now: datetime) -> Letter:
        """It is not stored. Its one button is answered with BUTTONS_WORK."""
        buttons = (Button("test", "Try a button", self._trial_token),)[: _room_on(notifier)]
        return Letter(0, now.date(), "notice", "unknown", now, "neutral", TRIAL, buttons=buttons)

    def confirm_trial(self, token: str, now: datetime) -> bool:
        if is_trial := hmac.compare_digest(token.encode(), self._trial_token.encode()):
            self._reporter.notice(Notice(TRIAL_HEARD, f"{now:%F %H}", BUTTONS_WORK), now)
        return is_trial

    def read(self, token: str) -> tuple[Message, Answer | Wish]:
        match = _TOKEN.fullmatch(token)
        if match is None:
            raise ScopError("That is not the token of a button.")
        if message := self._store.messages.get(int(match[1])):
            for answer in message.offers:
                if hmac.compare_digest(token, self._token(message, answer)):
                    return message, answer
        raise ScopError("That token is from no button that this coach sent you.")

    def follow_up(
        self, skip: Reply, reminder: Message, senders: Mapping[str, Notifier], now: datetime
    ) -> None:
        """Offer the answers that had no room on the reminder, once a day, on the same channel."""
        channel = reminder.channel or next(iter(senders), "")  # it has none until its send ends
        notifier = senders.get(channel)
        if notifier and (left_out := reminder.offers[_room_on(notifier) :]):
            notice = Notice(FOLLOW_UP, str(reminder.day), WHY_NOT)
            text, key = self._reporter.translate(notice, now), notice_key(notice, from_rule=False)
            self._store.messages.plan(
                "notice",
                reminder.day,
                skip.at,
                "neutral",
                now,
                text,
                key,
                left_out,
                channel,
            )

    def _label(self, answer: str, now: datetime) -> str:
        return self._reporter.translate(Notice(f"button_{answer}", "", LABELS[answer]), now)

    def _token(self, message: Message, answer: str) -> str:
        """It hides its answer. `due` tells apart messages that share an id after a restore."""
        return self._signed(message.id, f"{message.due.isoformat()} {answer}")

    @property
    def _trial_token(self) -> str:
        return self._signed(0, "test")

    def _signed(self, number: int, meaning: str) -> str:
        digest = hmac.digest(self._store.db.button_key, f"{number} {meaning}".encode(), "sha256")
        return f"{number}.{base64.urlsafe_b64encode(digest[:18]).decode()}"


def _room_on(notifier: Notifier) -> int:
    can_answer = getattr(notifier, "takes_replies", False)
    return getattr(notifier, "max_buttons", len(LABELS)) if can_answer else 0
