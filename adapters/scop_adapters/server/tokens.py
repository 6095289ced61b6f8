"""Each person's tokens, for the API and the page. Only their hashes are kept, and outside the
database, so that no restore brings a revoked one back."""

import base64
import hashlib
import hmac
import itertools
import json
import secrets
from pathlib import Path

import attrs

from scop_core import ScopError, write_private

TOKENS_FILE = "api-tokens.json"


def claimed_owner(token: str) -> str | None:
    """A token starts with its person's name, so that only their file need be read."""
    try:
        return base64.urlsafe_b64decode(token.partition(".")[0] + "==").decode()
    except ValueError:
        return None


@attrs.frozen
class Tokens:
    _folder: Path

    def names(self) -> list[str]:
        return list(self._read())

    def free_name(self, stem: str) -> str:
        taken = self.names()
        return next(name for n in itertools.count(1) if (name := f"{stem}{n}") not in taken)

    def issue(self, name: str) -> str:
        if name in (hashes := self._read()):
            raise ScopError(f'You have a token "{name}". Give another name, or --revoke it first.')
        owner = base64.urlsafe_b64encode(self._folder.name.encode()).decode().rstrip("=")
        token = f"{owner}.{secrets.token_urlsafe(32)}"
        self._write(hashes | {name: _hash(token)})
        return token

    def revoke(self, name: str) -> None:
        hashes = self._read()
        if hashes.pop(name, None) is None:
            raise ScopError(f'You have no token "{name}". `scop token --list` shows yours.')
        self._write(hashes)

    def accepts(self, token: str) -> bool:
        return any(hmac.compare_digest(_hash(token), each) for each in self._read().values())

    @staticmethod
    def cookie_for(token: str) -> str:
        """It opens the page, and is no token: browsers show cookies to a host's other ports too."""
        return f"{token.partition('.')[0]}.{_hash(_hash(token))}"

    def accepts_cookie(self, cookie: str) -> bool:
        proof = cookie.partition(".")[2].encode()
        return any(
            hmac.compare_digest(proof, _hash(each).encode()) for each in self._read().values()
        )

    def _read(self) -> dict[str, str]:
        path = self._folder / TOKENS_FILE
        try:
            return {str(name): str(each) for name, each in json.loads(path.read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except (ValueError, AttributeError):
            raise ScopError(f"{path} is damaged. Delete it, and make new tokens.") from None

    def _write(self, hashes: dict[str, str]) -> None:
        write_private(self._folder / TOKENS_FILE, json.dumps(hashes).encode())


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
