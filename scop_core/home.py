"""The home: one folder for each person, and one for single-file plugins."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import attrs

from scop_core.errors import ScopError, suggest

SETTINGS_FILE = "settings.toml"
DATABASE_FILE = "coach.db"
HEARTBEAT_FILE = "heartbeat"  # touched whenever the coach has done what was due
LAST_BACKUP_FILE = ".last-backup"
BACKUPS_FOLDER = "backups"
PLUGINS_FOLDER = "plugins"


def keep_private(folder: Path) -> None:
    """It holds health data and secrets, so only its owner may enter it."""
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


@attrs.frozen
class Home:
    path: Path

    @property
    def plugins(self) -> Path:
        return self.path / PLUGINS_FOLDER

    def people(self) -> list[str]:
        return sorted(settings.parent.name for settings in self.path.glob(f"*/{SETTINGS_FILE}"))

    def folder(self, name: str | None) -> Path:
        """The folder of the named person, or of the only one."""
        people = self.people()
        if not people:
            raise ScopError(f"Nobody is set up in {self.path}. Run `scop init`.")
        if name is None and len(people) > 1:
            raise ScopError(f"Say who, with `scop --person NAME ...`: {', '.join(people)}.")
        if name is not None and name not in people:
            raise ScopError(
                f'There is nobody called "{name}" in {self.path}. {suggest(name, people)}'
            )
        return self.path / (name or people[0])

    def vacant_folder(self, name: str) -> Path:
        if name.lower() == PLUGINS_FOLDER:
            raise ScopError(f'"{name}" cannot be a name, as that folder holds plugins.')
        if not re.fullmatch(r"\w[\w .-]{0,63}", name):
            raise ScopError(
                f'"{name}" cannot be a name. Use letters, digits, spaces, ".", "-" and "_".'
            )
        if (self.path / name / SETTINGS_FILE).exists():
            raise ScopError(f"{name} is already set up. Edit {self.path / name / SETTINGS_FILE}.")
        return self.path / name

    def add(self, name: str, settings: str) -> Path:
        folder = self.vacant_folder(name)
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        keep_private(folder)
        write_private(folder / SETTINGS_FILE, settings.encode())
        return folder


def mark(path: Path, now: datetime) -> None:
    """An empty file, whose time says when something last happened."""
    path.touch()
    os.utime(path, (now.timestamp(), now.timestamp()))


def marked_at(path: Path) -> datetime | None:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.exists() else None


@contextmanager
def writing_privately(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, whatever crash or full disk comes between."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with writing_privately(path) as file:
        file.write(content)
