"""A table of text, whatever kind of file it came from."""

from collections.abc import Iterable
from typing import NamedTuple

from gmtracker.core.model.values.limits import Refused

MAX_ROWS = 20_000
MAX_CELLS = 5_000_000  # counting the empty ones before each row's last
TOO_MANY_CELLS = f"it spreads over more than the limit of {MAX_CELLS:,} cells"


class Unreadable(str):
    """A workbook's cell that holds no value. Its text says why."""


NO_STORED_VALUE = Unreadable("its formula has no stored value: open the workbook in a spreadsheet program and save it")


def error_cell(text: str) -> Unreadable:
    return Unreadable(f"it holds the spreadsheet error {text[:40]}")


class Row(NamedTuple):
    number: int
    cells: list[str]


class Grid(NamedTuple):
    """One way to read a file: a sheet of a workbook, a Markdown table, or text split at one separator."""

    rows: list[Row]  # without the blank ones
    name: str = ""  # where a file can hold several
    fault: str = ""  # why the rows stop short; it matters only if this grid turns out to be the roster
    warning: str = ""


def make_grid(rows: Iterable[tuple[int, list[str]]], name: str = "") -> Grid:
    """From numbered rows, which are read only as far as the limits."""
    kept = []
    cell_count = 0
    try:
        for number, cells in rows:
            cell_count += len(cells)
            if cell_count > MAX_CELLS:
                raise Refused(TOO_MANY_CELLS)
            if not "".join(cells).strip():
                continue
            if number > MAX_ROWS:
                raise Refused(f"row {number} is past the limit of {MAX_ROWS:,} rows")
            kept.append(Row(number, cells))
    except Refused as refusal:
        return Grid(kept, name, fault=str(refusal))
    return Grid(kept, name)


def column_letter(index: int) -> str:
    before = column_letter(index // 26 - 1) if index >= 26 else ""
    return before + chr(ord("A") + index % 26)
