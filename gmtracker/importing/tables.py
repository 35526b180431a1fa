"""Finding a roster's table in a file, and guessing its ruleset from the headings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gmtracker import rulesets
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.values.limits import Refused
from gmtracker.core.text import notation
from gmtracker.importing.cells import cleaned
from gmtracker.importing.columns import NAME, columns_of
from gmtracker.importing.grid import Grid, Row, column_letter

_HEADINGS_WITHIN = 50
# Headings that we read, but that many games have: they say nothing of which game it is.
_COMMON_HEADINGS = ("class", "ref", "reflex", "armour", "armor", "ma")


class Table(NamedTuple):
    rules: AnyRules
    grid: Grid
    titles: list[str]
    columns: list[Field | None]  # None where the title is not understood
    rows: list[Row]

    def understood(self) -> int:
        return sum(field is not None for field in self.columns)

    def unknown(self) -> list[int]:
        """The columns that have a title which is not understood."""
        return [index for index, title in enumerate(self.titles) if title and not self.columns[index]]

    def has_scores(self) -> bool:
        sheet_fields = fields_of(self.rules.sheet_type)
        return any(field and field in sheet_fields and field.kind not in ("choice", "flag") for field in self.columns)

    def is_stand_in(self, index: int) -> bool:
        field = self.columns[index]
        return field is not None and notation.key(self.titles[index]) in map(notation.key, field.stand_ins)

    def column_name(self, index: int) -> str:
        return f"{column_letter(index)} ({self.titles[index][:40] or 'no heading'})"


def _table_in(rules: AnyRules, grid: Grid) -> Table | None:
    by_title = {
        title: field
        for field in columns_of(rules)
        for title in (*notation.names_of(field), *map(notation.key, field.stand_ins))
    }
    candidates = []
    for index, row in enumerate(grid.rows[:_HEADINGS_WITHIN]):
        columns = [by_title.get(notation.key(title)) for title in row.cells]
        if any(field is NAME for field in columns):
            candidates.append(Table(rules, grid, list(map(cleaned, row.cells)), columns, grid.rows[index + 1 :]))
    return max(candidates, key=Table.understood, default=None)


def find_tables(rules: AnyRules, grids: Sequence[Grid]) -> list[Table]:
    """At least one, and the best understood first."""
    tables = [table for grid in grids if (table := _table_in(rules, grid))]
    if not tables:
        faults = [grid.fault for grid in grids if grid.fault and not grid.rows]
        missing = f"no row of headings with a Name column was found in the first {_HEADINGS_WITHIN} rows"
        raise Refused(faults[0] if faults else missing)
    return sorted(tables, key=Table.understood, reverse=True)


def _has_telltale_scores(table: Table) -> bool:
    present = {
        field.name
        for field, title in zip(table.columns, table.titles, strict=True)
        if field and notation.key(title) not in _COMMON_HEADINGS
    }
    return any(present.issuperset(names) for names in rulesets.of(table.rules).telltales)


def guess_ruleset(among: Iterable[AnyRules], grids: Sequence[Grid]) -> AnyRules:
    """The one that understands the most columns, of those whose own scores are there."""
    tables = [find_tables(rules, grids)[0] for rules in among]
    if recognised := [table for table in tables if _has_telltale_scores(table)]:
        return max(recognised, key=Table.understood).rules
    best = max(tables, key=Table.understood)
    if len(best.unknown()) > 1:
        raise Refused("its columns hold no score that tells which game it is for: name one with --ruleset")
    return best.rules
