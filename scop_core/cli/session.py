"""What every command starts from: the home, the person, and the time."""

import tomllib
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import click

from scop_core.cli.inputs import local_zone
from scop_core.coach import Coach
from scop_core.errors import ScopError
from scop_core.front.desk import Desk
from scop_core.home import SETTINGS_FILE, Home, write_private
from scop_core.host import Host
from scop_core.registry import SINGLE_KINDS
from scop_core.running.member import LAST_GOOD_FILE, open_coach, read_setup
from scop_core.settings.recorded import NO_PART, merged
from scop_core.settings.setup import Setup, read_toml, set_up


@attrs.frozen
class Session:
    home: Home
    host: Host
    person: str | None
    now: datetime

    @property
    def folder(self) -> Path:
        return self.home.folder(self.person)

    def names(self) -> list[str]:
        """Everyone, or the one who is named. It is an error if there is nobody."""
        people = self.home.people()
        return people if people and not self.person else [self.folder.name]

    @cached_property
    def coach(self) -> Coach:
        root = click.get_current_context().find_root()
        try:
            setup = self.fresh_setup()
        except ScopError as error:
            has_fallback = self.home.people() and (self.folder / LAST_GOOD_FILE).exists()
            note = (
                " Until you fix it, the coach runs on the last good settings."
                if has_fallback
                else ""
            )
            raise ScopError(f"{error}{note}") from None
        return root.with_resource(Coach(setup, self.host))

    def add_to_settings(self, table: str) -> None:
        """Append a TOML table, unless the settings would then be invalid."""
        path = self.folder / SETTINGS_FILE
        read_toml(path)  # for its clear errors
        text = f"{path.read_text(encoding='utf-8-sig')}\n{table}"
        try:
            set_up(
                tomllib.loads(text), self.host, self.folder.name, self.folder, path
            ).check_adapters()
        except tomllib.TOMLDecodeError:
            header = table.partition("\n")[0]
            raise ScopError(f"{path} cannot take {header} at its end. Add it by hand.") from None
        write_private(path, text.encode())

    def fresh_setup(self) -> Setup:
        """From the settings as they are on disk now."""
        return read_setup(self.folder / SETTINGS_FILE, self.host)

    def setup_with(self, changes: Mapping[str, Any], *, needs_person: bool) -> Setup:
        """The person's bricks with changes, and no adapter. Or the defaults, if nobody is meant."""
        if needs_person or self.person or len(self.home.people()) == 1:
            folder, table = self.folder, read_toml(self.folder / SETTINGS_FILE)
        else:
            folder, table = None, {"timezone": local_zone()}
        left_out = (*NO_PART, *(SINGLE_KINDS if "preset" in changes else ()))
        table = merged({key: value for key, value in table.items() if key not in left_out}, changes)
        origin = "The changed settings" if changes else folder and folder / SETTINGS_FILE
        return set_up(table, self.host, folder.name if folder else "me", folder, origin)

    @property
    def desk(self) -> Desk:
        """The service runs on through a typo in the settings, so it must still hear the person."""
        try:
            return Desk(self.coach, self.now)
        except ScopError as error:
            try:
                coach = open_coach(self.folder / LAST_GOOD_FILE, self.host)
            except ScopError:
                raise error from None
            click.secho(str(error), fg="yellow", err=True)
            return Desk(click.get_current_context().find_root().with_resource(coach), self.now)


pass_session = click.make_pass_decorator(Session)
