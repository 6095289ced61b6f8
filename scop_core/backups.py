"""Taking a backup and putting one back. Both are safe while the service runs."""

import re
import shutil
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeGuard

import attrs

from scop_core.errors import ScopError
from scop_core.home import (
    BACKUPS_FOLDER,
    DATABASE_FILE,
    LAST_BACKUP_FILE,
    Home,
    mark,
    write_private,
)
from scop_core.phrases import printable
from scop_core.store import archive
from scop_core.store.database import Database
from scop_core.store.failures import Damaged, require_sound


@attrs.frozen
class Restored:
    person: str
    owner: str  # of the backup
    set_aside: Path | None  # where the files that it replaced are now


def _stamp(now: datetime) -> str:
    return f"{now:%Y%m%dT%H%M%S}Z"


def is_file_name(target: Path | None) -> TypeGuard[Path]:
    return target is not None and bool(target.suffix) and not target.is_dir()


def back_up(folder: Path, now: datetime, target: Path | None = None) -> Path:
    """`target` is a file, or a folder to put a dated one in."""
    if not is_file_name(target):
        name = f"scop-{folder.name}-{_stamp(now)}.zip"
        target = (target or folder / BACKUPS_FOLDER) / name
    elif target.exists():
        raise ScopError(f"{target} exists already. Name a new file, or a folder.")
    if not (folder / DATABASE_FILE).exists():
        Database(folder / DATABASE_FILE).close()
    archive.write(folder, target)
    mark(folder / LAST_BACKUP_FILE, now)
    return target


def prune(newest: Path, person: str, keep: int) -> None:
    """Only this person's dated backups beside the newest, and never that one."""
    dated = re.compile(rf"scop-{re.escape(person)}-\d{{8}}T\d{{6}}Z\.zip")
    others = (p for p in newest.parent.iterdir() if dated.fullmatch(p.name) and p != newest)
    for path in sorted(others, reverse=True)[keep - 1 :]:
        path.unlink()


def restore(
    source: Path, home: Home, person: str | None, now: datetime, confirm: Callable[[str], object]
) -> Restored:
    """Nothing is touched until the backup proves sound, and what it replaces is kept.

    `confirm` is given a question, and raises to say no.
    """
    home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=home.path) as scratch:
        # One level down, or the service would take the settings for a new person's.
        (unpacked := Path(scratch, "backup")).mkdir()
        owner = archive.unpack(source, unpacked)
        _prepare(unpacked / DATABASE_FILE, source, now)
        name = person or owner
        if (is_here := name in home.people()) and name != owner:
            confirm(f"This backup is {printable(owner)}'s. Put it in place of {name}'s own data?")
        folder = home.path / name if is_here else home.vacant_folder(name)
        folder.mkdir(mode=0o700, exist_ok=True)
        set_aside = _set_aside(folder, now)
        archive.carry_receipts(folder / DATABASE_FILE, unpacked / DATABASE_FILE)
        archive.copy_database(unpacked / DATABASE_FILE, folder / DATABASE_FILE)
        for file in reversed(archive.TEXT_FILES):
            if (unpacked / file).exists():
                write_private(folder / file, (unpacked / file).read_bytes())
            else:
                (folder / file).unlink(missing_ok=True)
    return Restored(name, owner, set_aside)


def _prepare(path: Path, source: Path, now: datetime) -> None:
    try:
        if not path.stat().st_size:
            raise Damaged
        require_sound(path)
        with closing(Database(path)) as db, db.transaction():
            db.set_mark("restored", now)
    except Damaged:
        raise ScopError(f"The database in {source} is damaged. Try an earlier backup.") from None
    except ScopError as error:
        raise ScopError(str(error).replace(str(path), str(source))) from None


def _set_aside(folder: Path, now: datetime) -> Path | None:
    if not any((folder / name).exists() for name in (DATABASE_FILE, *archive.TEXT_FILES)):
        return None
    place = folder / BACKUPS_FOLDER / f"before-restore-{_stamp(now)}"
    while place.exists() or place.with_suffix(".zip").exists():
        place = place.with_name(f"{place.name}+")
    try:
        return back_up(folder, now, place.with_suffix(".zip"))
    except Damaged:
        place.mkdir(mode=0o700, parents=True)
        for path in folder.glob("*.toml"):
            shutil.copy(path, place)
        for path in folder.glob(f"{DATABASE_FILE}*"):
            path.rename(place / path.name)
        return place
