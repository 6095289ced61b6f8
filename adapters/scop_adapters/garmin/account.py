"""A person's Garmin login. Only its tokens are kept, and the service never has the password."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scop_core import NeedsLogin, ScopError, TryLater, require_extra, write_private

TOKEN_FILE = "garmin-tokens.json"
LOCK_SECONDS = 120
ADVICE = "so the coach cannot see your workouts. Run `scop garmin login`."

Call = Callable[..., Any]


def new_client() -> Any:
    require_extra("garmin", "garminconnect")
    from garminconnect import Garmin

    logger = logging.getLogger("garminconnect")
    logger.propagate = False  # it logs tracebacks, with names and server replies in them
    logger.handlers = [logging.NullHandler()]
    garmin = Garmin()
    garmin.retry_attempts = 0  # newer releases sleep and retry, but the coach will ask again anyway
    return garmin


def log_in(folder: Path, email: str, password: str, ask_code: Callable[[], str]) -> None:
    garmin = new_client()
    try:
        garmin.client.login(email, password, prompt_mfa=ask_code)
    except Exception as error:
        text = _chain_text(error)
        if "429" in text:
            cause = (
                "Garmin is blocking logins for now. Wait some hours, as each try renews the block."
            )
        elif "MFA" in text:
            cause = "Garmin did not accept that code."
        elif "401" in text:
            cause = "Garmin did not accept that e-mail and password."
        else:
            cause = "The login failed. Garmin may be down, or may have changed its login."
        raise ScopError(cause) from None
    if not garmin.client.di_token:  # it fell back to a cookie, which cannot be kept
        raise ScopError("Garmin gave no lasting token. Try again later.")
    with _locked(folder):
        write_private(folder / TOKEN_FILE, garmin.client.dumps().encode())


@contextmanager
def session(folder: Path) -> Iterator[Call]:
    """Gives `call("method", *arguments)`, for the library's data methods.

    The library is given the tokens, not their file, which older releases write for all to read.
    """
    garmin, path = new_client(), folder / TOKEN_FILE
    with _locked(folder):
        try:
            garmin.client.loads(path.read_text(encoding="utf-8"))
        except Exception:
            raise NeedsLogin(f"You are not logged in to Garmin, {ADVICE}") from None

        def call(method: str, *arguments: object) -> Any:
            tokens = garmin.client.dumps()
            try:
                return getattr(garmin, method)(*arguments)
            except Exception as error:
                raise _classify(error) from None
            finally:
                if garmin.client.dumps() != tokens:  # a refresh, after which the old ones are dead
                    write_private(path, garmin.client.dumps().encode())

        yield call


def _locked(folder: Path) -> Any:
    """Two processes that both refresh the tokens would each end the other's."""
    from filelock import FileLock

    return FileLock(folder / ".garmin.lock", LOCK_SECONDS, mode=0o600)


def _classify(error: Exception) -> ScopError:
    """By the status in the text, since older releases raise one class for them all."""
    text = _chain_text(error)
    status = re.search(r"API Error (\d{3})", text)
    if status is None:
        cause = (
            "gave no answer in time"
            if "timed out" in text
            else "could not be reached, or made no sense"
        )
        return ScopError(f"Garmin {cause}.")
    if status[1] == "401":
        return NeedsLogin(f"Your Garmin login has expired, {ADVICE}")
    if status[1] == "429":
        return TryLater("Garmin says that there were too many requests.")
    return ScopError(f"Garmin answered {status[1]}.")


def _chain_text(error: BaseException | None) -> str:
    return f"{error} {_chain_text(error.__cause__)}" if error else ""
