"""CSV files, whatever their separator, and whatever stands above their header."""

import csv
import io
from collections.abc import Iterator
from functools import partial

from scop_adapters.files.dialects import MAX_TITLE_ROWS, Header, as_header
from scop_adapters.files.rows import Row, read_rows
from scop_core import Fault, ScopError, Upload, Workout, find_header

MAX_BYTES = 100_000_000
NOT_UTF8 = 'This is not UTF-8 text. Save it as "CSV UTF-8".'


class CsvReader:
    """The CSV of Strava, Garmin, Strong, Hevy and Runkeeper, and a spreadsheet of your own."""

    def recognises(self, upload: Upload) -> bool:
        if upload.head.lstrip()[:1] in (b"<", b"{") or not upload.head:
            return False
        text = upload.head.decode("utf-8-sig", "replace")
        if upload.name.lower().endswith((".csv", ".tsv")):
            if upload.is_named or "\ufffd" in text[:-1]:
                return True  # so that reading it says what is wrong
        elif "\0" in text:
            return False
        return _find_header(_lines(text), upload) is not None

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        try:
            lines = _lines(upload.open(MAX_BYTES).read().decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise ScopError(NOT_UTF8) from None
        found = _find_header(lines, upload)
        if found is None:
            raise ScopError("No header names a date and a length, as in: start,minutes,sport")
        header, number, separator = found
        return read_rows(header, _rows(lines, number, separator), upload)


def _lines(text: str) -> list[str]:
    return list(io.StringIO(text, newline=None))


def _find_header(lines: list[str], upload: Upload) -> tuple[Header, int, str] | None:
    return find_header(lines, partial(as_header, is_named=upload.is_named), MAX_TITLE_ROWS)


def _rows(lines: list[str], position: int, separator: str) -> Iterator[Row | Fault]:
    while position < len(lines):
        number = position + 1
        following = (lines[index] for index in range(position, len(lines)))
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield number, cells
                number = position + reader.line_num + 1
            return
        except csv.Error:
            # A stray quote would swallow every later row, so start again on the next line.
            yield Fault("Its quotes do not pair up, or a cell is too long.", f"line {number}")
            position = number
