"""Turning files and pasted cells into grids of text."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from gmtracker.core.model.values.limits import Refused
from gmtracker.importing import markdown
from gmtracker.importing.grid import Grid, make_grid
from gmtracker.storage import files

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".md", *WORKBOOKS)
MAX_BYTES = 10_000_000
TOO_LARGE = f"it is past the limit of {MAX_BYTES // 1_000_000} MB for a roster"
_END = "\uffff"  # a last line: a cell that swallows it has an open quote, which csv would pass in silence


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
            if not row or row == [_END]:
                continue
            if row[-1].endswith(_END):
                raise Refused(f"row {number} opens a quote that is never closed")
            yield number, row
    except csv.Error as error:
        raise Refused(f"line {reader.line_num} cannot be read: {error}") from None


def from_text(text: str) -> list[Grid]:
    """Each way to read the text. The roster is the one in which the most columns are understood."""
    return [*markdown.tables(text), *(make_grid(_split(text, separator)) for separator in ",;\t|")]


def decode(data: bytes) -> tuple[str, str]:
    """The text, and a warning if its encoding is a guess."""
    import chardet

    # With the DOS and old Mac encodings among its candidates, it takes short Windows files for those.
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=MAX_BYTES)
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise Refused("it is not text in an encoding that can be read: save it as UTF-8") from None
    if text.isascii() or encoding.lower().startswith("utf"):
        return text, ""
    return text, f"The text was read as {encoding}. If a name looks wrong, save the file as UTF-8."


def read_bytes(path: Path) -> bytes:
    data = files.read_file(path)
    if len(data) > MAX_BYTES:
        raise Refused(TOO_LARGE)
    return data


def from_file(path: Path) -> list[Grid]:
    data = read_bytes(path)
    if path.suffix.lower() not in WORKBOOKS:
        text, warning = decode(data)
        return [grid._replace(warning=warning) for grid in from_text(text)]
    from gmtracker.importing import workbooks  # its libraries are slow to load

    return workbooks.sheets(data, path.suffix.lower())
