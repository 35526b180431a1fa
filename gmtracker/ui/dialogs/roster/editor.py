"""The sheet editor, built from the ruleset's description of its sheet."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QTabWidget

from gmtracker import rulesets
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.encounter import SIDES, Combatant
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.health_dice import average_health, read_health_dice
from gmtracker.core.model.limits import MAX_COMBATANTS, MAX_INITIATIVE, MAX_NAME, MAX_NOTES, Refused
from gmtracker.core.text import notation
from gmtracker.importing.items import known_weapons, read_listed
from gmtracker.library import library
from gmtracker.ui.dialogs.record_form import DraftForm
from gmtracker.ui.dialogs.roster.item_list import ItemList
from gmtracker.ui.forms.field_grid import FieldGrid
from gmtracker.ui.widgets.basic import Label, row

_SHARED_LISTS = ("traits", "counters", "powers")
_NAME = Field("name", "Name", "text", high=MAX_NAME, span=2)
_SIDE = Field("side", "Side", "choice", choices=tuple(SIDES.items()))
_NOTES = Field("notes", "Notes, shown on their turn", "notes", high=MAX_NOTES, optional=True, span=6)
HIDDEN = Field("hidden", "Hidden from players", "flag", False, span=2)


def newcomer_fields(rules: AnyRules) -> list[Field]:
    fields = [Field("count", "How many", "number", 1, 1, MAX_COMBATANTS)]
    if rules.initiative_dice:
        fields.append(
            Field(
                "initiative",
                "Initiative",
                "number",
                None,
                -MAX_INITIATIVE,
                MAX_INITIATIVE,
                optional=True,
                blank="rolled",
            )
        )
    fields += [replace(HIDDEN, new_row=True), Field("reserve", "In reserve", "flag", False)]
    if surprise := rulesets.of(rules).forms.surprise:
        fields.append(Field("surprised", surprise.capitalize(), "flag", False))
    return fields


class Editor(DraftForm):
    """`on_accept` gets the edited combatant and the values of the `extra` fields, and may refuse them.

    For someone `in_fight` the health field shows what was rolled, and "rolls_health" says that dice were typed over it.
    """

    width_in_ems = 60

    def __init__(
        self,
        title: str,
        rules: AnyRules,
        who: Combatant,
        extra: Sequence[Field],
        on_accept: Callable[[Combatant, dict[str, Any]], None],
        in_fight: bool = False,
    ) -> None:
        scores = [
            replace(field, takes_dice=True, hint="Or dice: 2d6+4.") if field.name == rules.health_field else field
            for field in fields_of(rules.sheet_type)
            if field.kind != "items"
        ]
        fields = [_NAME, _SIDE, *extra, replace(scores[0], new_row=True), *scores[1:]]
        values = asdict(who.sheet) | {"name": who.name, "side": who.side, "hidden": who.hidden}
        if who.health_dice and not in_fight:
            values[rules.health_field] = who.health_dice
        super().__init__(title, fields, values)
        self._in_fight = in_fight

        self._rules, self._who, self._on_accept = rules, who, on_accept
        self._score_names, self._extra_names = [field.name for field in scores], [field.name for field in extra]
        own = library.weapons_at_hand(rules)
        self.lists = {
            field.name: ItemList(
                self,
                field,
                getattr(who.sheet, field.name),
                known_weapons(rules, own) if field.name == "weapons" else (),
                partial(self._read, field, own),
            )
            for field in fields_of(rules.sheet_type)
            if field.kind == "items"
        }
        self._notes = who.notes
        notes = FieldGrid(self._notes_edited)
        notes.show_fields([(_NOTES, who.notes)])
        self.warning = Label(tone="warn")
        tabs = QTabWidget()
        tabs.tabBar().setAccessibleName("Traits, counters and powers")
        for name in _SHARED_LISTS:
            tabs.addTab(self.lists[name], name.capitalize())
        self.body.addLayout(
            row(*(items for name, items in self.lists.items() if name not in _SHARED_LISTS), spacing=0.6)
        )
        self.body.addWidget(tabs)
        self.body.addWidget(notes)
        self.footer.insertWidget(1, self.warning, 100)
        self.add_button("OK", self._finish, "Enter")
        self.changed()

    def _notes_edited(self, field: Field, value: str) -> None:
        self._notes = value

    def _sheet(self, focus_on_fault: bool = False, **lists: Any) -> Any:
        scores = self.checked(self._score_names, focus_on_fault)
        if dice := self._typed_health_dice():
            scores[self._rules.health_field] = average_health(dice)
        return notation.build(self._rules.sheet_type, scores | lists)

    def _typed_health_dice(self) -> str:
        typed = self.values[self._rules.health_field]
        return read_health_dice(typed) if isinstance(typed, str) else ""

    def _health_dice(self) -> str:
        """A number typed over a rolled one ends the rolling, also for later copies."""
        as_rolled = self.values[self._rules.health_field] == getattr(self._who.sheet, self._rules.health_field)
        return self._who.health_dice if self._in_fight and as_rolled else self._typed_health_dice()

    def has_changes(self) -> bool:
        lists_changed = any(
            items.items() != getattr(self._who.sheet, name) or items.typed.text().strip()
            for name, items in self.lists.items()
        )
        return super().has_changes() or lists_changed or self._notes != self._who.notes

    def _read(self, field: Field, own: Sequence[Any], text: str) -> Any:
        return read_listed(self._rules, field, text, self._sheet(), own)

    def changed(self) -> None:
        for items in self.lists.values():
            items.follow_sheet()
        with suppress(Refused):
            self.warning.setText(" ".join(rulesets.of(self._rules).display.sheet_warnings(self._sheet())))

    def enter_pressed(self) -> None:
        typing = [items for items in self.lists.values() if items.picker.hasFocus() and items.typed.text().strip()]
        if typing:
            self.attempt(typing[0].add_typed)
        else:
            super().enter_pressed()

    def _finish(self) -> None:
        values = self.checked()
        for items in self.lists.values():
            items.add_typed()
        notes = self._notes.strip()
        if len(notes) > MAX_NOTES:
            raise Refused(f"Notes can be {MAX_NOTES:,} characters at most")
        sheet = self._sheet(focus_on_fault=True, **{name: items.items() for name, items in self.lists.items()})
        shared = {
            "name": " ".join(values["name"].split()),
            "side": values["side"],
            "hidden": values.get("hidden", self._who.hidden),
            "health_dice": self._health_dice(),
        }
        extra = {name: values[name] for name in self._extra_names} | {"rolls_health": bool(self._typed_health_dice())}
        self._on_accept(replace(self._who, sheet=sheet, notes=notes, **shared), extra)

        self.accept()
