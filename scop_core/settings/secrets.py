"""Options such as tokens, written in the settings or kept outside them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

import attrs

from scop_core.errors import ScopError

MAX_FILE_BYTES = 65_536


@attrs.frozen(repr=False)
class Secret:
    """An option that never appears in logs, errors, decisions or exports."""

    _text: str
    fault: str | None = None  # why it could not be fetched
    file: Path | None = None

    @property
    def value(self) -> str:
        if self.fault:
            raise ScopError(self.fault)
        return self._text

    def __repr__(self) -> str:
        return "[secret]"

    @classmethod
    def written_as(cls, key: str, value: object, folder: Path | None) -> Self | None:
        """None if the value is in no form that a secret has."""
        match list(value.items()) if isinstance(value, Mapping) else value:
            case str(text):
                return cls(text)
            case [("env", str(name))]:
                text = os.environ.get(name, "").strip()
                # Anything else may be the secret itself, put there by mistake.
                shown = name if re.fullmatch("[A-Z_][A-Z0-9_]*", name) else "that env names"
                return cls(text, None if text else f"{key}: The variable {shown} is not set here.")
            case [("file", str(name))]:
                path = (folder or Path()) / os.path.expandvars(os.path.expanduser(name))  # noqa: PTH111
                try:
                    return cls(_read(path), file=path)
                except (OSError, ValueError) as error:
                    cause = getattr(error, "strerror", "It is not a short text in UTF-8")
                    return cls("", f"{key}: {path} could not be read: {cause}.", path)
        return None


def _read(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(MAX_FILE_BYTES).strip()
        if not text or file.read(1):
            raise ValueError
    return text


def texts_of(secrets: Iterable[Secret]) -> tuple[str, ...]:
    return tuple(secret.value for secret in secrets if not secret.fault and secret.value)
