"""The address of a service, as the settings write it."""

from urllib.parse import urlsplit


def server_address(text: str) -> str:
    """Without its last slash. The error does not quote it, as it may hold a password."""
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.username:
        raise ValueError("server: Write its address alone, starting with https or http.")
    return parts.geturl().rstrip("/")
