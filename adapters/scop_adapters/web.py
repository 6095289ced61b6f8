"""One way to GET from a service: with limits, and with errors that never quote the URL."""

import json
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

    headers = {"User-Agent": "SCOP (self-hosted sport coach)"}
    try:
        with requests.get(
            url, params, auth=auth, headers=headers, timeout=TIMEOUT_SECONDS, stream=True
        ) as response:
            _check(response.status_code, response.headers.get("Retry-After", ""))
            body = bytearray()
            for chunk in response.iter_content(1 << 16):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise ScopError(f"The answer is over {MAX_BYTES // 1_000_000} MB.")
            return bytes(body)
    except requests.Timeout:
        raise ScopError(f"The service gave no answer in {TIMEOUT_SECONDS} seconds.") from None
    except requests.RequestException as error:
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
