"""Excel workbooks, which LibreOffice, Numbers and Google Sheets also write."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

import attrs

from scop_adapters.files.dialects import MAX_TITLE_ROWS, Header, as_header
from scop_adapters.files.rows import Row, read_rows
from scop_core import Fault, ScopError, Upload, Workout

MAX_BYTES = 100_000_000  # packed or not
MAX_COLUMNS = 200


class XlsxReader:
    """A spreadsheet of your own, as .xlsx."""

    def recognises(self, upload: Upload) -> bool:
        return upload.name.lower().endswith(".xlsx") and upload.head.startswith(b"PK")

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        import openpyxl  # slow to load

        content = io.BytesIO(upload.open(MAX_BYTES).read())
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_BYTES:
            raise ScopError(f"It unpacks to over {MAX_BYTES // 1_000_000} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
        tables = [table for sheet in workbook.worksheets if (table := _table(sheet, upload))]
        # Beside a tab that names sports, one that does not is of sleep, or of totals.
        read = [table for table in tables if "sport" in table[1].columns] or tables[:1]
        if upload.is_named and not read:
            raise ScopError("No header names a date and a length, as in: start, minutes, sport")
        for title, header, rows in read:
            for item in read_rows(
                header, rows, attrs.evolve(upload, path=f"{upload.path}/{title}")
            ):
                yield (
                    Fault(item.cause, f"{title}, {item.place}") if isinstance(item, Fault) else item
                )
        for sheet in workbook.worksheets if read else ():
            if sheet.title not in [title for title, _, _ in read] and any(
                map(any, islice(sheet.values, 5))
            ):
                yield Fault(
                    "It is not a table of workouts, so it was left.", sheet.title, is_harmless=True
                )


def _table(sheet: Any, upload: Upload) -> tuple[str, Header, Iterator[Row]] | None:
    sheet.reset_dimensions()  # some programs write them wrong
    rows = enumerate(([_text(value) for value in row[:MAX_COLUMNS]] for row in sheet.values), 1)
    for _, cells in islice(rows, MAX_TITLE_ROWS):
        if header := as_header(cells, is_named=upload.is_named):
            width = len(cells)  # notes beyond the header are harmless here, unlike in a CSV
            return sheet.title, header, ((number, row[:width]) for number, row in rows)
    return None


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
