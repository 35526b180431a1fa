"""The routine of a sheet that is being edited, put together from its weapons."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gmtracker.core.model.values.limits import MAX_LISTED
from gmtracker.ui.dialogs.roster.item_list import list_button, sheet_list
from gmtracker.ui.widgets.basic import ElidedLabel, column, row
from gmtracker.ui.widgets.inputs import Combo


class RoutineList(QWidget):
    edited = Signal()

    def __init__(self, blows: Sequence[str]) -> None:
        super().__init__()
        self._blows = list(blows)
        self._weapons: list[str] = []
        self.weapon = Combo()
        self.weapon.setObjectName("routine weapon")
        self.weapon.setAccessibleName("Weapon of the next blow")
        self.weapon.setMinimumContentsLength(16)
        self.list = sheet_list("Routine")
        self._hint = ElidedLabel(font="small", tone="faint")
        self._add_button = list_button("Add a blow", self._add)
        self._for_current = [list_button("Remove", self._remove), list_button("Make first", self._make_first)]
        tools = row(self.weapon, self._add_button, self._hint, *self._for_current, spacing=0.3)
        tools.setStretch(2, 1)
        self.setLayout(column(tools, self.list, spacing=0.25))
        self._show(0)

    def items(self) -> tuple[str, ...]:
        return tuple(self._blows)

    def offer(self, weapons: Sequence[str]) -> None:
        if list(weapons) != self._weapons:
            self._weapons = list(weapons)
            self.weapon.clear()
            self.weapon.addItems(self._weapons)
            self._show(self.list.currentRow())

    def rename(self, old: str, new: str) -> None:
        blows = [new if name.casefold() == old.casefold() else name for name in self._blows]
        self._set(blows, self.list.currentRow())

    def _add(self) -> None:
        self._set([*self._blows, self._weapons[self.weapon.currentIndex()]], len(self._blows))

    def _remove(self) -> None:
        place = self.list.currentRow()
        self._set([*self._blows[:place], *self._blows[place + 1 :]], min(place, len(self._blows) - 2))

    def _make_first(self) -> None:
        blows = list(self._blows)
        blows.insert(0, blows.pop(self.list.currentRow()))
        self._set(blows, 0)

    def _set(self, blows: list[str], current: int) -> None:
        self._blows = blows
        self._show(current)
        self.edited.emit()

    def _show(self, current: int) -> None:
        self.list.clear()
        self.list.addItems([f"{number}. {name}" for number, name in enumerate(self._blows, 1)])
        self.list.setCurrentRow(current)
        self._hint.setText("The blows of a full turn, in order." if self._weapons else "Give them weapons first.")
        self._add_button.setEnabled(bool(self._weapons) and len(self._blows) < MAX_LISTED)
        for button in self._for_current:
            button.setEnabled(bool(self._blows))
