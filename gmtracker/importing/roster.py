"""Rosters: combatants as the rows of a spreadsheet, in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from gmtracker.core import notation
from gmtracker.core.encounter import SIDES, Combatant, new_combatant
from gmtracker.core.fields import Field, fields_of
from gmtracker.core.history import History
from gmtracker.core.limits import MAX_COMBATANTS, MAX_INITIATIVE, MAX_NAME, MAX_NOTES, Refused
from gmtracker.core.naming import numbered
from gmtracker.core.ruleset import Ruleset
from gmtracker.core.weapons import read_listed, write_listed
from gmtracker.importing.spreadsheets import MAX_ROWS, Grid
from gmtracker.storage import files

_SIDE_WORDS = {"party": ("PC", "player", "players", "ally"), "foes": ("foe", "enemy", "enemies", "monster")}
_SIDE_CHOICES = (*SIDES.items(), *((side, word) for side, words in _SIDE_WORDS.items() for word in words))
_LEADING = (
    Field("name", "Name", "text", high=MAX_NAME, aliases=("combatant", "character", "creature", "monster")),
    Field("side", "Side", "choice", choices=_SIDE_CHOICES, aliases=("team", "faction")),
    Field("count", "Count", "number", low=1, high=MAX_COMBATANTS, aliases=("qty", "quantity", "how many")),
)
_INITIATIVE = Field("initiative", "Initiative", "number", low=-MAX_INITIATIVE, high=MAX_INITIATIVE, aliases=("init",))
_TRAILING = (
    Field("reserve", "Reserve", "flag", aliases=("in reserve",)),
    Field("hidden", "Hidden", "flag"),
    Field("notes", "Notes", "text", high=MAX_NOTES, aliases=("note", "comment", "comments")),
)
_EMPTY = ("", "-", "–", "—")
_SUMS = ("total", "totals", "grandtotal", "subtotal", "sum", "average")
_HEADER_WITHIN = 50
_FORMULA = re.compile(r"'*[=+\-@]")


class Roster(NamedTuple):
    combatants: list[Combatant]
    warnings: list[str]


class _Table(NamedTuple):
    grid: Grid
    header_row: int
    titles: list[str]
    columns: list[Field | None]
    rows: Iterator[list[str]]

    def understood(self) -> int:
        return sum(field is not None for field in self.columns)


def columns_of(rules: Ruleset) -> list[Field]:
    return [*_LEADING, *fields_of(rules.sheet_type), *([_INITIATIVE] if rules.initiative_roll else []), *_TRAILING]


def _is_stand_in(field: Field, title: str) -> bool:
    return notation.key(title) in map(notation.key, field.stand_ins)


def _failing(refusal: Refused) -> Iterator[list[str]]:
    yield from ()
    raise refusal


def _find_table(rules: Ruleset, grid: Grid) -> _Table | None:
    by_name = {
        name: field
        for field in columns_of(rules)
        for name in (*notation.names_of(field), *map(notation.key, field.stand_ins))
    }
    rows = grid.rows()
    top: list[list[str]] = []
    try:
        top.extend(islice(rows, _HEADER_WITHIN))
    except Refused as refusal:  # it matters only if this turns out to be the right way to split the text
        rows = _failing(refusal)
    tables = []
    for index, row in enumerate(top):
        columns = [by_name.get(notation.key(title)) for title in row]
        if _LEADING[0] in columns:
            tables.append(
                _Table(grid, index + 1, [title.strip() for title in row], columns, chain(top[index + 1 :], rows))
            )
    return max(tables, key=_Table.understood, default=None)


def fit(rules: Ruleset, grids: Iterable[Grid]) -> int:
    """How many of a roster's columns this ruleset understands."""
    return max((table.understood() for grid in grids if (table := _find_table(rules, grid))), default=0)


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _clean(cell: str) -> str:
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _read_row(
    rules: Ruleset, table: _Table, number: int, cells: list[str], own_weapons: Sequence[Any]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    lists: dict[str, list[Any]] = {}
    filled = [
        (index, field, text)
        for index, (field, text) in enumerate(zip(table.columns, cells, strict=False))
        if field and text and (field.kind == "text" or text not in _EMPTY)
    ]
    # Lists come last, because what a weapon is worth can depend on the rest of the sheet.
    filled.sort(key=lambda cell: (cell[1].kind == "items", _is_stand_in(cell[1], table.titles[cell[0]])))
    sheet_fields = {field.name for field in fields_of(rules.sheet_type)}

    def sheet() -> Any:
        return notation.build(rules.sheet_type, {name: values[name] for name in values.keys() & sheet_fields} | lists)

    for index, field, text in filled:
        try:
            if field is _INITIATIVE and text.startswith("+"):
                raise Refused(f"“{text}” looks like a bonus, but this column is the rolled total")
            if field.kind == "items":
                items = [read_listed(rules, field, part, sheet(), own_weapons) for part in _listed(field, text)]
                held = lists.setdefault(field.name, [])
                held += [item for place, item in enumerate(items) if item not in held + items[:place]]
                sheet()
            elif field.name not in values or not _is_stand_in(field, table.titles[index]):
                value = notation.read_value(field, " ".join(text.split()) if field.name == "name" else text)
                if values.setdefault(field.name, value) != value:
                    raise Refused(f"another column gives {field.label} as {values[field.name]}")
        except Refused as refusal:
            raise Refused(f"row {number}, column {_letter(index)} ({table.titles[index]}): {refusal}") from None
    for index, text in enumerate(cells):
        if text and index >= len(table.titles):
            raise Refused(
                f"row {number}, column {_letter(index)}: “{text[:40]}” is beyond the last heading; is a quote missing?"
            )
    if "name" not in values:
        raise Refused(f"row {number}, column {_letter(table.columns.index(_LEADING[0]))} (Name): it is empty")
    if len(values) == 1 and not lists and table.understood() > 2:
        raise Refused(f"row {number} has nothing but “{values['name']}”: give it a score or a side, or delete the row")
    return {name: value for name, value in values.items() if name not in sheet_fields} | {"sheet": sheet()}


def _listed(field: Field, text: str) -> list[str]:
    """Semicolons part the items. So does a comma, unless it goes on with the details after a bracket."""
    items: list[str] = []
    for part in notation.split(text, ";\n"):
        for place, piece in enumerate(notation.split(part, ",")):
            if place and "(" in items[-1] and "(" not in piece and _is_detail(field, piece):
                items[-1] += f", {piece}"
            else:
                items.append(piece)
    return items


def _is_detail(field: Field, text: str) -> bool:
    try:
        return bool(notation.read_details(field.item_type, [text]))
    except Refused:
        return False


def read(rules: Ruleset, grids: Iterable[Grid], own_weapons: Sequence[Any] = ()) -> Roster:
    """All of the roster or none of it."""
    tables = [table for grid in grids if (table := _find_table(rules, grid))]
    if not tables:
        raise Refused(f"no row of headings with a Name column was found in the first {_HEADER_WITHIN} rows")
    table = max(tables, key=_Table.understood)
    warnings = [
        f"Sheet “{other.grid.sheet}” was not read: only “{table.grid.sheet}” was."
        for other in tables
        if other.grid.sheet and other is not table
    ]
    combatants: list[Combatant] = []
    names: list[str] = []
    unread = {index for index, field in enumerate(table.columns) if not field and table.titles[index]}
    for number, row in enumerate(table.rows, table.header_row + 1):
        cells = [_clean(cell) for cell in row]
        if not any(cells) or cells == table.titles:
            continue
        if number > MAX_ROWS:
            raise Refused(f"it is past the limit of {MAX_ROWS:,} rows")
        has_side = any(cell and field is _LEADING[1] for cell, field in zip(cells, table.columns, strict=False))
        if notation.key(label := next(filter(None, cells))) in _SUMS and not has_side:
            warnings.append(f"Row {number} ({label}) looks like a sum, and was left out.")
            continue
        values = _read_row(rules, table, number, cells, own_weapons)
        unread |= {index for index, field in enumerate(table.columns[: len(cells)]) if cells[index] and not field}
        name, count = values.pop("name"), values.pop("count", 1)
        if len(combatants) + count > MAX_COMBATANTS:
            raise Refused(f"row {number} takes it past the limit of {MAX_COMBATANTS:,} combatants")
        fresh = count == 1 and name.casefold() not in map(str.casefold, names)
        if count == 1 and not fresh and values.get("side") == "party":
            raise Refused(f"row {number}: there is already a {name}, and a character cannot be there twice")
        presence = "reserve" if values.pop("reserve", False) else "present"
        for each in [name] if fresh else numbered(name, count, names):
            names.append(each)
            combatants.append(new_combatant(rules, each, presence=presence, **values))
    if not combatants:
        raise Refused("it has headings but no combatants")
    unknown = [
        f"Column {_letter(i)} ({table.titles[i][:40] or 'no heading'}) is not understood, and was left out."
        for i in sorted(unread)
    ]
    return Roster(combatants, unknown + warnings)


def joining(history: History, combatants: Iterable[Combatant]) -> list[Combatant]:
    """A roster as it joins a fight: its crowds go on counting, and a character who is already there is refused."""
    joined, taken = [], list(history.names().values())
    here = {who.name.casefold() for who in history.fight.everyone()}
    for who in combatants:
        if who.side == "party" and who.name.casefold() in here:
            raise Refused(f"{who.name} is already in this encounter, so nothing was imported")
        joined.append(who if who.side == "party" else replace(who, name=numbered(who.name, 1, taken)[0]))
        taken.append(joined[-1].name)
    return joined


def _guarded(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) and not re.fullmatch(r"-[0-9]+", cell) else cell


def _cell(rules: Ruleset, who: Combatant, field: Field) -> str:
    own: dict[str, Any] = {"count": 1, "reserve": who.presence != "present"}
    value = (
        own[field.name]
        if field.name in own
        else getattr(who.sheet if hasattr(who.sheet, field.name) else who, field.name)
    )
    if field.kind == "items":
        return "; ".join(write_listed(rules, field, item) for item in value)
    return notation.write_value(field, value).strip()


def export(rules: Ruleset, combatants: Iterable[Combatant], path: Path) -> None:
    columns = columns_of(rules)
    text = io.StringIO()
    # Quoted throughout, so that a spreadsheet set to another separator cannot find a formula inside a cell.
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", quoting=csv.QUOTE_ALL)
    writer.writerow(field.label for field in columns)
    writer.writerows([_guarded(_cell(rules, who, field)) for field in columns] for who in combatants)
    files.write_file(path, text.getvalue().encode("utf-8-sig"))
