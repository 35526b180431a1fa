"""Turning spreadsheet files and pasted cells into grids of text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gmtracker.core.limits import Refused
from gmtracker.storage import files

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MAX_BYTES = 10_000_000
MAX_ROWS = 20_000
_END = "\uffff"  # a last line: a cell that swallows it has an open quote, which csv would pass in silence


class Grid(NamedTuple):
    """One way to read a file: a sheet of a workbook, or text split at one separator."""

    rows: Callable[[], Iterator[list[str]]]  # from the top at each call, and only as far as they are wanted
    sheet: str = ""


def _split(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise Refused(f"row {number} opens a quote that is never closed")
            if number > MAX_ROWS:
                raise Refused(f"it is past the limit of {MAX_ROWS:,} rows")
            yield row
    except csv.Error as error:
        raise Refused(f"line {reader.line_num} cannot be read: {error}") from None


def from_text(text: str) -> list[Grid]:
    """The roster reader takes the one in which it finds its columns."""
    return [Grid(partial(_split, text, separator)) for separator in ",;\t|"]


def _cell(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _as_text(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    return ([_cell(value) for value in row] for row in rows)


def from_file(path: Path) -> list[Grid]:
    data = files.read_file(path)
    if len(data) > MAX_BYTES:
        raise Refused(f"it is past the limit of {MAX_BYTES // 1_000_000} MB for a roster")
    if path.suffix.lower() in WORKBOOKS:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False, MAX_ROWS + 1)
                for name in book.sheet_names
            }
        except CalamineError as error:
            raise Refused(f"it is not a workbook that can be read ({error})") from None
        return [Grid(partial(_as_text, rows), name) for name, rows in sheets.items()]
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]).best()
    if text is None:
        raise Refused("it is not text in UTF-8, UTF-16 or the Windows encoding")
    return from_text(str(text))
