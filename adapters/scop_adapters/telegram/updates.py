"""Finds whose update it is, carries it out, and answers."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from scop_adapters.telegram import commands
from scop_adapters.telegram.bot import Bot
from scop_core import Ear, ScopError, Undelivered

log = logging.getLogger("scop")

MAX_TOAST = 200
STILL_WAITING = timedelta(minutes=15)  # after this, an answer has to keep to the window


def hear(bot: Bot, ears: Sequence[Ear], update: Any) -> None:
    match update:
        case {"callback_query": {"id": str(), "from": {"id": int(user)}, "data": str()} as press}:
            chat = (press.get("message") or {}).get("chat", {}).get("id")
            if ear := _owner(ears, user, chat):
                _press(bot, ear, press["id"], press["data"])
        case {"message": {"chat": {"id": int(chat)}, "from": {"id": int(user)}} as message}:
            if ear := _owner(ears, user, chat):
                _command(bot, ear, message)


def _owner(ears: Sequence[Ear], user: int, chat: int | None) -> Ear | None:
    """A press on an old message may come with no chat."""
    for ear in ears:
        own = ear.notifier
        if user == (own.user_id or own.chat_id) and chat in (None, own.chat_id):
            return ear
    is_awaited = any(ear.notifier.chat_id is None for ear in ears)
    keys = f"chat_id = {chat}" if chat == user else f"chat_id = {chat} and user_id = {user}"
    hint = f" If that was you, set {keys}." if is_awaited else ""
    log.warning("Telegram: Ignored user %d, in chat %s.%s", user, chat, hint)
    return None


def _press(bot: Bot, ear: Ear, press_id: str, token: str) -> None:
    if told := ear.take(lambda desk: desk.press(token), press_id):
        with _best_effort():
            bot.call("answerCallbackQuery", callback_query_id=press_id, text=told.text[:MAX_TOAST])


def _command(bot: Bot, ear: Ear, message: dict[str, Any]) -> None:
    match message:
        case {"message_id": int(number), "date": int(date), "text": str(text)}:
            chat, said_at = message["chat"]["id"], datetime.fromtimestamp(date, UTC)
        case _:
            return
    if chat < 0 and not text.startswith("/"):
        return  # in a group, people also talk to each other
    addressee = re.match(r"/\w+@(\w+)", text)
    if addressee and addressee[1].lower() != bot.call("getMe")["username"].lower():
        return
    told = ear.take(partial(commands.run, text), f"{chat} {number} {date}", said_at)
    with ear.desk() as desk:
        is_timely = desk.now - said_at < STILL_WAITING
        may_answer = is_timely or desk.coach.settings.timetable.is_open(desk.now)
    if told and may_answer:
        with _best_effort():
            bot.say(chat, told.text, disable_notification=True)
            if told.text == commands.HELP:
                scope = {"type": "chat", "chat_id": chat}
                bot.call("setMyCommands", commands=commands.MENU, scope=scope)


@contextmanager
def _best_effort() -> Iterator[None]:
    """The request is stored by now, and Telegram refuses to answer an old press."""
    try:
        yield
    except (ScopError, Undelivered) as error:
        log.info("Telegram: An answer was not delivered. %s", error)
