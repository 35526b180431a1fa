"""What was pasted or opened, and whether it is a roster or stat blocks."""

import re
from pathlib import Path
from typing import NamedTuple

from gmtracker import rulesets
from gmtracker.core.model.values.limits import Refused
from gmtracker.importing import spreadsheets, tables
from gmtracker.importing.grid import Grid
from gmtracker.importing.stat_blocks import reader

_JSON = re.compile(r'\s{0,200}(?:\[\s{0,200})?\{\s{0,200}"')


class Source(NamedTuple):
    grids: list[Grid]
    findings: list[reader.Finding]  # of stat blocks; with none, it is a roster
    warnings: list[str]


def _what_is_read() -> str:
    examples = [f"“{each.stat_blocks.example}”" for each in rulesets.all_rulesets() if each.stat_blocks.example]
    return f"GM Tracker reads a table with a Name column, or the text of stat blocks such as {' or '.join(examples)}"


def _tables(grids: list[Grid]) -> tuple[list[tables.Table], str]:
    """As each ruleset reads it, or why there is none."""
    try:
        return [tables.find_tables(rules, grids)[0] for rules in rulesets.all_rules()], ""
    except Refused as refusal:
        return [], str(refusal)


def from_text(text: str, warning: str = "") -> Source:
    if len(text) > spreadsheets.MAX_BYTES:
        raise Refused(spreadsheets.TOO_LARGE)
    if _JSON.match(text):
        raise Refused(f"the text is JSON, which is not read. {_what_is_read()}")
    grids = [grid._replace(warning=warning) for grid in spreadsheets.from_text(text)]
    found, why_no_table = _tables(grids)
    table = max(found, key=tables.Table.understood, default=None)
    if table and table.understood() > 1:
        # It is a roster, whatever its notes say, unless it is only a table of weapons under a block.
        heading_row = table.grid.rows[-len(table.rows) - 1].number
        above = text.split("\n", heading_row)[: heading_row - 1]
        if not above or not reader.find("\n".join(above)):
            return Source(grids, [], [])
    findings = reader.find(text)
    if not findings and not table:
        raise Refused(f"there is no stat block, and {why_no_table}. {_what_is_read()}")
    return Source(grids, findings, [warning] if warning else [])


def from_file(path: Path) -> Source:
    if path.suffix.lower() in spreadsheets.WORKBOOKS:
        return Source(spreadsheets.from_file(path), [], [])
    data = spreadsheets.read_bytes(path)
    if data.startswith(b"%PDF"):
        raise Refused(f"the file is a PDF: copy the text from a PDF viewer, and paste or save that. {_what_is_read()}")

    return from_text(*spreadsheets.decode(data))
