"""Opens a table as people save it: packed or not, with any separator, and under any title."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeVar

from scop_core.errors import ScopError

if TYPE_CHECKING:
    from zipfile import ZipFile

Found = TypeVar("Found")

SEPARATORS = ",;\t|"
MAX_HEADER_LENGTH = 50_000


def find_header(
    lines: Sequence[str], recognise: Callable[[list[str]], Found | None], max_lines: int
) -> tuple[Found, int, str] | None:
    """What `recognise` made of its cells, its line's number from 1, and its separator."""
    for number, line in enumerate(islice(lines, max_lines), 1):
        for separator in (each for each in SEPARATORS if each in line):
            top = [line[:MAX_HEADER_LENGTH]]
            reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
            if found := recognise(next(reader)):
                return found, number, separator
    return None


def read_limited(path: Path, max_bytes: int) -> bytes:
    """A file, or what a .gz or a .zip of one file holds."""
    import gzip  # these are slow to load, and few commands need them
    import zipfile
    import zlib

    content = io.BytesIO()
    try:
        with _unpacking(path) as file:
            while chunk := file.read(1 << 20):
                if content.tell() + len(chunk) > max_bytes:
                    raise ScopError(f"It is over {max_bytes // 1_000_000} MB.")
                content.write(chunk)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise ScopError(
            "The archive is damaged, cut short, locked, or packed by an unusual method."
        ) from None
    return content.getvalue()


@contextmanager
def _unpacking(path: Path) -> Iterator[IO[bytes] | io.BufferedIOBase]:
    import gzip

    if path.suffix.lower() == ".zip":
        with open_zip(path) as archive:
            names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
            if len(names) != 1:
                raise ScopError("The archive must hold just one file.")
            with archive.open(names[0]) as member:
                yield member
    else:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file


@contextmanager
def open_zip(path: Path) -> Iterator["ZipFile"]:
    """Whatever is wrong with it, or with a file in it, is a BadZipFile."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                # zipfile unpacks the other methods with no bound on memory.
                is_usual = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if not (is_usual and 0 <= info.header_offset < archive.start_dir):
                    raise zipfile.BadZipFile(info.filename)
            yield archive
    except (zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise zipfile.BadZipFile from error
