"""Excel workbooks, which LibreOffice, Numbers and Google Sheets also write."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice

from scop_adapters.files.dialects import MAX_TITLE_ROWS, as_header, read_rows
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
        has_table = False
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs write them wrong
            values = sheet.iter_rows(values_only=True)
            rows = enumerate(([_text(value) for value in row[:MAX_COLUMNS]] for row in values), 1)
            for _, cells in islice(rows, MAX_TITLE_ROWS):
                if header := as_header(cells, is_named=upload.is_named):
                    has_table = True
                    within = ((number, cells[: len(header.cells)]) for number, cells in rows)
                    yield from read_rows(header, within, upload)
                    break
        if upload.is_named and not has_table:
            raise ScopError("No header names a date and a length, as in: start, minutes, sport")


def _text(value: object) -> str:
    """As a CSV would have it, but never ambiguous."""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.0f} s"
    if isinstance(value, float):
        return f"{value:.4f}"
    return "" if value is None else str(value)
