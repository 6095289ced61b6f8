"""What every command starts from: the home, the person, and the time."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

import attrs
import click

from scop_core.coach import Coach
from scop_core.home import SETTINGS_FILE, Home
from scop_core.host import Host
from scop_core.member import open_coach


@attrs.frozen
class Session:
    home: Home
    host: Host
    person: str | None
    now: datetime

    @property
    def folder(self) -> Path:
        return self.home.folder(self.person)

    @cached_property
    def coach(self) -> Coach:
        root = click.get_current_context().find_root()
        return root.with_resource(open_coach(self.folder / SETTINGS_FILE, self.host))


pass_session = click.make_pass_decorator(Session)
