"""Reading one row of a roster."""

import re
from collections.abc import Sequence
from typing import Any

from gmtracker.core.engine.effects.catalogue import catalogue_of
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.powers import Power
from gmtracker.core.model.sheets import find_named, loose_ends
from gmtracker.core.model.values.health_dice import average_health, read_health_dice
from gmtracker.core.model.values.limits import MAX_LISTED, MAX_SCORE, Refused
from gmtracker.core.text import notation
from gmtracker.importing.columns import INITIATIVE, NAME
from gmtracker.importing.grid import Unreadable, column_letter
from gmtracker.importing.items import ItemReader
from gmtracker.importing.tables import Table

_DASH = re.compile(r"[-–—](?: ?[-–—]){0,2}")
_DECORATED = {"count": r"[x×] ?(\d+)|(\d+) ?[x×]", "rank": r"(\d+)(?:st|nd|rd|th)", "level": r"(\d+)(?:st|nd|rd|th)"}
_HAS_DICE = re.compile(r"[0-9]* ?[dD] ?[0-9]")
_BRACKETED = re.compile(r"([^()]+)\(([^()]+)\)")


class RowReader:
    """Reads the rows of one table, and gathers all that is wrong with them rather than stop at the first."""

    def __init__(self, table: Table, own_weapons: Sequence[Any]) -> None:
        self._table, self._rules = table, table.rules
        self._items = ItemReader(table.rules, own_weapons)
        self._sheet_fields = {field.name for field in fields_of(table.rules.sheet_type)}
        understood = [(index, field) for index, field in enumerate(table.columns) if field]
        # Lists come last, because what a weapon is worth can depend on the rest of the sheet.
        self._columns = sorted(understood, key=lambda each: (each[1].kind == "items", table.is_stand_in(each[0])))
        self._values: dict[str, Any] = {}  # of the row that is being read
        self._health_fields = table.rules.health_fields(table.rules.options_type())
        self._given_as_dice: set[str] = set()
        self._powers_by_name: list[Power] = []  # those of that row that are the catalogue's
        self.faults: list[str] = []
        self.warnings: dict[str, None] = {}  # each once, in order

    def read(self, number: int, cells: list[str]) -> dict[str, Any] | None:
        """The row's values, with those of the sheet under "sheet". None if it has a fault."""
        table = self._table
        self._values, self._given_as_dice = {}, set()
        self._powers_by_name = []
        faults = {}
        for index, field in self._columns:
            text = cells[index] if index < len(cells) else ""
            if not text:
                continue
            if _DASH.fullmatch(text) and field.kind != "text":
                if field.kind == "number" and field.default and field.name in self._sheet_fields:
                    self._warn(index, "has a dash, which counts as an empty cell and not as 0")
                continue
            try:
                self._read_cell(index, field, text)
            except Refused as refusal:
                faults[index] = f"column {table.column_name(index)}: {refusal}"
        for index in range(len(table.titles), len(cells)):
            if cells[index]:
                beyond = f"“{cells[index][:40]}” is beyond the last heading; is a quote missing?"
                faults[index] = f"column {column_letter(index)}: {beyond}"
                break
        if "name" not in self._values:
            index = table.columns.index(NAME)
            faults.setdefault(index, f"column {table.column_name(index)}: it is empty")
        if faults:
            self.faults += [f"row {number}, {faults[index]}" for index in sorted(faults)]
            return None
        if len(self._values) == 1 and table.understood() > 2:
            name = self._values["name"]
            self.faults.append(f"row {number} has nothing but “{name}”: give it a score or a side, or delete the row")
            return None
        own = {name: value for name, value in self._values.items() if name not in self._sheet_fields}
        self._add_counters_of_powers()
        sheet = self._rules.with_rolled_fields(self._sheet(), self._rolled_fields())
        self.warnings |= dict.fromkeys(f"Row {number}: {fault}" for fault in loose_ends(sheet))
        return own | {"sheet": sheet}

    def _add_counters_of_powers(self) -> None:
        for power in self._powers_by_name:
            counters = self._values.get("counters", [])
            counter = catalogue_of(self._rules).counter_for(power)
            if counter and not find_named(counters, counter.name) and len(counters) < MAX_LISTED:
                self._values["counters"] = [*counters, counter]

    def _rolled_fields(self) -> set[str]:
        """Those given as dice, and any other health field that the row leaves to follow them."""
        not_given = {name for name in self._health_fields if name not in self._values}
        return self._given_as_dice | not_given if self._given_as_dice else set()

    def _sheet(self, **changes: Any) -> Any:
        values = {name: value for name, value in self._values.items() if name in self._sheet_fields}
        return notation.build(self._rules.sheet_type, values | changes)

    def _warn(self, index: int, text: str) -> None:
        self.warnings[f"Column {self._table.column_name(index)} {text}."] = None

    def _read_cell(self, index: int, field: Field, text: str) -> None:
        if isinstance(text, Unreadable):
            raise Refused(text)
        if field is INITIATIVE and text.startswith("+"):
            raise Refused(f"“{text}” looks like a bonus, but this column is the rolled total")
        if field.kind == "items":
            self._read_items(index, field, text)
            return
        if field.name in self._values and self._table.is_stand_in(index):
            self._warn(index, f"was left out wherever another column gives {field.label}")
            return
        if field is NAME:
            text = " ".join(text.split())
        elif field.name in _DECORATED and (match := re.fullmatch(_DECORATED[field.name], text, re.IGNORECASE)):
            text = match[1] or match[2]
        text = self._without_remark(index, field, text)
        if field.name in self._health_fields and _HAS_DICE.match(text):
            self._read_health_dice(index, field, read_health_dice(text))
        else:
            self._set(field.name, field, notation.read_value(field, text))

    def _read_health_dice(self, index: int, field: Field, dice: str) -> None:
        if self._given_as_dice - {field.name} and self._values["health_dice"] != dice:
            self._warn(index, "has other dice than an earlier column, and only those are rolled: the average was taken")
        else:
            self._set("health_dice", field, dice)
            self._given_as_dice.add(field.name)
        self._set(field.name, field, average_health(dice))

    def _set(self, name: str, field: Field, value: Any) -> None:
        if self._values.setdefault(name, value) != value:
            raise Refused(f"another column gives {field.label} as {self._values[name]}")

    def _without_remark(self, index: int, field: Field, text: str) -> str:
        """The figure in what books print: `22 (4d8+4)` for health; `3 (mail)` or `flak vest (body 3)` for armour."""
        match = _BRACKETED.fullmatch(text)
        if not match:
            return text
        before, inside = match[1].strip(), match[2].strip()
        if field.name in self._health_fields and before.isdecimal() and _HAS_DICE.match(inside):
            self._warn(index, "gives both a number and dice: the number was taken")
            return before
        if "armor" not in field.aliases or notation.is_readable(field, text):
            return text
        for figure, remark in ((before, inside), (inside, before)):
            if not re.search(r"\d", remark) and not notation.mentions_choice(field, remark):
                self._warn(index, "also names the armour: only its figures were taken")
                return figure
        return text

    def _read_items(self, index: int, field: Field, text: str) -> None:
        items = list(self._values.get(field.name, ()))
        sheet = self._sheet()
        for part in notation.split_items(field.item_type, text):
            item = self._items.read(field, part, sheet)
            if item in items:
                self._warn(index, f"gives someone “{item.name}” twice: it is on their sheet once")
            else:
                items.append(item)
            if isinstance(item, Power | Condition) and not notation.item_parts(part)[1]:
                self._note_name_alone(index, item)
            if "health_dice" in self._values and self._follows_health(field, part):
                self._warn(index, f"has “{item.name}” with the bonus for the average of the health dice, not the roll")
        self._sheet(**{field.name: items})  # refuses two of one name, and too many
        self._values[field.name] = items

    def _note_name_alone(self, index: int, item: Power | Condition) -> None:
        if isinstance(item, Power):
            self._powers_by_name.append(item)
        elif item == Condition(item.name):
            self._warn(index, f"has “{item.name}”, which is not a built-in trait: it is shown, but has no effect")

    def _follows_health(self, field: Field, text: str) -> bool:
        rolled = self._rolled_fields()
        weakest, strongest = (self._sheet(**dict.fromkeys(rolled, health)) for health in (1, MAX_SCORE))
        return bool(self._items.read(field, text, weakest) != self._items.read(field, text, strongest))
