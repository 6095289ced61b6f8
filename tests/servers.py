"""Real servers, on loopback, that a test can stop and start."""

import getpass
import json
import socket
import subprocess

import requests

from tests.helpers import free_port, wait_for


def is_up(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def _start(self, *options):
        self.process = subprocess.Popen([self.program, *map(str, options)], cwd=self.folder)
        wait_for(lambda: is_up(self.port))


class Mailpit(Server):
    program = "mailpit"

    def __init__(self, folder):
        super().__init__(folder)
        self.smtp = free_port()
        self.url = f"mailto://127.0.0.1:{self.smtp}?from=coach@example.org&to=me@example.org"

    def start(self, *options):
        listen = ["--listen", f"127.0.0.1:{self.port}", "--smtp", f"127.0.0.1:{self.smtp}"]
        self._start(*listen, "--disable-version-check", "--smtp-disable-rdns", "--quiet", *options)
        wait_for(lambda: is_up(self.smtp))

    def mails(self):
        """Oldest first."""
        listed = reversed(self._get("messages")["messages"])
        return [self._get(f"message/{each['ID']}") for each in listed]

    def _get(self, path):
        return requests.get(f"http://127.0.0.1:{self.port}/api/v1/{path}").json()


class Ntfy(Server):
    program = "ntfy"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, *options):
        self._start(
            *("serve", "--listen-http", f"127.0.0.1:{self.port}", "--log-file", "log"),
            *("--cache-file", "cache.db", "--visitor-request-limit-exempt-hosts", "127.0.0.1"),
            *options,
        )

    def settings(self, name="ada", **more):
        topics = {"topic": f"{name}-reminders-secret", "reply_topic": f"{name}-replies-secret"}
        return {"ntfy": {"server": self.url, **topics, **more}}

    def messages(self, name="ada", topic=None, **options):
        url = f"{self.url}/{topic or f'{name}-reminders-secret'}/json?poll=1"
        return [json.loads(line) for line in requests.get(url, **options).iter_lines()]

    @staticmethod
    def tap(message, label, **changes):
        """The button's own request, as the app makes it."""
        (action,) = (each | changes for each in message["actions"] if each["label"] == label)
        request = {"data": action["body"], "headers": action.get("headers")}
        requests.request(action["method"], action["url"], **request).raise_for_status()


class Mosquitto(Server):
    program = "mosquitto"

    def start(self, *lines):
        usual = [f"listener {self.port} 127.0.0.1", f"user {getpass.getuser()}", "log_type error"]
        settings = [*usual, "persistence true", *(lines or ["allow_anonymous true"])]
        (self.folder / "settings").write_text("\n".join(settings) + "\n")
        self._start("-c", "settings")

    def settings(self, **more):
        return {"mqtt": {"host": "127.0.0.1", "port": self.port, **more}}
