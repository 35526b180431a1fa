"""Finding a combatant by typing in a box or a list of them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from gmtracker.core.forms.aiming import find_by_name
from gmtracker.core.model.fields import Field

_MOVING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class NameFinder(QObject):
    """Takes the letters typed in the widgets that it filters, so that none of them is a command."""

    def __init__(self, parent: QWidget, field: Field, go_to: Callable[[int], None], tell: Callable[[], None]) -> None:
        super().__init__(parent)
        self.field, self._go_to, self._tell = field, go_to, tell
        self.typed = ""
        self.found = True

    def _is_typing(self, key: QKeyEvent) -> bool:
        if key.key() == Qt.Key.Key_Space:  # it ticks in a list, and opens a box
            return bool(self.typed) and self.field.kind == "choice"
        held = key.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        return bool(key.text()) and key.text().isprintable() and not held

    def _search(self, typed: str) -> None:
        place = find_by_name(self.field, typed) if typed else None
        self.typed, self.found = typed, place is not None or not typed
        if place is not None:
            self._go_to(place)
        self._tell()

    def _press(self, key: QKeyEvent) -> bool:
        if self._is_typing(key):
            self._search(self.typed + key.text())
            return True
        if key.key() == Qt.Key.Key_Backspace:
            self._search(self.typed[:-1])
            return True
        if not self.found and key.key() in (*_ENTER, Qt.Key.Key_Space):  # or it would take the wrong one
            return True
        if self.typed and key.key() in _MOVING:
            self._search("")
        return False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self.typed:
            self._search("")
        elif isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride and self._is_typing(event):
                event.accept()
                return True
            return event.type() == QEvent.Type.KeyPress and self._press(event)
        return False
