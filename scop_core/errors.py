"""What can go wrong, and whose fault it is."""

import difflib
import re
import sys
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from traceback import walk_tb
from types import TracebackType

# A plugin that calls sys.exit() must not take the service with it.
PLUGIN_ERRORS = (Exception, SystemExit)
HOST_PACKAGES = ("scop_core", "pluggy", *sys.stdlib_module_names)


class ScopError(ValueError):
    """A mistake that the person can fix. Its text names the cause and the fix."""


class StoreFailure(ScopError):
    """The database could not be read or written. What was asked may well work later."""


class Undelivered(Exception):
    """Raised by a notifier that is sure that the message reached nobody.

    Any other exception leaves the outcome unknown, and the message is never sent again.
    """

    def __init__(self, reason: str, *, retry: bool = True, wait: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.retry = retry
        self.wait = wait  # the least time before a retry


class BrickFailure(Exception):
    """A chosen brick raised or broke its contract, so no reminder may go out."""

    def __init__(self, brick: str, cause: str) -> None:
        super().__init__(f"{brick} failed: {cause}")
        self.brick = brick
        self.cause = cause

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """So that it can come back from a worker process."""
        return type(self), (self.brick, self.cause)


class Blame:
    """A `with` block that turns any error into a BrickFailure naming the brick."""

    def __init__(self, brick: str) -> None:
        self.brick = brick

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, PLUGIN_ERRORS) and not isinstance(error, BrickFailure):
            raise BrickFailure(self.brick, describe(error)) from error


def describe(error: BaseException) -> str:
    if isinstance(error, ScopError | Undelivered):
        return str(error)
    return f"{type(error).__name__}: {error}{_place(error)}"


def _place(error: BaseException) -> str:
    """The last line that ran in the plugin which the core called."""
    frames = [
        (frame.f_globals.get("__name__", "").partition(".")[0], frame.f_code.co_filename, line)
        for frame, line in walk_tb(error.__traceback__)
    ]
    plugin = next((package for package, _, _ in frames if package not in HOST_PACKAGES), None)
    own = [f" ({Path(file).name}, line {line})" for each, file, line in frames if each == plugin]
    return own[-1] if own else ""


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Mask known secrets, and every URL, as any part of one can be a token or a topic."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return re.sub(r"(://|with url: )[^\s\"']+", r"\1[hidden]", text)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest valid value, or else all of them."""
    by_lower = {choice.lower(): choice for choice in sorted(choices)}
    short_list = len(by_lower) <= 40
    nearest = difflib.get_close_matches(word.lower(), by_lower, 1, 0.6 if short_list else 0)
    if nearest:
        return f'Did you mean "{by_lower[nearest[0]]}"?'
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else "There is none."
