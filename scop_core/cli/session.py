"""What every command starts from: the home, the person, and the time."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

import attrs
import click

from scop_core.coach import Coach
from scop_core.errors import ScopError
from scop_core.home import SETTINGS_FILE, Home
from scop_core.host import Host
from scop_core.member import LAST_GOOD_FILE, open_coach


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

    def coach_or_last_good(self) -> Coach:
        """The service runs on through a typo in the settings, so it must still hear the person."""
        try:
            return self.coach
        except ScopError as error:
            try:
                coach = open_coach(self.folder / LAST_GOOD_FILE, self.host)
            except ScopError:
                raise error from None
            click.secho(f"{error} The last good settings were used.", fg="yellow", err=True)
            return click.get_current_context().find_root().with_resource(coach)


pass_session = click.make_pass_decorator(Session)
