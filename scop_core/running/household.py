"""Everyone in a home, with their lines open, as `scop run` and `scop tick` hold them."""

import logging
from collections.abc import Iterator
from typing import Self

from scop_core.errors import StoreFailure, redact
from scop_core.home import Home
from scop_core.host import Host, plugin_files
from scop_core.records import Message
from scop_core.running.clashes import clashes
from scop_core.running.ear import Ear
from scop_core.running.member import Member, stamps
from scop_core.running.switchboard import Switchboard

log = logging.getLogger("scop")


class Household:
    """With `only`, the others are not coached, but a line that they share still hears them."""

    def __init__(self, home: Home, host: Host, only: str | None, *, is_brief: bool = False) -> None:
        self._home, self._host, self._only = home, host, only
        self._members: dict[str, Member] = {}
        self._ears: dict[str, list[Ear]] = {}
        self._plugins = stamps(plugin_files(home.plugins))
        self._hosts: dict[str, Host] = {}  # the one that each member was last loaded with
        self._switchboard = Switchboard(home.path, is_brief=is_brief)
        self._log_failures()

    def __enter__(self) -> Self:
        self.update()
        return self

    def __exit__(self, *_: object) -> None:
        self._switchboard.close()
        for member in self._members.values():
            member.close()

    @property
    def members(self) -> dict[str, Member]:
        """Those who are coached."""
        return {k: v for k, v in self._members.copy().items() if self._only in (None, k)}

    def ear(self, name: str, label: str) -> Ear | None:
        """For a server to hear that person, if they are coached here."""
        member = self._members.get(name) if self._only in (None, name) else None
        return Ear(member, label) if member else None

    def tick(self, name: str) -> list[Message]:
        return self._members[name].tick(self._switchboard.catch_up)

    def update(self, *, retry: bool = False) -> None:
        """Follow the home's files. With `retry`, also try again where a database failed."""
        if (plugins := stamps(plugin_files(self._home.plugins))) != self._plugins:
            self._plugins, self._host = plugins, Host(self._home.plugins)
            self._log_failures()
        for name in self._home.people():
            if name not in self._members:
                self._members[name] = Member(self._home.path / name)
        changed = [name for name in list(self._members) if self._follow(name, retry)]
        if changed:
            setups = (member.setup for member in self._members.values() if member.setup)
            for text in dict.fromkeys(clashes(setups).values()):
                log.warning("%s", text)
            # Only now, with everyone loaded, or a shared bot would take some for strangers.
            self._switchboard.connect((ear for v in self._ears.values() for ear in v), self._only)

    def _follow(self, name: str, retry: bool) -> bool:
        """Whether anything changed."""
        member = self._members[name]
        is_due = self._hosts.get(name) is not self._host or member.has_new_files()
        if member.is_busy or not (is_due or (retry and isinstance(member.fault, StoreFailure))):
            return False
        if member.folder.is_dir():
            member.load(self._host)
            self._hosts[name], self._ears[name] = self._host, list(_ears_of(member))
        else:
            log.info("%s: The folder is gone, so coaching stops.", name)
            self._members.pop(name).close()
            self._ears.pop(name, None)
        return True

    def _log_failures(self) -> None:
        for plugin, cause in self._host.failures.items():
            log.warning('Plugin "%s" did not load: %s', plugin, redact(cause))


def _ears_of(member: Member) -> Iterator[Ear]:
    for label, notifier in member.setup.notifiers.items() if member.setup else ():
        if hasattr(notifier, "listen"):
            yield Ear(member, f"replies by {label}", notifier)
