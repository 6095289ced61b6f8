"""A person's Garmin login. Only its tokens are kept, and the service never has the password."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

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
    except click.Abort:  # Ctrl-C, when asked for the code
        raise
    except Exception as error:
        raise ScopError(_why_no_login(_chain_text(error))) from None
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

        failed_refreshes = _watch_refreshes(garmin.client)

        def call(method: str, *arguments: object) -> Any:
            tokens = garmin.client.dumps()
            failed_refreshes.clear()
            try:
                return getattr(garmin, method)(*arguments)
            except Exception as error:
                raise _classify(error, failed_refreshes) from None
            finally:
                if garmin.client.dumps() != tokens:  # a refresh, after which the old ones are dead
                    write_private(path, garmin.client.dumps().encode())

        yield call


def _locked(folder: Path) -> Any:
    """Two processes that both refresh the tokens would each end the other's."""
    from filelock import FileLock

    return FileLock(folder / ".garmin.lock", LOCK_SECONDS, mode=0o600)


def _watch_refreshes(client: Any) -> list[Exception]:
    """The library hides a failed refresh, so an outage would end in a 401, as a dead login does."""
    refresh, failures = client._refresh_di_token, []

    def watched() -> None:
        try:
            refresh()
        except Exception as error:
            failures.append(error)
            raise

    client._refresh_di_token = watched
    return failures


def _why_no_login(text: str) -> str:
    if re.search(r"\b429\b", text):
        return "Garmin is blocking logins for now. Wait some hours, as each try renews the block."
    if re.search("MFA (verification )?failed", text):
        return "Garmin did not accept that code."
    if re.search("Invalid Username or Password|Widget authentication failed", text):
        return "Garmin did not accept that e-mail and password."
    return "The login failed. Garmin may be down, or may have changed its login."


def _classify(error: Exception, failed_refreshes: list[Exception]) -> ScopError:
    """By the status in the text, since older releases raise one class for them all."""
    text = _chain_text(error)
    if "API Error 401" in text and failed_refreshes:
        text = _chain_text(failed_refreshes[-1])
    if re.search("(API Error|refresh failed:) 429", text):
        return TryLater("Garmin says that there were too many requests.")
    if re.search("API Error 401|refresh failed: 4|No DI refresh token", text):
        return NeedsLogin(f"Your Garmin login has expired, {ADVICE}")
    if status := re.search(r"(?:API Error|refresh failed:) (\d{3})", text):
        return ScopError(f"Garmin answered {status[1]}.")
    if "timed out" in text:
        return ScopError("Garmin gave no answer in time.")
    return ScopError("Garmin could not be reached, or made no sense.")


def _chain_text(error: BaseException | None) -> str:
    return f"{error} {_chain_text(error.__cause__)}" if error else ""
