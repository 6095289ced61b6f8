"""Excel workbooks, which LibreOffice, Numbers and Google Sheets also write."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any, NamedTuple

import attrs

from scop_adapters.files.dialects import MAX_TITLE_ROWS, Header, as_header
from scop_adapters.files.rows import MAX_LINES, TOO_LONG, Row, read_rows
from scop_adapters.files.walk import open_member, open_zip
from scop_core import Fault, ScopError, Upload, Workout

MAX_BYTES = 100_000_000  # packed or not
MAX_COLUMNS = 200


class _Table(NamedTuple):
    sheet: Any
    header: Header
    rows: Iterator[Row]


class XlsxReader:
    """A spreadsheet of your own, as .xlsx."""

    def recognises(self, upload: Upload) -> bool:
        return upload.name.lower().endswith(".xlsx") and upload.head.startswith(b"PK")

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        sheets = _sheets(io.BytesIO(upload.open(MAX_BYTES).read()))
        tables = [table for sheet in sheets if (table := _table(sheet, upload))]
        # Beside a tab that names sports, one that does not is of sleep, or of totals.
        tables = [table for table in tables if "sport" in table.header.columns] or tables[:1]
        if not tables:
            if upload.is_named:
                raise ScopError("No header names a date and a length, as in: start, minutes, sport")
            return
        for sheet, header, rows in tables:
            tab = attrs.evolve(upload, path=f"{upload.path}/{sheet.title}")
            for item in read_rows(header, rows, tab):
                if isinstance(item, Fault):
                    item = Fault(item.cause, f"{sheet.title}, {item.place}")
                yield item
        read = {table.sheet for table in tables}
        for sheet in sheets:
            if sheet not in read and any(any(cells) for _, cells in islice(_rows(sheet), 5)):
                cause = "It is not a table of workouts, so it was left."
                yield Fault(cause, sheet.title, is_harmless=True)


@contextmanager
def _naming_damage() -> Iterator[None]:
    """openpyxl has no error of its own for that. XML's parsers raise a SyntaxError."""
    try:
        yield
    except (SyntaxError, ValueError, TypeError, LookupError, OverflowError, OSError, EOFError):
        raise ScopError("The workbook is damaged. Save it again, or as CSV.") from None


def _sheets(content: io.BytesIO) -> list[Any]:
    import openpyxl  # slow to load

    with open_zip(content) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise ScopError(f"It unpacks to over {MAX_BYTES // 1_000_000} MB. Split it.")
        for part in archive.infolist():
            open_member(archive, part).close()  # openpyxl would open it with no checks
    # It warns of styles that it does not know.
    with _naming_damage(), warnings.catch_warnings(action="ignore"):
        return list(openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets)


def _table(sheet: Any, upload: Upload) -> _Table | None:
    rows = _rows(sheet)
    for _, cells in islice(rows, MAX_TITLE_ROWS):
        if header := as_header(cells, is_named=upload.is_named):
            width = len(cells)  # notes beyond the header are harmless here, unlike in a CSV
            return _Table(sheet, header, ((number, row[:width]) for number, row in rows))
    return None


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write them wrong
    rows = enumerate(sheet.values, 1)
    with _naming_damage():
        for number, values in islice(rows, MAX_LINES):
            yield number, [_text(value) for value in values[:MAX_COLUMNS]]
        has_more = next(rows, None)
    if has_more:
        raise ScopError(TOO_LONG)


def _text(value: object) -> str:
    """As a CSV would have it, but never ambiguous."""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, float):
        return f"{value:.4f}"
    return "" if value is None else str(value)
