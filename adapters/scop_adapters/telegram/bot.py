"""Calls to the Bot API. The token is part of each URL, so no error quotes one."""

from datetime import timedelta
from typing import Any

import attrs

from scop_core import ScopError, Secret, TryLater, web

MAX_TEXT = 2048  # characters, each of which may count as two of Telegram's 4,096
ADVICE = {
    400: "Check chat_id, and write to the bot first.",
    401: "Check token.",
    403: "Unblock the bot, or write to it first.",
    404: "Check token.",
}


@attrs.frozen
class Bot:
    _server: str
    _token: Secret

    def call(self, method: str, seconds: float = 0, **fields: object) -> Any:
        """`seconds` is how long Telegram may hold the call."""
        return _result(self.ask(method, seconds, **fields))

    def ask(self, method: str, seconds: float = 0, **fields: object) -> web.Response:
        """Raises for an error, in the terms that a line's retries go by."""
        timeout = (web.TIMEOUT_SECONDS, web.TIMEOUT_SECONDS + seconds)
        response = web.call("POST", self._url(method), json=fields, timeout=timeout)
        if response.status == 429:
            raise TryLater("Telegram says that there were too many requests.", _wait(response))
        if response.status == 409:
            has_webhook = "webhook" in str(_body(response).get("description")).lower()
            rival = "a webhook is set on it" if has_webhook else "another program is polling it"
            raise ScopError(f"SCOP cannot hear this bot, as {rival} (409). Give SCOP its own bot.")
        if response.status >= 400:
            kind = web.Refused if response.status in (401, 404) else ScopError
            raise kind(f"Telegram answered {response.status}. {_advice(response)}")
        return response

    def say(self, chat_id: int, text: str, **fields: object) -> None:
        """With no parse_mode, so that text stays text. Raises as a notifier does."""
        fields |= {"chat_id": chat_id, "text": text[:MAX_TEXT]}
        fields["link_preview_options"] = {"is_disabled": True}
        response = web.deliver(self._url("sendMessage"), json=fields)
        web.require_delivery(response, _advice(response), _wait(response))
        _result(response)

    def _url(self, method: str) -> str:
        return f"{self._server}/bot{self._token.value}/{method}"


def _body(response: web.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ScopError:
        return {}
    return body if isinstance(body, dict) else {}


def _result(response: web.Response) -> Any:
    match _body(response):
        case {"ok": True, "result": result}:
            return result
    raise ScopError("The answer is not Telegram's. Check server.")


def _advice(response: web.Response) -> str:
    match _body(response):
        case {"parameters": {"migrate_to_chat_id": int(chat_id)}}:
            return f"The group has become a supergroup. Set chat_id = {chat_id}."
    return ADVICE.get(response.status, "")


def _wait(response: web.Response) -> timedelta | None:
    match _body(response):
        case {"parameters": {"retry_after": int(seconds)}}:
            return timedelta(seconds=min(seconds, 10**6))
    return None
