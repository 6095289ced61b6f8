"""Opens a table as people save it: packed or not, with any separator, and under any title."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TypeVar

from scop_core.errors import ScopError

Found = TypeVar("Found")

SEPARATORS = ",;\t|"
MAX_HEADER_LENGTH = 50_000


def find_header(
    lines: Sequence[str], recognise: Callable[[list[str]], Found | None], max_lines: int
) -> tuple[Found, int, str] | None:
    """What `recognise` made of its cells, its line's number from 1, and its separator."""
    for number, line in enumerate(islice(lines, max_lines), 1):
        for separator in (each for each in SEPARATORS if each in line):
            reader = csv.reader(
                [line[:MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True
            )
            if found := recognise(next(reader)):
                return found, number, separator
    return None


def read_limited(path: Path, max_bytes: int) -> bytes:
    """A file, or what a .gz or a .zip of one file holds."""
    import gzip  # these are slow to load, and few commands need them
    import zipfile
    import zlib

    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
                if len(names) != 1:
                    raise ScopError("The archive must hold just one file.")
                content = stack.enter_context(archive.open(names[0])).read(max_bytes + 1)
            else:
                with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                    content = file.read(max_bytes + 1)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise ScopError("The archive is damaged, cut short or locked.") from None
    if len(content) > max_bytes:
        raise ScopError(f"It is over {max_bytes // 1_000_000} MB.")
    return content
