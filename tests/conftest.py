import json
import os
import shutil
import socket
import subprocess
from datetime import UTC, datetime
from urllib.request import ProxyHandler, build_opener

import pytest
from click.testing import CliRunner

from scop_core.cli.main import scop as command
from tests.helpers import SHARED, free_port, wait_for
from tests.stand_in import StandIn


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


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def histories():
    if not (SHARED / "histories").is_dir():
        pytest.skip("the real histories in ../shared/data are absent")
    return sorted((SHARED / "histories").glob("*.csv"))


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
    for module in ("scop_core.cli.main", "scop_core.member"):
        monkeypatch.setattr(f"{module}.utc_now", lambda: shell.now)
    return shell


class Mailpit:
    def __init__(self):
        self.web, self.smtp = free_port(), free_port()
        self.url = f"mailto://127.0.0.1:{self.smtp}?from=coach@example.org&to=me@example.org"
        self.process = None

    def start(self, *options):
        listen = ["--listen", f"127.0.0.1:{self.web}", "--smtp", f"127.0.0.1:{self.smtp}"]
        offline = ["--disable-version-check", "--smtp-disable-rdns", "--quiet"]
        self.process = subprocess.Popen(["mailpit", *listen, *offline, *options])
        wait_for(lambda: self._is_up(self.web) and self._is_up(self.smtp))

    def mails(self):
        """Oldest first."""
        listed = reversed(self._get("messages")["messages"])
        return [self._get(f"message/{each['ID']}") for each in listed]

    def _get(self, path):
        with build_opener(ProxyHandler({})).open(
            f"http://127.0.0.1:{self.web}/api/v1/{path}"
        ) as reply:
            return json.load(reply)

    @staticmethod
    def _is_up(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def mailpit():
    """A real mail server on loopback, which the test starts."""
    if not shutil.which("mailpit"):
        unavailable("mailpit is not installed")
    server = Mailpit()
    yield server
    if server.process:
        server.process.terminate()
        server.process.wait()
