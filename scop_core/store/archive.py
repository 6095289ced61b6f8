"""A backup's format: a zip of one person's database, settings, wording and policy."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from scop_core.errors import ScopError
from scop_core.home import DATABASE_FILE, SETTINGS_FILE, writing_privately
from scop_core.store.failures import explain, require_sound
from scop_core.tables import open_zip

MANIFEST = "backup.json"
TEXT_FILES = (SETTINGS_FILE, "wording.toml", "policy.json")
MAX_BYTES = {MANIFEST: 10_000, **dict.fromkeys(TEXT_FILES, 1_000_000), DATABASE_FILE: 2_000_000_000}


def copy_database(source: Path, target: Path) -> None:
    """One moment of the source, and one transaction on the target, whoever else has them open."""
    target.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        is_at_source = error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        raise explain(error, source if is_at_source else target) from error


def carry_receipts(source: Path, target: Path) -> None:
    """Or a broker would hand over again what was heard after the backup, and perhaps undone."""
    if source.exists():
        # The old database may be damaged, or from before there were receipts.
        with closing(sqlite3.connect(target)) as db, suppress(sqlite3.Error), db:
            db.execute("attach ? as old", [str(source)])
            db.execute("insert or ignore into receipts select id, at from old.receipts")


def write(folder: Path, target: Path) -> None:
    """A damaged database is refused, so that it never takes the place of a good backup."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        copy_database(folder / DATABASE_FILE, copy := Path(scratch, DATABASE_FILE))
        require_sound(copy, folder / DATABASE_FILE)
        with (
            writing_privately(target) as file,
            zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive,
        ):
            archive.writestr(MANIFEST, json.dumps({"person": folder.name}))
            for path in (copy, *(folder / name for name in TEXT_FILES)):
                if path.exists():
                    archive.write(path, path.name)


def unpack(source: Path, into: Path) -> str:
    """Returns whose backup it is. Only the known names come out."""
    try:
        with open_zip(source) as archive:
            if not {MANIFEST, SETTINGS_FILE, DATABASE_FILE} <= set(archive.namelist()):
                raise zipfile.BadZipFile("a part is missing")
            for name in MAX_BYTES.keys() & archive.namelist():
                if archive.getinfo(name).file_size > MAX_BYTES[name]:
                    raise ScopError(f"{source}: Its {name} is over {MAX_BYTES[name]:,} bytes.")
                with archive.open(name) as packed, (into / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        return str(json.loads((into / MANIFEST).read_bytes())["person"])
    except ScopError:
        raise
    except (zipfile.BadZipFile, ValueError, LookupError, TypeError, RecursionError):
        raise ScopError(f"{source} is not a whole backup from `scop backup`.") from None
