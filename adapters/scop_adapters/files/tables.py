"""CSV files, whatever their separator, and whatever stands above their header."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice

from scop_adapters.files.dialects import MAX_TITLE_ROWS, Header, as_header
from scop_adapters.files.rows import MAX_LINES, TOO_LONG, Row, read_rows
from scop_core import Fault, ScopError, Upload, Workout, find_header

MAX_BYTES = 100_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_PASSES = 10  # over the lines, as reading starts again after each stray quote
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
        return _find_header(list(io.StringIO(text, newline=None)), upload) is not None

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        try:
            with io.TextIOWrapper(upload.open(MAX_BYTES), encoding="utf-8-sig") as file:
                lines = list(islice(file, MAX_LINES + 1))
        except UnicodeDecodeError:
            raise ScopError(NOT_UTF8) from None
        if len(lines) > MAX_LINES:
            raise ScopError(TOO_LONG)
        if any(len(line) > MAX_LINE_LENGTH for line in lines):
            raise ScopError(f"One of its lines has over {MAX_LINE_LENGTH:,} characters.")
        found = _find_header(lines, upload)
        if found is None:
            raise ScopError("No header names a date and a length, as in: start,minutes,sport")
        header, number, separator = found
        return read_rows(header, _rows(lines, number, separator), upload)


def _find_header(lines: list[str], upload: Upload) -> tuple[Header, int, str] | None:
    return find_header(lines, partial(as_header, is_named=upload.is_named), MAX_TITLE_ROWS)


def _rows(lines: list[str], position: int, separator: str) -> Iterator[Row | Fault]:
    wasted = 0
    while position < len(lines):
        if wasted > MAX_PASSES * len(lines):
            raise ScopError("Its quotes do not pair up, in row after row. Save it again as CSV.")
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
            wasted += position + reader.line_num - number
            position = number
