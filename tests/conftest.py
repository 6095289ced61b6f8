import json
import logging
import os
import shutil
import socket
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from scop_core.cli.main import scop as command
from tests.browser import chromium, find_chromium
from tests.helpers import SHARED
from tests.servers import Mailpit, Mosquitto, Ntfy
from tests.service import Service
from tests.stand_in import StandIn
from tests.telegram import Telegram

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, whose idle threads would spin


def unavailable(reason):
    """CI has everything, so there a missing piece is a failure."""
    (pytest.fail if os.environ.get("SCOP_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def no_outside_network():
    """Python may connect to 127.0.0.1 alone. libcurl and subprocesses get a proxy that is dead."""
    connect, resolve = socket.socket.connect, socket.getaddrinfo

    def check(host):
        if host not in ("127.0.0.1", "localhost"):
            raise ConnectionRefusedError(f"a test tried to reach {host}")

    def guarded_connect(self, address):
        if self.family != socket.AF_UNIX:
            check(address[0])
        return connect(self, address)

    def guarded_resolve(host, *arguments, **options):
        check(host)
        return resolve(host, *arguments, **options)

    with socket.socket() as deaf, pytest.MonkeyPatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        patch.setattr(socket.socket, "connect", guarded_connect)
        patch.setattr(socket, "getaddrinfo", guarded_resolve)
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            value = (
                "127.0.0.1" if name == "no_proxy" else f"http://127.0.0.1:{deaf.getsockname()[1]}"
            )
            patch.setenv(name, value)
            patch.setenv(name.upper(), value)
        yield


@pytest.fixture(autouse=True)
def usual_logging():
    """Commands set the level for their own process, which tests share."""
    logging.getLogger("scop").setLevel(logging.NOTSET)


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def histories():
    if not (SHARED / "histories").is_dir():
        pytest.skip("the real histories in ../shared/data are absent")
    return sorted((SHARED / "histories").glob("*.csv"))


@pytest.fixture(scope="session")
def knmi():
    """De Bilt, March 2013 to March 2017."""
    for path in SHARED.glob("weather/*.gz"):
        return path
    pytest.skip("the KNMI weather in ../shared/data is absent")


class Shell:
    """Runs `scop` in this process, in a scratch home, at a time that the test sets."""

    def __init__(self, home):
        self.home, self.now = home, datetime(2027, 1, 4, 9, tzinfo=UTC)

    def __call__(self, *words, fails=False, typed=None):
        arguments = ["--home", str(self.home), *map(str, words)]
        result = CliRunner().invoke(command, arguments, input=typed, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        self.stdout = result.stdout
        return result.output

    def json(self, *words, fails=False):
        self(*words, "--json", fails=fails)
        return json.loads(self.stdout)


@pytest.fixture
def scop(tmp_path, monkeypatch):
    shell = Shell(tmp_path / "home")
    monkeypatch.setattr("scop_core.clock.utc_now", lambda: shell.now)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return shell


def server(kind, folder):
    """A real one on loopback, which the test starts."""
    if not shutil.which(kind.program):
        unavailable(f"{kind.program} is not installed")
    folder.mkdir()
    with kind(folder) as running:
        yield running


@pytest.fixture
def mailpit(tmp_path):
    yield from server(Mailpit, tmp_path / "mailpit")


@pytest.fixture
def ntfy(tmp_path):
    yield from server(Ntfy, tmp_path / "ntfy")


@pytest.fixture
def mosquitto(tmp_path):
    yield from server(Mosquitto, tmp_path / "mosquitto")


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        unavailable("chromium is not installed")
    with chromium() as running:
        yield running


@pytest.fixture
def telegram(stand_in):
    return Telegram(stand_in)


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path / "home") as service:
        yield service
