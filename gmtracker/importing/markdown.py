"""The tables in a Markdown text."""

import re

from gmtracker.importing.grid import Grid, make_grid

_ALIGNMENT = re.compile(r":?[-–—]+:?")
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]|\[([^\[\]]+)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)(?=\S)(.{1,400}?)(?<=[^\s\\])\1(?!\w)")


def _plain(cell: str) -> str:
    cell = _LINK.sub(r"\1\2", cell.replace("\\|", "|"))
    cell = _EMPHASIS.sub(r"\2", cell)
    cell = re.sub(r"<br ?/?>", "\n", cell)
    return re.sub(r"\\([*_`\[\]#+-])", r"\1", cell).strip()


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.lstrip("> \t").rstrip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return [_plain(cell) for cell in cells]


def _is_alignment_row(line: str) -> bool:
    if "|" not in line or re.search(r"\w", line):
        return False
    cells = _cells(line)
    return bool(cells) and all(_ALIGNMENT.fullmatch(cell) for cell in cells)


def tables(text: str) -> list[Grid]:
    """Tables with the same headings count as one. Rows are numbered by their lines."""
    if "|" not in text:
        return []
    lines = text.splitlines()
    by_headings: dict[tuple[str, ...], list[tuple[int, list[str]]]] = {}
    rows = None
    for index, line in enumerate(lines):
        if "|" not in line:
            if line.strip():
                rows = None
        elif _is_alignment_row(line):
            continue
        elif index + 1 < len(lines) and _is_alignment_row(lines[index + 1]) and _starts_table(lines, index, rows):
            headings = _cells(line)
            rows = by_headings.setdefault(tuple(headings), [(index + 1, headings)])
        elif rows is not None:
            rows.append((index + 1, _cells(line)))
    return [make_grid(rows, f"The table at line {rows[0][0]}") for rows in by_headings.values()]


def _starts_table(lines: list[str], index: int, open_table: object) -> bool:
    """A rule under a row in the middle of a table does not make that row a heading."""
    return open_table is None or "|" not in lines[index - 1]
