"""Reads a trial from a CSV file, as R, pandas or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scop_core import Floats, ScopError, find_header, printable, read_limited, suggest
from scop_plugins.effects.trial import Columns, Trial

MAX_BYTES = 500_000_000
MAX_CELLS = 20_000_000  # in the columns that are named, of which a fit makes several copies
MAX_TITLE_LINES = 50
BATCH = 10_000  # rows that are held as text at one time
NO_ID = ("", "NA", "nan", "None", "<NA>")
WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
WORDS |= dict.fromkeys(("", "na", "n/a", "#n/a", "null", "none", "."), "nan")

Row = tuple[int, Sequence[str]]  # its line, and its cells in the columns that are named


def read_trial(path: Path, columns: Columns) -> Trial:
    try:
        table, lines = _read(path, columns)
        # In one order whatever the file's, so that not even the last digit depends on it.
        order = np.lexsort(list(table.values()))
        for name, values in table.items():
            table[name] = values[order]
        return Trial.of(table, columns, lines[order].tolist())
    except (ScopError, csv.Error) as error:
        raise ScopError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise ScopError(f'{path}: This is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _read(path: Path, columns: Columns) -> tuple[dict[str, Floats], NDArray[np.intp]]:
    """Each named column as numbers, and each row's line."""
    names = columns.names
    labels = None if columns.id in (*columns.moderators, *columns.controls) else _Labels()
    parts: dict[str, list[Floats]] = {name: [] for name in names}
    line_parts = []
    with io.TextIOWrapper(io.BytesIO(read_limited(path, MAX_BYTES)), encoding="utf-8-sig") as file:
        top = list(islice(file, MAX_TITLE_LINES + 1))
        header, start, separator = _header(top, names)
        rows = _rows(chain(top[start:], file), start, separator, header, names)
        while batch := list(islice(rows, BATCH)):
            lines, picked = zip(*batch, strict=True)
            for name, cells in zip(names, zip(*picked, strict=True), strict=True):
                if labels and name == columns.id:
                    parts[name].append(labels.codes(cells))
                else:
                    parts[name].append(_numbers(name, cells, lines, separator))
            line_parts.append(np.array(lines))
            if sum(map(len, line_parts)) * len(names) > MAX_CELLS:
                raise ScopError(f"The columns that you named hold over {MAX_CELLS:,} cells.")
    if not line_parts:
        raise ScopError("It has no rows.")
    table = {name: np.concatenate(parts.pop(name)) for name in names}
    if labels:
        table[columns.id] = labels.ranks(table.pop(columns.id))
    return table, np.concatenate(line_parts)


class _Labels:
    """Numbers the clusters, as an array of text would give each row the longest name's width."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}

    def codes(self, cells: Sequence[str]) -> Floats:
        codes = self._codes
        return np.array([codes.setdefault(cell.strip(), len(codes)) for cell in cells], dtype=float)

    def ranks(self, codes: Floats) -> Floats:
        """In the order of the names, and not of the rows."""
        ranks = np.empty(len(self._codes))
        for rank, name in enumerate(sorted(self._codes)):
            ranks[self._codes[name]] = np.nan if name in NO_ID else rank
        return ranks.take(codes.astype(np.intp))


def _header(top: list[str], names: list[str]) -> tuple[list[str], int, str]:
    """With its line, and its separator."""
    found = find_header(top, partial(_if_header, names), MAX_TITLE_LINES)
    if found is None:
        raise ScopError(f"No header has the columns {', '.join(names)}.")
    header, start, separator = found
    first = next(csv.reader(top[start : start + 1], delimiter=separator), [])
    if len(first) == len(header) + 1 and first[-1]:  # R gives its row names no title
        header = ["", *header]
    return header, start, separator


def _rows(
    lines: Iterable[str], start: int, separator: str, header: list[str], names: list[str]
) -> Iterator[Row]:
    places, width = [_place(name, header) for name in names], len(header)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for row in reader:
        if any(row) and (len(row) > 1 or row[0].strip()):
            line = start + reader.line_num
            if len(row) < width or any(row[width:]):
                raise ScopError(f"Line {line} has {len(row)} cells, and the header {width}.")
            yield line, [row[at] for at in places]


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


def _numbers(name: str, cells: Sequence[str], lines: Sequence[int], separator: str) -> Floats:
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        pass
    values = dict.fromkeys(cells, 0.0)
    for cell in values:
        text = cell.strip().lower()
        # Between commas, "1,234" may be either a thousand or a decimal.
        if not (separator == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text)):
            text = text.replace(",", ".")
        try:
            values[cell] = float(WORDS.get(text, text))
        except ValueError:
            line, shown = lines[cells.index(cell)], printable(cell[:40])
            raise ScopError(f'Line {line}: "{shown}" in "{name}" is not a number.') from None
    return np.array([values[cell] for cell in cells])
