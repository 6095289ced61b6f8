"""Reads a trial from a CSV file, as R, pandas or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np

from scop_core import Floats, ScopError, find_header, printable, read_limited, suggest
from scop_plugins.effects.trial import Columns, Trial

MAX_BYTES = 500_000_000
MAX_TITLE_LINES = 50
WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
WORDS |= dict.fromkeys(("", "na", "n/a", "#n/a", "null", "none", "."), "nan")


def read_trial(path: Path, columns: Columns) -> Trial:
    try:
        text = read_limited(path, MAX_BYTES).decode("utf-8-sig")
        cells, lines, separator = _read(list(io.StringIO(text, newline=None)), columns.names)
        table = {name: _numbers(name, cells[name], lines, separator) for name in _numeric(columns)}
        table.setdefault(columns.id, np.char.strip(np.array(cells[columns.id], dtype=str)))
        # In one order whatever the file's, so that not even the last digit depends on it.
        order = np.lexsort(list(table.values()))
        return Trial.of(
            {k: v[order] for k, v in table.items()}, columns, np.array(lines)[order].tolist()
        )
    except (ScopError, csv.Error) as error:
        raise ScopError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise ScopError(f'{path}: This is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _numeric(columns: Columns) -> list[str]:
    is_number_too = columns.id in (*columns.moderators, *columns.controls)
    return [name for name in columns.names if name != columns.id or is_number_too]


def _read(lines: list[str], names: list[str]) -> tuple[dict[str, Sequence[str]], list[int], str]:
    """Each named column's cells, each row's line, and the separator."""
    found = find_header(lines, partial(_if_header, names), MAX_TITLE_LINES)
    if found is None:
        raise ScopError(f"No header has the columns {', '.join(names)}.")
    header, start, separator = found
    first = next(csv.reader(lines[start : start + 1], delimiter=separator), [])
    header = [""] * (len(first) == len(header) + 1 and bool(first[-1])) + header  # R's row names
    pick = itemgetter(*(_place(name, header) for name in names))
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows, numbers = [], []
    for row in reader:
        if any(row) and (len(row) > 1 or row[0].strip()):
            if len(row) < len(header) or any(row[len(header) :]):
                raise ScopError(
                    f"Line {start + reader.line_num} has {len(row)} cells, and the "
                    f"header {len(header)}."
                )
            rows.append(pick(row))
            numbers.append(start + reader.line_num)
    if not rows:
        raise ScopError("It has no rows.")
    return dict(zip(names, zip(*rows, strict=True), strict=True)), numbers, separator


def _if_header(names: list[str], cells: list[str]) -> list[str] | None:
    """Most of the names will do, so that a misspelt one can be pointed out."""
    titles = {_plain(cell) for cell in cells}
    return cells if sum(_plain(name) in titles for name in names) > len(names) / 2 else None


def _place(name: str, header: list[str]) -> int:
    """A trial may have both "y" and "Y", so the exact name comes first."""
    for form in (str.strip, _plain):
        places = [at for at, title in enumerate(header) if form(title) == form(name)]
        if len(places) > 1:
            raise ScopError(f'It has two columns called "{name}".')
        if places:
            return places[0]
    raise ScopError(f'There is no column "{name}". {printable(suggest(name, header))}')


def _plain(title: str) -> str:
    return re.sub(r"[\s_]+", "_", title.strip().lower())


def _numbers(name: str, cells: Sequence[str], lines: list[int], separator: str) -> Floats:
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        pass
    values = dict.fromkeys(cells, 0.0)
    for cell in values:
        text = cell.strip().lower()
        # Between commas, "1,234" may be either a thousand or a decimal.
        text = (
            text
            if separator == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text)
            else text.replace(",", ".")
        )
        try:
            values[cell] = float(WORDS.get(text, text))
        except ValueError:
            shown = printable(cell[:40])
            raise ScopError(
                f'Line {lines[cells.index(cell)]}: "{shown}" in "{name}" is not a number.'
            ) from None
    return np.array([values[cell] for cell in cells])
