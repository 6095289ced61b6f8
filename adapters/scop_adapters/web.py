"""One way to GET from a service: with limits, and with errors that never quote the URL."""

import json
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from scop_core import ScopError, TryLater

TIMEOUT_SECONDS = 15
MAX_BYTES = 20_000_000


class Refused(ScopError):
    """The service does not accept the key."""


def get(
    url: str, params: Mapping[str, Any] | None = None, auth: tuple[str, str] | None = None
) -> bytes:
    import requests  # slow to load, and most commands fetch nothing
    import urllib3

    headers = {"User-Agent": "SCOP (self-hosted sport coach)"}
    try:
        with requests.get(
            url, params, auth=auth, headers=headers, timeout=TIMEOUT_SECONDS, stream=True
        ) as response:
            _check(response.status_code, response.headers.get("Retry-After", ""))
            body, deadline = bytearray(), time.monotonic() + 4 * TIMEOUT_SECONDS
            # The time-out is for each read, so an answer that drips needs a deadline too.
            while chunk := response.raw.read1(1 << 16, decode_content=True):
                body += chunk
                if time.monotonic() > deadline:
                    raise requests.Timeout
                if len(body) > MAX_BYTES:
                    raise ScopError(f"The answer is over {MAX_BYTES // 1_000_000} MB.")
            return bytes(body)
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise ScopError("The service gave no whole answer in time.") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise ScopError(f"The service could not be reached ({type(error).__name__}).") from None


def get_json(url: str, params: Mapping[str, Any], auth: tuple[str, str] | None = None) -> Any:
    body = get(url, params, auth)
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise ScopError(
            "The service's answer is not JSON." if body else "The service's answer is empty."
        ) from None


def _check(status: int, retry_after: str) -> None:
    if status == 429:
        wait = timedelta(seconds=int(retry_after[:9])) if retry_after.isdecimal() else None
        raise TryLater("The service says that there were too many requests.", wait)
    if status in (401, 403):
        raise Refused(f"The service refused access ({status}).")
    if status >= 400:
        raise ScopError(f"The service answered {status}.")
