"""One way to call a web service: with limits, and with errors that never quote the URL."""

import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import attrs

from scop_core.errors import ScopError, Undelivered
from scop_core.sources import TryLater

if TYPE_CHECKING:
    import requests

TIMEOUT_SECONDS = 15
MAX_BYTES = 20_000_000
TRY_AGAIN = (408, 429, 503)  # the request was not carried out, but may be later


class Refused(ScopError):
    """The service does not accept the key."""


class Unreachable(ScopError):
    """No connection was made, so the service surely saw nothing."""


class Dropped(ScopError):
    """The connection broke, or fell silent, after the service may have seen the request."""


@attrs.frozen
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            fault = "not JSON" if self.body else "empty"
            raise ScopError(f"The service's answer is {fault}.") from None

    @property
    def clock(self) -> datetime | None:
        """The service's own."""
        return _http_date(self.headers.get("Date", ""))


@contextmanager
def opened(method: str, url: str, **options: Any) -> Iterator["requests.Response"]:
    """The answer, with its body still to read. `options` are those of `requests.request`."""
    import requests  # slow to load, and most commands call nothing
    import urllib3

    logging.getLogger("urllib3").propagate = False  # its warnings quote URLs, which hold tokens
    options.setdefault("timeout", TIMEOUT_SECONDS)
    headers = {"User-Agent": "SCOP (self-hosted sport coach)", **options.pop("headers", {})}
    if "Authorization" in headers:
        options["auth"] = lambda request: request  # or a login in ~/.netrc replaces the header
    try:
        with requests.request(method, url, headers=headers, stream=True, **options) as response:
            yield response
    except (requests.RequestException, urllib3.exceptions.HTTPError, UnicodeError) as error:
        raise _explain(error) from None


def call(method: str, url: str, **options: Any) -> Response:
    """The whole answer, whatever its status."""
    with opened(method, url, **options) as response:
        body, deadline = bytearray(), time.monotonic() + 4 * TIMEOUT_SECONDS
        # The time-out is for each read, so an answer that drips needs a deadline too.
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            body += chunk
            if time.monotonic() > deadline:
                raise _too_slow()
            if len(body) > MAX_BYTES:
                raise ScopError(f"The answer is over {MAX_BYTES // 1_000_000} MB.")
        return Response(response.status_code, response.headers, bytes(body))


def get(url: str, params: Mapping[str, Any] | None = None, **options: Any) -> Response:
    response = call("GET", url, params=params, **options)
    check(response.status, response.headers)
    return response


def check(status: int, headers: Mapping[str, str]) -> None:
    if status == 429:
        raise TryLater("The service says that there were too many requests.", _wait(headers))
    if status in (401, 403):
        raise Refused(f"The service refused access ({status}).")
    if status >= 400:
        raise ScopError(f"The service answered {status}.")


def post(
    url: str,
    *,
    json: object = None,
    data: str | bytes | Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Send a message, and raise just what a notifier should."""
    require_delivery(response := deliver(url, json=json, data=data, headers=headers or {}))
    return response


def deliver(url: str, **options: Any) -> Response:
    """POST a message. The answer may still be a refusal: see `require_delivery`."""
    try:
        # Followed, a redirect would turn the POST into a GET, which looks like success.
        return call("POST", url, allow_redirects=False, **options)
    except Unreachable as error:
        raise Undelivered(str(error)) from None


def require_delivery(response: Response, advice: str = "", wait: timedelta | None = None) -> None:
    """Undelivered if the status says that nothing went out. Any other error leaves a doubt."""
    text = f"The service answered {response.status}. {advice}".strip()
    if response.status in TRY_AGAIN:
        raise Undelivered(text, wait=wait or _wait(response.headers) or timedelta())
    if 300 <= response.status < 500:
        raise Undelivered(text, retry=False)
    if response.status >= 500:
        raise ScopError(text)


def _wait(headers: Mapping[str, str]) -> timedelta | None:
    """Retry-After is in seconds, or is a date on the service's clock."""
    text = headers.get("Retry-After", "")
    if text.isdecimal():
        return timedelta(seconds=int(text[:9]))
    then, now = _http_date(text), _http_date(headers.get("Date", ""))
    return then - now if then and now and then > now else None


def _http_date(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    try:
        return parsedate_to_datetime(text) if text.endswith(" GMT") else None
    except ValueError:
        return None


def _too_slow() -> ScopError:
    return Dropped("The service gave no whole answer in time.")


def _explain(error: Exception) -> ScopError:
    import requests
    from urllib3 import exceptions

    reason = getattr(next(iter(error.args), None), "reason", None)
    if isinstance(error, ValueError):
        return Unreachable("The service's address, or its token, is not well formed.")
    # urllib3 also blames the proxy when the connection drops after the request has gone out.
    was_dropped = isinstance(getattr(reason, "original_error", None), ConnectionError)
    never_connected = exceptions.ConnectTimeoutError | exceptions.ProxyError
    if isinstance(reason, never_connected) and not was_dropped:
        cause = getattr(reason.__cause__, "strerror", None) or type(reason).__name__
        return Unreachable(f"The service could not be reached ({cause}).")
    if re.search("CERTIFICATE_VERIFY_FAILED|WRONG_VERSION_NUMBER|RECORD_LAYER", str(reason)):
        return Unreachable("TLS could not start. Check the address, the certificate and the clock.")
    if isinstance(error, requests.Timeout | exceptions.TimeoutError):
        return _too_slow()
    return Dropped(f"The connection to the service broke ({type(error).__name__}).")
