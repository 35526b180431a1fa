"""The preview of a roster, before any of it is imported."""

from collections.abc import Callable

from PySide6.QtWidgets import QTreeWidgetItem

from gmtracker.core import notation
from gmtracker.core.encounter import SIDES
from gmtracker.core.fields import fields_of
from gmtracker.core.ruleset import Ruleset
from gmtracker.importing.roster import Roster
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.theme import theme
from gmtracker.ui.widgets import Label, listing


class RosterPreview(Dialog):
    width_in_ems = 80

    def __init__(
        self, rules: Ruleset, source: str, roster: Roster, to_fight: Callable[[], None], to_library: Callable[[], None]
    ) -> None:
        super().__init__(f"{len(roster.combatants)} from {source}")
        sheets = [who.sheet for who in roster.combatants]
        used = [f for f in fields_of(rules.sheet_type) if any(getattr(sheet, f.name) != f.default for sheet in sheets)]
        titles = [
            min((field.label, *field.aliases[:1]), key=len) if field.kind == "number" else field.label for field in used
        ]
        self.table = listing("Roster", ["Name", "Side", *titles, "Notes"])
        for who in roster.combatants:
            values = [(field, getattr(who.sheet, field.name)) for field in used]
            cells = ["; ".join(map(str, v)) if f.kind == "items" else notation.write_value(f, v) for f, v in values]
            side = SIDES[who.side] + ", reserve" * (who.presence != "present") + ", hidden" * who.hidden
            self.table.addTopLevelItem(QTreeWidgetItem([who.name, side, *cells, " ".join(who.notes.split())]))
        self.table.header().setMinimumSectionSize(theme.px(2))
        self.table.header().resizeSections(self.table.header().ResizeMode.ResizeToContents)
        self.table.setMinimumHeight(theme.px(21))
        self.warnings = Label(tone="warn")
        self.body.addWidget(self.warnings)
        self.warnings.say("\n".join(roster.warnings))
        self.body.addWidget(self.table)
        self.add_button("Into the library", lambda: self._finish(to_library))
        self.add_button("Into the fight", lambda: self._finish(to_fight), "Enter")

    def _finish(self, run: Callable[[], None]) -> None:
        run()
        self.accept()
