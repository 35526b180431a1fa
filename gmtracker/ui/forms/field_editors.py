"""One editor for each kind of field."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QLineEdit,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from gmtracker.core.forms import aiming
from gmtracker.core.model.fields import Field
from gmtracker.core.text import notation
from gmtracker.ui.keyboard.keys import keys
from gmtracker.ui.widgets import text
from gmtracker.ui.widgets.basic import Button, ElidedLabel, Label, column, row, slim_button
from gmtracker.ui.widgets.inputs import Combo, NumberBox, TickList, WrappingCombo
from gmtracker.ui.widgets.search_box import SearchBox
from gmtracker.ui.widgets.theme import theme

Changed = Callable[[], None]
_NOTHING_CHECKED = object()  # not None, which can be one of the choices


class Editor:
    widget: QWidget
    has_own_label = False
    beside_label: tuple[QWidget, ...] = ()

    def value(self) -> Any:
        return None

    def set_value(self, value: Any) -> None:
        pass

    def describe(self, field: Field) -> None:
        """Take on the wording of a field that is otherwise unchanged."""

    def go_to(self, place: int) -> None:
        """To the choice whose name has been typed."""


class _Number(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self.widget = self._box = NumberBox(field.low, field.high)
        self._box.edited.connect(changed)

    def value(self) -> int | str | None:
        return self._box.typed()

    def set_value(self, value: int | str | None) -> None:
        self._box.set_value(value)

    def describe(self, field: Field) -> None:
        self._box.lineEdit().setPlaceholderText(field.blank)


class _Flag(Editor):
    has_own_label = True

    def __init__(self, field: Field, changed: Changed) -> None:
        self.widget = self._box = QCheckBox()
        self._box.clicked.connect(changed)

    def value(self) -> bool:
        return self._box.isChecked()

    def set_value(self, value: bool) -> None:
        self._box.setChecked(value)

    def describe(self, field: Field) -> None:
        self._box.setText(text.for_menu(field.label))


class _Choice(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self.widget = self._box = WrappingCombo()
        self._values: list[Any] = []
        self._choices: object = None
        self._changed = changed
        self._box.activated.connect(changed)

    def go_to(self, place: int) -> None:
        if place != self._box.currentIndex():
            self._box.setCurrentIndex(place)
            self._changed()

    def value(self) -> Any:
        return self._values[self._box.currentIndex()]

    def set_value(self, value: Any) -> None:
        self._box.setCurrentIndex(self._values.index(value))

    def describe(self, field: Field) -> None:
        if field.choices != self._choices:
            self._choices, self._values = field.choices, [value for value, _ in field.choices]
            self._box.clear()
            self._box.addItems([label for _, label in field.choices])


class _Buttons(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self._values = [value for value, _ in field.choices]
        self.widget = QWidget()
        self._group = QButtonGroup(self.widget)
        buttons = [Button(label) for _, label in field.choices]
        for index, button in enumerate(buttons):
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self._group.addButton(button, index)
        self.widget.setLayout(row(*buttons, spacing=0.2))
        # The arrow keys check a button without clicking it.
        self._group.idToggled.connect(self._toggled)
        self._changed = changed

    def _toggled(self, place: int, checked: bool) -> None:
        if checked:
            self._changed()

    def value(self) -> Any:
        checked = self._group.checkedId()
        return self._values[checked] if checked >= 0 else _NOTHING_CHECKED

    def set_value(self, value: Any) -> None:
        """A value that is none of the choices leaves them all unchecked."""
        with QSignalBlocker(self._group):
            self._group.setExclusive(False)
            for place, each in enumerate(self._values):
                self._group.button(place).setChecked(each == value)
            self._group.setExclusive(True)
        self.widget.setFocusProxy(self._group.checkedButton() or self._group.button(0))


class _Several(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self._values = [value for value, _ in field.choices]
        self.widget = self._list = TickList()
        for _, label in field.choices:
            item = QListWidgetItem(label, self._list)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setCheckState(Qt.CheckState.Unchecked)
            item.setToolTip(text.tooltip(label))
        self._list.ticked.connect(changed)
        self._field, self._changed = field, changed
        if field.candidates:
            self.beside_label = tuple(self._group_button(group) for group in aiming.GROUPS)

    def _group_button(self, group: str) -> Button:
        button = slim_button(aiming.GROUPS[group], partial(self._tick_group, group), keys.label(f"tick_{group}"))
        button.setObjectName(f"tick_{group}")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setEnabled(bool(aiming.members(self._field, group)))
        return button

    def _tick_group(self, group: str) -> None:
        members = aiming.members(self._field, group)
        self.set_value(() if group == "all" and members == self.value() else members)
        self._changed()

    def go_to(self, place: int) -> None:
        self._list.setCurrentRow(place)

    def value(self) -> tuple[Any, ...]:
        return tuple(
            value for i, value in enumerate(self._values) if self._list.item(i).checkState() == Qt.CheckState.Checked
        )

    def set_value(self, value: tuple[Any, ...]) -> None:
        for index, each in enumerate(self._values):
            self._list.item(index).setCheckState(Qt.CheckState.Checked if each in value else Qt.CheckState.Unchecked)


class _Text(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self.widget = self._line = QLineEdit()
        if field.choices:
            self.widget = combo = Combo()
            combo.addItems([label for _, label in field.choices])
            combo.setLineEdit(self._line)
            combo.setCompleter(None)  # type: ignore[arg-type]  # typing 1 must not become 10
            self._line.clear()
            combo.activated.connect(changed)
        self._line.textEdited.connect(changed)

    def value(self) -> str:
        return self._line.text()

    def set_value(self, value: str | None) -> None:
        self._line.setText(value or "")

    def describe(self, field: Field) -> None:
        self._line.setPlaceholderText(field.blank)


class _List(Editor):
    """Tags or names, typed on one line."""

    def __init__(self, field: Field, changed: Changed) -> None:
        self._field = field
        self.widget = self._line = QLineEdit()
        self._line.textEdited.connect(changed)

    def value(self) -> tuple[str, ...]:
        return notation.read_list(self._field, self._line.text())

    def set_value(self, value: tuple[str, ...]) -> None:
        self._line.setText(", ".join(notation.write_value(self._field, (each,)) for each in value))

    def describe(self, field: Field) -> None:
        self._line.setPlaceholderText(field.blank)


class _Search(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        meanings = {name: field.meanings.get(name, "") for name, _ in field.choices}
        self.widget = self._box = SearchBox(meanings, folded=field.optional)
        self._box.edited.connect(changed)

    def value(self) -> str:
        return self._box.line.text()

    def set_value(self, value: str) -> None:
        self._box.line.setText(value)

    def describe(self, field: Field) -> None:
        self._box.line.setPlaceholderText(field.blank)
        self._box.line.setAccessibleName(field.label)


class _Notes(Editor):
    def __init__(self, field: Field, changed: Changed) -> None:
        self.widget = self._box = QPlainTextEdit()
        self._box.setTabChangesFocus(True)
        self._box.setFixedHeight(theme.px(3.2))
        self._box.setPlaceholderText(field.blank)
        self._box.textChanged.connect(changed)

    def value(self) -> str:
        return self._box.toPlainText()

    def set_value(self, value: str) -> None:
        self._box.blockSignals(True)
        self._box.setPlainText(value)
        self._box.blockSignals(False)


class _Table(Editor):
    """A number for each key. Where one number may stand for them all, there is a box for that too."""

    def __init__(self, field: Field, changed: Changed) -> None:
        self._changed = changed
        self._boxes = {key: NumberBox(field.low, field.high) for key, _ in field.choices}
        self._all = NumberBox(field.low, field.high) if isinstance(field.default, int) else None
        labelled = [(label, self._boxes[key]) for key, label in field.choices]
        for box in self._boxes.values():
            box.edited.connect(self._one_edited)
        if self._all:
            self._all.edited.connect(self._all_edited)
            labelled.insert(0, ("All over", self._all))
        for label, box in labelled:
            box.setAccessibleName(f"{field.label}: {label}")
        self.widget = QWidget()
        self.widget.setLayout(
            row(*(column(ElidedLabel(label, "small", "faint"), box, spacing=0.1) for label, box in labelled))
        )

    def _all_edited(self) -> None:
        for box in self._boxes.values():
            box.set_value(self._all.typed() if self._all else None)
        self._changed()

    def _one_edited(self) -> None:
        if self._all:
            value = self.value()
            self._all.set_value(None if isinstance(value, dict) else value)
        self._changed()

    def value(self) -> int | str | dict[str, int | str]:
        numbers = {key: box.typed() or 0 for key, box in self._boxes.items()}
        if self._all and len(set(numbers.values())) == 1:
            return next(iter(numbers.values()))
        return {key: number for key, number in numbers.items() if number}

    def set_value(self, value: int | str | dict[str, int | str]) -> None:
        for key, box in self._boxes.items():
            box.set_value(value.get(key) if isinstance(value, dict) else value)
        if self._all:
            self._all.set_value(None if isinstance(value, dict) else value)


class _Words(Editor):
    has_own_label = True

    def __init__(self, field: Field, changed: Changed) -> None:
        if field.kind == "remark":
            self._label = Label(tone="info")
        else:
            self._label = Label(font="bold", tone="bad" if field.kind == "warning" else "plain")
        self.widget = self._label

    def describe(self, field: Field) -> None:
        self._label.setText(field.label)


EDITORS: dict[str, Callable[[Field, Changed], Editor]] = {
    "number": _Number,
    "flag": _Flag,
    "choice": _Choice,
    "buttons": _Buttons,
    "several": _Several,
    "text": _Text,
    "code": _Text,
    "notes": _Notes,
    "table": _Table,
    "heading": _Words,
    "remark": _Words,
    "warning": _Words,
    "words": _List,
    "names": _List,
    "search": _Search,
}
