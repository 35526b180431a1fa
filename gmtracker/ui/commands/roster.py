"""The commands that change who is in the encounter, and the library that they come from."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from gmtracker import rulesets
from gmtracker.core.actions import edits
from gmtracker.core.actions.scene import Add, Remove, Withdraw
from gmtracker.core.actions.turn_order import BreakTie, GiveTurn, tied_with
from gmtracker.core.engine.action import as_one_action
from gmtracker.core.engine.step import new_combatant
from gmtracker.core.model.encounter import Combatant, Condition, Presence, Side, new_id
from gmtracker.core.model.limits import Refused
from gmtracker.core.model.naming import numbered
from gmtracker.importing import roster, spreadsheets
from gmtracker.importing.grid import Grid
from gmtracker.library import library
from gmtracker.storage import parties
from gmtracker.ui.commands.command import Command
from gmtracker.ui.dialogs import file_choosers
from gmtracker.ui.dialogs.question import Question

if TYPE_CHECKING:
    from gmtracker.ui.window import MainWindow


class RosterCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session
        self._last_side: Side = "party"

    def _chosen(self) -> list[Combatant]:
        """Those selected, or else whoever has the turn."""
        fight = self._session.fight
        if not (ids := self._window.list.selected() or list(filter(None, [fight.turn]))):
            raise Refused("Select someone in the list first.")
        return [fight[who] for who in ids]

    def add(self, newcomers: Sequence[Combatant]) -> None:
        self._window.play.perform(Add(tuple(newcomers)))
        self._window.list.show_row(newcomers[0].id)

    def _refuse_a_namesake(self, who: Combatant) -> None:
        if any(
            other.id != who.id and other.name.casefold() == who.name.casefold()
            for other in self._session.fight.everyone()
        ):
            raise Refused(f"There is already a {who.name} in this encounter")

    def _copies(self, who: Combatant, count: int, taken: Sequence[str] = ()) -> list[Combatant]:
        names = numbered(who.name, count, [*self._session.history.taken_names(), *taken])
        return [replace(who, id=new_id(), name=name) for name in names]

    def new(self) -> None:
        from gmtracker.ui.dialogs.editor import Editor, newcomer_fields

        def keep(who: Combatant, extra: dict[str, Any]) -> None:
            who = replace(
                who,
                presence="reserve" if extra["reserve"] else "present",
                initiative=extra.get("initiative"),
                conditions=(Condition(rulesets.of(fight.rules).forms.surprise),) * extra.get("surprised", False),
            )
            self._last_side = who.side
            if who.side == "party" and extra["count"] == 1:
                self._refuse_a_namesake(who)
                self.add([who])
            else:
                self.add(self._copies(who, extra["count"]))

        fight = self._session.fight
        blank = new_combatant(fight.rules, "", fight.rules.sheet_type(), self._last_side)
        self._window.dialogs.open(Editor("Add a combatant", fight.rules, blank, newcomer_fields(fight.rules), keep))

    def edit(self) -> None:
        from gmtracker.ui.dialogs.editor import HIDDEN, Editor

        pointed = self._window.list.pointed()
        old = self._session.fight[pointed] if pointed else self._chosen()[0]

        def keep(who: Combatant, extra: dict[str, Any]) -> None:
            if who.name != old.name:
                self._refuse_a_namesake(who)
            self._window.play.perform(edits.Edit(who, extra["rolls_health"]))

        self._window.dialogs.open(
            Editor(f"Edit {old.name}", self._session.fight.rules, old, [HIDDEN], keep, in_fight=True)
        )

    def duplicate(self) -> None:
        copies: list[Combatant] = []
        for who in self._chosen():
            presence = "present" if who.presence == "present" else "reserve"
            fresh = library.combatant_from(
                self._session.fight.rules, library.template_of(who), hidden=who.hidden, presence=presence
            )
            copies += self._copies(fresh, 1, [copy.name for copy in copies])
        self.add(copies)

    def remove(self) -> None:
        self._window.play.perform(Remove(tuple(self._window.list.selected())))

    def withdraw(self, presence: Presence) -> None:
        chosen = [who.id for who in self._chosen() if presence == "reserve" or who.presence != "reserve"]
        if not chosen:
            raise Refused("Someone in reserve is already off the scene.")
        self._window.play.perform(Withdraw(tuple(chosen), presence))

    def toggle_hidden(self) -> None:
        chosen = self._chosen()
        hide = not all(who.hidden for who in chosen)
        self._window.play.perform(
            as_one_action("Hide" if hide else "Show", [edits.Hide(who.id, hide) for who in chosen])
        )

    def break_tie(self, earlier: bool) -> None:
        who = self._chosen()[0]
        if not (other := tied_with(self._session.fight, who.id, earlier)):
            raise Refused(
                f"{who.name} does not tie with anyone {'before' if earlier else 'after'} them. "
                "To act later in one round, use Delay."
            )
        self._window.play.perform(BreakTie(*(who.id, other) if earlier else (other, who.id)))

    def quick_add(self, text: str = "") -> None:
        from gmtracker.ui.dialogs.quick_add import QuickAdd

        self._window.dialogs.open(QuickAdd(self._session, self.add, text))

    def open_library(self) -> None:
        from gmtracker.ui.dialogs.library import LibraryDialog

        self._window.dialogs.open(LibraryDialog(self._session.fight.rules, self.quick_add, self.import_roster))

    def _store(self, combatants: Sequence[Combatant]) -> None:
        from gmtracker.ui.dialogs.library import store_asking

        templates = library.templates_from(combatants)
        done = partial(self._window.tell, f"In the library: {', '.join(each.name for each in templates[:20])}.")
        store_asking(self._window.dialogs.open, self._session.fight.rules, templates, done)

    def _preview(self, source: str, grids: Callable[[], list[Grid]]) -> None:
        from gmtracker.ui.dialogs.roster_import import RosterPreview, refusal_text

        rules = self._session.fight.rules
        try:
            found = roster.read(rules, grids(), library.weapons_at_hand(rules))
        except Refused as refusal:
            self._window.dialogs.open(Question("Nothing was imported", refusal_text(source, refusal)))
            return

        def to_fight() -> None:
            self.add(roster.joining(self._session.history, found.combatants))

        self._window.dialogs.open(RosterPreview(rules, source, found, to_fight, partial(self._store, found.combatants)))

    def import_roster(self, path: Path | None = None) -> None:
        if chosen := path or file_choosers.to_open(self._window, "Import a roster", file_choosers.ROSTER):
            self._preview(chosen.name, partial(spreadsheets.from_file, chosen))

    def export_roster(self) -> None:
        fight = self._session.fight

        def write(path: Path) -> None:
            roster.export(fight.rules, map(fight.__getitem__, fight.roster), path)
            self._window.tell(f"{path.name} has been written.")

        file_choosers.to_save(
            self._window, self._window.dialogs.open, "Export the roster", fight.title, file_choosers.ROSTER_OUT, write
        )

    def refresh_party(self) -> None:
        fight = self._session.fight

        def take(rested: bool) -> None:
            fresh = [
                edits.Refresh(who.id, parties.for_next_fight(fight.rules, held, rested))
                for who, held in parties.stale(fight)
            ]
            self._window.play.perform(as_one_action("Update the party", fresh))

        if not parties.stale(fight):
            raise Refused("The party here is the same as in its record.")
        if rulesets.of(fight.rules).forms.rest_question:
            answers = [("No", partial(take, False)), ("Yes", partial(take, True))]
            self._window.dialogs.open(
                Question("Take the party from its record", f"{rulesets.of(fight.rules).forms.rest_question}?", answers)
            )
        else:
            take(False)

    def commands(self) -> list[Command]:
        window, has_combatants = self._window, self._session.has_combatants

        def paste() -> None:
            self._preview("the clipboard", partial(spreadsheets.from_text, QApplication.clipboard().text()))

        return [
            Command("edit", "Edit…", "Combatant", self.edit, "E", has_combatants),
            Command("duplicate", "Duplicate", "Combatant", self.duplicate, "Ctrl+D", has_combatants),
            Command("remove", "Remove", "Combatant", self.remove, "Del", window.list.selected),
            Command("hide", "Hide from players, or show", "Combatant", self.toggle_hidden, "Shift+H", has_combatants),
            Command(
                "withdraw",
                "Put in reserve",
                "Combatant",
                partial(self.withdraw, "reserve"),
                "V",
                has_combatants,
                starts_group=True,
            ),
            Command("flee", "Flee", "Combatant", partial(self.withdraw, "fled"), "", has_combatants),
            Command("surrender", "Surrender", "Combatant", partial(self.withdraw, "surrendered"), "", has_combatants),
            Command(
                "earlier",
                "Go earlier in a tie",
                "Combatant",
                partial(self.break_tie, True),
                "Alt+Up",
                has_combatants,
                starts_group=True,
            ),
            Command(
                "later", "Go later in a tie", "Combatant", partial(self.break_tie, False), "Alt+Down", has_combatants
            ),
            Command(
                "give_turn",
                "Give them the turn",
                "Combatant",
                lambda: window.play.perform(GiveTurn(self._chosen()[0].id)),
                "",
                window.list.selected,
            ),
            Command("quick_add", "Quick add…", "Library", self.quick_add, "Q", toolbar=True),
            Command("add", "Add a new combatant…", "Library", self.new, "Shift+Q | Ins"),
            Command("library", "Open the library…", "Library", self.open_library, "Ctrl+L", starts_group=True),
            Command(
                "store",
                "Save the selected to the library",
                "Library",
                lambda: self._store(self._chosen()),
                "Ctrl+Shift+L",
                has_combatants,
            ),
            Command(
                "refresh_party", "Take the party from its record", "Library", self.refresh_party, "", has_combatants
            ),
            Command("import_roster", "Import a roster…", "Library", self.import_roster, "Ctrl+I", starts_group=True),
            Command("paste_roster", "Paste a roster…", "Library", paste, "Ctrl+V"),
            Command("export_roster", "Export the roster…", "Library", self.export_roster, "", has_combatants),
        ]
