"""The weapons or spells of a sheet that is being edited."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from gmtracker.core.model.fields import Field, require_unique_names
from gmtracker.core.model.limits import MAX_LISTED, Refused
from gmtracker.core.text.notation import quote, split_items
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.dialogs.record_form import ItemDialog
from gmtracker.ui.widgets.basic import STRETCH, Button, Label, column, row
from gmtracker.ui.widgets.inputs import Combo
from gmtracker.ui.widgets.theme import theme


class ItemList(QWidget):
    def __init__(
        self, dialog: Dialog, field: Field, items: Sequence[Any], known: Sequence[Any], read: Callable[[str], Any]
    ) -> None:
        super().__init__()
        self._dialog, self._field, self._read = dialog, field, read
        # Each with the text that it was typed as, because a weapon's bonus follows the sheet while that is edited.
        self._items: list[tuple[Any, str]] = [(item, "") for item in items]
        self.list = QListWidget()
        self.list.setAccessibleName(field.label)
        self.list.setFixedHeight(theme.px(4.2))
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemDoubleClicked.connect(lambda: self._edit(self.list.currentRow()))
        self.typed = QLineEdit()
        self.picker = Combo()
        for item in known:
            self.picker.addItem(str(item), item.name)
        self.picker.setProperty("listless", not known)
        self.picker.setLineEdit(self.typed)
        self.picker.setCompleter(None)  # type: ignore[arg-type]
        self.picker.setAccessibleName(f"Add to {field.label.lower()}")
        self.picker.activated.connect(self._picked)
        self.typed.clear()
        self.typed.setPlaceholderText(f"{'Pick one, or type' if known else 'Type'}: {field.hint}")
        buttons = [
            Button("New…", lambda: self._edit(-1)),
            Button("Edit…", lambda: self._edit(self.list.currentRow())),
            Button("Remove", self._remove),
            Button("Make first", self._make_first),
        ]
        for button in buttons:
            button.slim = True
        title = Label(field.label, "small", "faint")
        self.setLayout(column(title, self.picker, self.list, row(*buttons, STRETCH, spacing=0.3), spacing=0.2))
        self._show()

    def _picked(self, place: int) -> None:
        """A pick in the pop-up adds at once. The arrow keys alone only fill the field, for Enter to add."""
        self.typed.setText(quote(self.picker.itemData(place)))  # by name, so that it gets the wielder's bonus
        if self.picker.popped_up:
            self._dialog.attempt(self.add_typed)

    def add_typed(self) -> None:
        """All that is typed, or none of it."""
        texts = split_items(self._field.item_type, self.typed.text())
        if texts:
            items = [*self._items, *((self._read(text), text) for text in texts)]
            self._set_items(items, len(items) - 1)
            self.typed.clear()

    def _put(self, place: int, item: Any) -> None:
        """In place of the one that is there, or at the end if `place` is negative."""
        if place < 0:
            place = len(self._items)
        self._set_items([*self._items[:place], (item, ""), *self._items[place + 1 :]], place)

    def _set_items(self, items: list[tuple[Any, str]], current: int) -> None:
        require_unique_names(tuple(each for each, _ in items), self._field.label.lower())
        if len(items) > MAX_LISTED:
            raise Refused(f"A sheet holds {MAX_LISTED} {self._field.label.lower()} at most")
        self._items = items
        self._dialog.show_problem("")
        self._show(current)

    def _edit(self, place: int) -> None:
        item = self._items[place][0] if place >= 0 else None
        self._dialog.open_another(ItemDialog(self._field.item_type, item, lambda new: self._put(place, new)))

    def _remove(self) -> None:
        place = self.list.currentRow()
        if place >= 0:
            del self._items[place]
            self._show(min(place, len(self._items) - 1))

    def _make_first(self) -> None:
        place = self.list.currentRow()
        if place > 0:
            self._items.insert(0, self._items.pop(place))
            self._show(0)

    def _show(self, current: int = 0) -> None:
        self.list.clear()
        self.list.addItems([str(item) for item in self.items()])
        self.list.setCurrentRow(current)

    def follow_sheet(self) -> None:
        with suppress(Refused):  # the sheet is half typed
            self._items = [(self._read(text) if text else item, text) for item, text in self._items]
            self._show(self.list.currentRow())

    def items(self) -> tuple[Any, ...]:
        return tuple(item for item, _ in self._items)
