"""A field for each roll that the rules have reached."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from gmtracker import rulesets
from gmtracker.core.engine.step import Encounter
from gmtracker.core.engine.table_dice import DECLINE, RollKey, TableDice, read_faces
from gmtracker.core.forms import aiming
from gmtracker.core.model.effect_facts import BlowBegun
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.values.dice import ROLLED_ON_JOINING, Dice, Roll, RollRequest
from gmtracker.core.model.values.formatting import isolated, minus, signed
from gmtracker.core.model.values.limits import Refused
from gmtracker.core.text import narration
from gmtracker.ui.dialogs.actions.die_faces import DieFaces
from gmtracker.ui.keyboard.keys import keys
from gmtracker.ui.widgets.basic import Button, ElidedLabel, Label, column, row
from gmtracker.ui.widgets.inputs import is_for_the_dialog
from gmtracker.ui.widgets.theme import theme

_MAX_ROWS = 60  # of a crowd's rolls the earliest are left to the outcome below
_MAX_APP_ROLLS = 8


def _how_to(request: RollRequest) -> str:
    enter = keys.label("Enter")
    needs = "" if request.at_most is None else f"Needs {minus(request.at_most)} or less. "
    if request.offer:
        return f"{request.offer} {needs}".strip()
    return f"{needs}Type {'the total or the faces' if request.dice.count > 1 else 'it'}, or press {enter} to roll."


class DieField(QLineEdit):
    def event(self, event: QEvent) -> bool:
        if is_for_the_dialog(event):
            return False
        return super().event(event)


class DieRow(QWidget):
    def __init__(self, request: RollRequest, edited: Callable[["DieRow"], None]) -> None:
        super().__init__()
        self.request = request
        self.blow = 1  # of a routine
        self.field = DieField()
        self.field.setObjectName(request.purpose)
        self.field.setFixedWidth(theme.px(5.5))
        self.field.textEdited.connect(lambda: edited(self))
        self.field.editingFinished.connect(self.flag_if_wrong)
        self.label, self.verdict = ElidedLabel(), Label()
        self.label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        layout = row(self.label, self.field, self.verdict, spacing=0.6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        if request.offer:
            layout.addWidget(Button("Decline", self._decline, DECLINE))

    def _decline(self) -> None:
        self.field.setFocus()
        self.field.selectAll()
        self.field.insert(DECLINE)

    def typed(self) -> tuple[tuple[int, ...] | None, str]:
        """The faces, or else what is wrong with them."""
        if not self.field.text().strip():
            return None, ""
        try:
            return read_faces(self.field.text(), self.request), ""

        except Refused as refusal:
            return None, str(refusal)

    def flag_if_wrong(self) -> bool:
        if problem := self.typed()[1]:
            self.verdict.show_text(problem, "bad")
        self.mark(bool(problem))
        return bool(problem)

    def mark(self, wrong: bool) -> None:
        if wrong != bool(self.field.property("wrong")):
            self.field.setProperty("wrong", wrong)
            self.field.style().polish(self.field)


def _label(fight: Encounter, request: RollRequest, name_roller: bool, name_subject: bool) -> str:
    purpose = rulesets.of(fight.rules).display.dice_labels.get(request.purpose, f"{request.purpose.capitalize()} roll")
    dice = str(Dice(request.dice.count, request.dice.sides)) + (
        f", then {signed(request.dice.flat)}" if request.dice.flat else ""
    )
    people = [
        isolated(fight[who].name)
        for who, named in ((request.roller, name_roller), (request.about, name_subject))
        if named and who in fight.combatants
    ]
    return f"{' → '.join(dict.fromkeys(people))}: {purpose.lower()}, {dice}" if people else f"{purpose}, {dice}"


def _blows_of(rolls: Sequence[Roll | None], facts: Sequence[Fact]) -> list[BlowBegun | None]:
    """The blow of a routine that each roll is for. One that no fact tells of yet goes with what comes after it."""
    blow, by_roll = None, {}
    for fact in facts:
        if isinstance(fact, BlowBegun):
            blow = fact
        for told in fact.dice_rolled():
            by_roll[id(told)] = blow
    blows = []
    for roll in reversed(rolls):
        blow = by_roll.get(id(roll), blow)
        blows.append(blow)
    return blows[::-1]


class DiceRows(QWidget):
    def __init__(self, dice: TableDice, changed: Callable[[], None]) -> None:
        super().__init__()
        self._dice, self._changed = dice, changed
        self.rows: dict[RollKey, DieRow] = {}
        self._layout = column(spacing=0.25)
        self.setLayout(self._layout)
        self.faces = DieFaces()  # the dialog places it, where it never scrolls away
        self.faces.rolled.connect(self._face_clicked)
        self._served: RollKey | None = None

    def serve_faces(self) -> None:
        """They are for the die with the cursor, or the one that is wanted, or else the same as before."""
        die = self.focused() or self.pending() or (self.rows.get(self._served) if self._served else None)
        self._served = next((slot for slot, each in self.rows.items() if each is die), None)
        if die and self._served:
            self.faces.serve(self._served, die.request.dice, self._dice.faces.get(self._served, ()))
        else:
            self.faces.serve(None, Dice(0, 0), ())

    def _face_clicked(self, typed: str) -> None:
        if self._served:
            die = self.rows[self._served]
            die.field.setText(typed)
            self._edited(die)

    def target_fields(self, die: DieRow) -> list[str]:
        """The names that the field for this die's target may have. A defender's die goes with the attack before it."""
        rows = list(self.rows.values())
        rollers = [each.request.roller for each in reversed(rows[: rows.index(die) + 1])]
        return [*map(aiming.attacker_field, rollers), aiming.blow_field(die.blow)]

    def _edited(self, die: DieRow) -> None:
        slot = next(slot for slot, each in self.rows.items() if each is die)
        if (faces := die.typed()[0]) is not None:
            self._dice.faces[slot] = faces
        else:
            self._dice.faces.pop(slot, None)
        die.mark(False)
        self._changed()
        if not re.fullmatch(r"[0-9 ,+]*", die.field.text()):  # no further key could make it a roll
            die.flag_if_wrong()

    def show_rolls(self, fight: Encounter, facts: Sequence[Fact], actor: str | None) -> None:
        asked = list(self._dice.asked.items())
        by_the_app = {slot for slot, (request, _) in asked if self._dice.app_rolls(request)}
        hidden = {slot for slot, (request, _) in asked if request.purpose in ROLLED_ON_JOINING}
        if len(by_the_app) > _MAX_APP_ROLLS:
            hidden |= by_the_app
        asked = [(slot, rolled) for slot, rolled in asked if slot not in hidden][-_MAX_ROWS:]

        verdicts = {id(fact.dice_rolled()[-1]): fact for fact in facts if fact.dice_rolled()}
        several_subjects = len({request.about for _, (request, _) in asked} - {""}) > 1
        several_rollers = len({request.roller for _, (request, _) in asked}) > 1
        names = {who.id: who.name for who in fight.combatants.values()}
        blows = _blows_of([roll for _, (_, roll) in asked], facts)
        old, self.rows = self.rows, {}
        for place, (slot, (request, roll)) in enumerate(asked):
            die = old.pop(slot) if slot in old else DieRow(request, self._edited)
            self.rows[slot] = die
            if self._layout.indexOf(die) != place:
                self._layout.insertWidget(place, die)
                die.show()
            die.request = request
            die.blow = begun.number if (begun := blows[place]) else 1
            label = _label(fight, request, several_rollers or request.roller != actor, several_subjects)
            if (blow := blows[place]) and blow.actor == request.roller:
                label = f"{blow.number}. {isolated(blow.weapon)} · {label}"
            die.label.setText(label)
            die.field.setAccessibleName(die.label.text())
            self._show_roll(die, roll, fight, verdicts.get(id(roll)), names)
        widest = max((die.label.sizeHint().width() for die in self.rows.values()), default=0)
        for die in self.rows.values():
            die.label.setFixedWidth(max(theme.px(9), min(theme.px(23), widest + 4)))
        for die in old.values():
            self._layout.removeWidget(die)
            die.hide()
            die.deleteLater()
        self.setVisible(bool(self.rows))
        self.serve_faces()

    def _show_roll(
        self, die: DieRow, roll: Roll | None, fight: Encounter, fact: Fact | None, names: narration.Names
    ) -> None:
        # The app's own roll is not written over what the GM is typing in its place.
        faces, problem = die.typed()
        being_corrected = bool(problem) or (die.field.hasFocus() and die.field.isModified())
        if roll and faces != roll.faces and not being_corrected:
            die.field.setText(" ".join(map(str, roll.faces)))
        if problem and die.field.property("wrong"):
            return
        if fact:
            wording = fact.wording
            die.verdict.show_text(narration.fill(wording.verdict, fact, names) or " ", wording.tone)
        elif roll:
            die.verdict.show_text(" " if roll.faces else "Declined.", "faint")
        else:
            die.verdict.show_text(_how_to(die.request), "warn" if die.request.offer else "faint")

    def pending(self) -> DieRow | None:
        return next((self.rows.get(slot) for slot, (_, roll) in self._dice.asked.items() if roll is None), None)

    def focused(self) -> DieRow | None:
        return next((die for die in self.rows.values() if die.field.hasFocus()), None)

    def first_wrong(self) -> DieRow | None:
        return next((die for die in self.rows.values() if die.flag_if_wrong()), None)

    def finish_typing(self) -> None:
        """The GM has finished typing, so the app's rolls may fill the empty fields."""
        for die in self.rows.values():
            die.field.setModified(False)


def focus_die(die: DieRow) -> None:
    die.field.setFocus(Qt.FocusReason.TabFocusReason)
    die.field.selectAll()
