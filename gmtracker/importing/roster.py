"""Rosters: combatants as the rows of a table."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import AnyRules, new_combatant
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.values.limits import MAX_COMBATANTS, Refused
from gmtracker.core.model.values.naming import Namer
from gmtracker.core.text import notation
from gmtracker.importing.cells import cleaned
from gmtracker.importing.columns import SIDE
from gmtracker.importing.grid import Grid
from gmtracker.importing.rows import RowReader
from gmtracker.importing.tables import Table, find_tables

_SUMS = ("total", "totals", "grandtotal", "subtotal", "sum", "average")
_SCREENFUL = 12


class Roster(NamedTuple):
    combatants: list[Combatant]
    warnings: list[str]


class BadCells(Refused):
    """All that is wrong with a roster's rows, up to a screenful."""

    def __init__(self, faults: Sequence[str]) -> None:
        self.lines = [" ".join(fault.split()) for fault in faults[:_SCREENFUL]]
        if len(faults) > _SCREENFUL:
            self.lines.append("and there are more")
        super().__init__("; ".join(self.lines))


def read(rules: AnyRules, grids: Sequence[Grid], own_weapons: Sequence[Any] = ()) -> Roster:
    """All of the roster or none of it."""
    table, *others = find_tables(rules, grids)
    if table.grid.fault:
        raise Refused(table.grid.fault)
    if table.unknown() and not table.has_scores() and SIDE not in table.columns:
        titles = ", ".join(table.titles[index][:40] for index in table.unknown()[:_SCREENFUL])
        raise Refused(f"no column is a score of {rules.title}; these are not understood: {titles}")
    roster = _read_table(table, own_weapons)
    if table.grid.warning:
        roster.warnings.append(table.grid.warning)
    for other in others:
        if other.grid.name:
            roster.warnings.append(f"{other.grid.name} was not read: only one table is, the one best understood.")
    return roster


def _read_table(table: Table, own_weapons: Sequence[Any]) -> Roster:
    reader = RowReader(table, own_weapons)
    namer = Namer()
    combatants: list[Combatant] = []
    sums = []
    unread = set(table.unknown())
    for number, raw_cells in table.rows:
        if len(reader.faults) > _SCREENFUL:
            break
        cells = [cleaned(cell) for cell in raw_cells]
        filled = _filled(cells)
        is_code_fence = filled == ["```"]
        if not filled or is_code_fence or filled == _filled(table.titles):
            continue
        if _is_sum(table, cells):
            sums.append(f"Row {number} ({filled[0]}) looks like a sum, and was left out.")
            continue
        unread.update(index for index, field in enumerate(table.columns[: len(cells)]) if cells[index] and not field)
        values = reader.read(number, cells)
        if values is None:
            continue
        name, count = values.pop("name"), values.pop("count", 1)
        if len(combatants) + count > MAX_COMBATANTS:
            reader.faults.append(f"row {number} takes it past the limit of {MAX_COMBATANTS:,} combatants")
            break
        if count == 1 and namer.is_taken(name) and values.get("side") == "party":
            reader.faults.append(f"row {number}: there is already a {name}, and a character cannot be there twice")
            continue
        if count == 1 and not namer.is_taken(name):
            names = [name]
            namer.reserve(name)
        else:
            names = namer.take(name, count)
        presence = "reserve" if values.pop("reserve", False) else "present"
        combatants += [new_combatant(table.rules, each, presence=presence, **values) for each in names]
    if reader.faults:
        raise BadCells(reader.faults)
    if not combatants:
        raise Refused("it has headings but no combatants")
    unknown = [f"Column {table.column_name(index)} is not understood, and was left out." for index in sorted(unread)]
    return Roster(combatants, [*unknown, *reader.warnings, *sums])


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _is_sum(table: Table, cells: list[str]) -> bool:
    has_side = any(cell and field is SIDE for cell, field in zip(cells, table.columns, strict=False))
    return notation.key(_filled(cells)[0]) in _SUMS and not has_side


def joining(history: History, combatants: Iterable[Combatant]) -> list[Combatant]:
    """A roster as it joins a fight: its crowds go on counting, and a character who is already there is refused."""
    namer = Namer(history.taken_names())
    here = {who.name.casefold() for who in history.fight.everyone()}
    joined = []
    for who in combatants:
        if who.side != "party":
            joined.append(replace(who, name=namer.take(who.name, 1)[0]))
        elif who.name.casefold() in here:
            raise Refused(f"{who.name} is already in this encounter, so nothing was imported")
        else:
            namer.reserve(who.name)
            joined.append(who)
    return joined
