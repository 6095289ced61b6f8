"""Finds the files in a folder or an archive, under limits. Nothing is unpacked by its own name."""

import gzip
import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import attrs

from scop_core import ScopError

MB = 1_000_000
HEAD_BYTES = 1 << 16
MAX_DEPTH = 4  # archives within archives
MAX_MEMBERS = 500_000
MAX_WORKOUTS = 200_000  # faults included, as both stay in memory
MAX_INNER_ARCHIVE = 4000 * MB  # it is copied to a scratch file, as a zip is read from its end
MAX_UNPACKED = 30_000 * MB  # from one file, with all that it holds
MAX_RATIO = 2000  # one layer of deflate reaches about 1,000 at most
DAMAGED = "The archive is damaged or cut off. Download it again."


def files_in(folder: Path) -> list[Path]:
    """Regular files, but not hidden ones, and not through links to folders."""
    found = []
    for root, folders, names in os.walk(folder):
        folders[:] = filter(_is_shown, folders)
        found += [Path(root, name) for name in names if _is_shown(name)]
    return sorted(path for path in found if path.is_file())


def _is_shown(name: str) -> bool:
    # Strava's export keeps planned routes beside the activities, and some carry times.
    is_hidden = name.startswith((".", "~$")) and name != ".."
    return not is_hidden and name not in ("__MACOSX", "routes")


@attrs.define
class Budget:
    """What may still be unpacked from one file on disk."""

    bytes_left: int
    on_read: Callable[[], None]
    members_left: int = MAX_MEMBERS
    workouts_left: int = MAX_WORKOUTS

    @property
    def is_spent(self) -> bool:
        return min(self.bytes_left, self.members_left, self.workouts_left) < 0

    def spend(self, size: int = 0, members: int = 0, workouts: int = 0) -> None:
        self.bytes_left -= size
        self.members_left -= members
        self.workouts_left -= workouts
        if self.bytes_left < 0:
            raise ScopError("It unpacks to more than any real export does, so the rest was left.")
        if self.members_left < 0:
            raise ScopError(f"It holds over {MAX_MEMBERS:,} files. Unpack it first.")
        if self.workouts_left < 0:
            raise ScopError(f"It holds over {MAX_WORKOUTS:,} workouts, so the rest was left.")
        self.on_read()


def budget_for(size: int, on_read: Callable[[], None]) -> Budget:
    return Budget(min(MAX_UNPACKED, MAX_RATIO * size + 10 * MB), on_read)


@attrs.define
class Entry:
    """A file on disk, or within an archive."""

    name: str
    rewind: Callable[[], IO[bytes]]
    size: int | None
    budget: Budget
    depth: int = 0
    is_cut_off: bool = False

    def open(self, limit: int) -> IO[bytes]:
        if self.size is not None and self.size > limit:
            raise _too_big(limit)
        return io.BufferedReader(_Limited(self, limit), 1 << 16)

    def head(self) -> bytes:
        return self.open(MAX_UNPACKED).read(HEAD_BYTES)

    def members(self, head: bytes) -> Iterator["Entry"] | None:
        """What it holds, or None if it is no archive."""
        if not head.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            return None
        if self.depth >= MAX_DEPTH:
            raise ScopError(f"Archives are nested over {MAX_DEPTH} deep. Unpack it first.")
        return self._unzip() if head.startswith(b"PK") else self._gunzip()

    def _gunzip(self) -> Iterator["Entry"]:
        def rewind() -> Any:
            return gzip.GzipFile(fileobj=self.open(MAX_UNPACKED))

        yield Entry(self.name.removesuffix(".gz"), rewind, None, self.budget, self.depth + 1)

    def _unzip(self) -> Iterator["Entry"]:
        with ExitStack() as stack:
            file = self.rewind()
            if self.depth:
                file = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(self.open(MAX_INNER_ARCHIVE), file)
            archive = stack.enter_context(open_zip(file))
            self.budget.spend(members=len(archive.infolist()))
            for info in sorted(archive.infolist(), key=lambda each: each.filename):
                if not info.is_dir() and all(map(_is_shown, PurePosixPath(info.filename).parts)):
                    name, rewind = (
                        f"{self.name}/{info.filename}",
                        partial(open_member, archive, info),
                    )
                    yield Entry(name, rewind, info.file_size, self.budget, self.depth + 1)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (NotImplementedError, UnicodeDecodeError):  # in a version, or a name
        raise ScopError(DAMAGED) from None


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise ScopError("It is locked with a password. Unpack it first.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory.
        raise ScopError("It is packed by an unusual method. Unpack it first.")
    if not 0 <= info.header_offset < archive.start_dir:
        raise ScopError(DAMAGED)
    try:
        return archive.open(info)
    except (NotImplementedError, UnicodeDecodeError):  # in a flag, or a name
        raise ScopError(DAMAGED) from None


class _Limited(io.RawIOBase):
    def __init__(self, entry: Entry, limit: int) -> None:
        self._entry, self._limit, self._read = entry, limit, 0
        self._source: Any = entry.rewind()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._source.read1(len(buffer))
        except EOFError:  # a download that stopped; what came is still worth reading
            self._entry.is_cut_off, data = True, b""
        self._read += len(data)
        if self._read > self._limit:
            raise _too_big(self._limit)
        self._entry.budget.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def _too_big(limit: int) -> ScopError:
    return ScopError(f"It is over {limit // MB:,} MB, the limit for its kind. Split it.")
