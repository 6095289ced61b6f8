"""A stand-in for Telegram's Bot API, which keeps updates until a higher offset confirms them."""

import itertools
import json
import threading
import time

from tests.stand_in import Status

TOKEN = "123456:bot-secret_token"


def error(code, description, **parameters):
    body = {"ok": False, "error_code": code, "description": description}
    return Status(code, body=body | ({"parameters": parameters} if parameters else {}))


class Telegram:
    def __init__(self, stand_in):
        self.stand_in, self.updates, self.sent, self.toasts = stand_in, [], [], []
        self.failures = {}  # by method, the next answers
        self.ids, self.webhook, self.conflicts = itertools.count(500), "", 0
        self._serials, self._news, self._poller = itertools.count(1), threading.Condition(), None
        stand_in.routes["/bot"] = error(401, "Unauthorized")
        stand_in.routes[f"/bot{TOKEN}/"] = self._call

    def settings(self, chat_id=11, **more):
        chat = {"chat_id": chat_id} if chat_id else {}
        return {"telegram": {"server": self.stand_in.url, "token": TOKEN, **chat, **more}}

    def texts(self, chat_id=11):
        return [message["text"] for message in self.sent if message["chat_id"] == chat_id]

    def type(self, text, at=None, chat_id=11, user=None):
        date = int(at.timestamp() if at else time.time())
        sender = {"chat": {"id": chat_id}, "from": {"id": user or chat_id}}
        self.push(message={"message_id": next(self._serials), "date": date, "text": text, **sender})

    def tap(self, message, label, chat_id=None, user=None):
        keys = itertools.chain(*message["reply_markup"]["inline_keyboard"])
        (data,) = (key["callback_data"] for key in keys if key["text"] == label)
        chat_id = chat_id or message["chat_id"]
        sender = {"from": {"id": user or chat_id}, "message": {"chat": {"id": chat_id}}}
        self.push(callback_query={"id": str(next(self._serials)), "data": data, **sender})

    def push(self, **update):
        with self._news:
            self.updates.append({"update_id": next(self.ids), **update})
            self._news.notify_all()

    def _call(self, request):
        method, fields = request.path.rpartition("/")[2], json.loads(request.body)
        if self.failures.get(method):
            return self.failures[method].pop(0)
        if method == "getUpdates":
            return self._poll(fields)
        if method == "sendMessage":
            keys = itertools.chain(*fields.get("reply_markup", {}).get("inline_keyboard", ()))
            assert all(1 <= len(key["callback_data"].encode()) <= 64 for key in keys)
            self.sent.append(fields)
        if method == "answerCallbackQuery":
            self.toasts.append(fields["text"])
        return {"ok": True, "result": {"url": self.webhook, "username": "Coach_bot"}}

    def _poll(self, fields):
        if self.webhook:
            return error(409, "Conflict: can't use getUpdates method while webhook is active")
        with self._news:
            self._poller = me = object()
            self._news.notify_all()
            self.updates[:] = [u for u in self.updates if u["update_id"] >= fields.get("offset", 0)]
            self._news.wait_for(lambda: self.updates or self._poller is not me, fields["timeout"])
            if self._poller is not me:
                self.conflicts += 1
                return error(409, "Conflict: terminated by other getUpdates request")
            return {"ok": True, "result": self.updates[:100]}
