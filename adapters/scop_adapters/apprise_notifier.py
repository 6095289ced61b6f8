"""E-mail, ntfy, Telegram and some hundred other services, through Apprise."""

import logging
import re
from typing import TYPE_CHECKING

import attrs

from scop_core import Message, ScopError, Secret, Undelivered, option

if TYPE_CHECKING:
    import apprise

# Apprise gives the same FAILURE for a refused connection and for an answer that came too late,
# when the message may well have arrived. Only its log tells them apart.
_NO_CONNECTION = re.compile(
    "Failed to establish a new connection|Failed to resolve|ConnectTimeoutError|Connection refused"
    "|Name or service not known|failure in name resolution|No route to host|Network is unreachable"
)
_NO_HANDSHAKE = re.compile(
    "CERTIFICATE_VERIFY_FAILED|WRONG_VERSION_NUMBER|handshake operation timed out"
    "|extension not supported by server|No suitable authentication method"
)
_HTTP_REFUSAL = re.compile(r"error=(4\d\d|503)\b")
_HTTP_TRY_AGAIN = {"408", "429", "503"}
_SMTP_REFUSAL = re.compile(r"Socket Exception: (?:\(|\{.*: \()([45]\d\d), b")


class UnknownOutcome(ScopError):
    """The message may or may not have arrived."""


@attrs.frozen(kw_only=True)
class AppriseNotifier:
    """Sends each message to every one of its Apprise URLs."""

    urls: tuple[Secret, ...]
    title: str = "SCOP"
    timeout_seconds: float = option(30.0, 1, 300)
    takes_replies = False

    def __attrs_post_init__(self) -> None:
        if not self.urls:
            raise ValueError("urls: Give at least one Apprise URL.")

    def check(self) -> None:
        for number, url in enumerate(self.urls, 1):
            if _load(url) is None:
                raise ValueError(f"urls: Apprise cannot read URL number {number}. Check its form.")

    def send(self, message: Message) -> None:
        failures = []
        for url in self.urls:
            try:
                self._send_to(url, message)
            except (Undelivered, UnknownOutcome) as error:
                failures.append(error)
        if len(failures) == len(self.urls):
            # A retry goes to every URL, so one doubt forbids it, and one hope justifies it.
            doubts = [failure for failure in failures if isinstance(failure, UnknownOutcome)]
            hopes = [failure for failure in failures if getattr(failure, "retry", False)]
            raise (doubts or hopes or failures)[0]
        for failure in failures:
            logging.getLogger("scop").warning("One Apprise URL failed: %s", failure)

    def _send_to(self, url: Secret, message: Message) -> None:
        sender = _load(url)
        if sender is None:
            raise Undelivered("Apprise cannot read the URL", retry=False)
        result = sender.notify(
            body=message.text,
            title=self.title,
            body_format="text",  # or else "<" and "&" reach HTML targets as markup
            timeout=self.timeout_seconds,
            log_level=logging.DEBUG,
        )
        if not result:
            lines = [entry.message for entry in result.logs() if "Payload" not in entry.message]
            raise _diagnose(lines, finished=result.status.name == "FAILURE")


def _diagnose(lines: list[str], *, finished: bool) -> Exception:
    """Never quotes the log, which holds hosts, topics and tokens."""
    text = "\n".join(lines)
    # One URL can name several recipients, and each must have failed for sure.
    errors = [line for line in lines if "Socket Exception" in line or "error=" in line]
    patterns = (_NO_CONNECTION, _NO_HANDSHAKE, _HTTP_REFUSAL, _SMTP_REFUSAL)
    all_sure = all(any(pattern.search(line) for pattern in patterns) for line in errors)
    if not (finished and errors and all_sure) or any(line.startswith("Sent ") for line in lines):
        return UnknownOutcome("the service gave no clear answer, so the message may have arrived")
    if _NO_HANDSHAKE.search(text):
        return Undelivered("TLS or login could not start. Check the URL's scheme, port and user")
    if http := _HTTP_REFUSAL.search(text):
        return Undelivered(f"the service answered {http[1]}", retry=http[1] in _HTTP_TRY_AGAIN)
    if smtp := _SMTP_REFUSAL.search(text):
        return Undelivered(f"the mail server answered {smtp[1]}", retry=smtp[1].startswith("4"))
    return Undelivered("the service could not be reached")


def _load(url: Secret) -> "apprise.Apprise | None":
    import apprise  # it takes longer to load than the rest of a command

    logger = logging.getLogger("apprise")
    logger.setLevel(logging.DEBUG)  # the cause of a failure is logged at this level only
    logger.propagate = False  # and its lines quote the URLs
    sender = apprise.Apprise()
    return sender if sender.add(url.value) else None
