"""Makes a dialog inside the window modal to screen readers: it says that it is, and what it covers is out of reach."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible, QAccessibleEvent, QAccessibleInterface
from PySide6.QtWidgets import QAccessibleWidget, QWidget

from gmtracker.ui.dialogs.base import Dialog


class DialogHost(QWidget):
    """Holds the window's contents, and the dialogs over them."""

    def reachable(self) -> list[QWidget]:
        shown = [child for child in self.children() if isinstance(child, QWidget) and not child.isHidden()]
        dialogs: list[QWidget] = [child for child in shown if isinstance(child, Dialog)]
        return dialogs[-1:] or shown


class _AccessibleDialog(QAccessibleWidget):
    def state(self) -> QAccessible.State:
        state = super().state()
        state.modal = True  # type: ignore[attr-defined]
        return state


class _AccessibleHost(QAccessibleWidget):
    def _reachable(self) -> list[QWidget]:
        host = self.object()
        return host.reachable() if isinstance(host, DialogHost) else []

    def childCount(self) -> int:
        return len(self._reachable())

    def child(self, index: int) -> QAccessibleInterface | None:  # type: ignore[override]
        reachable = self._reachable()
        return QAccessible.queryAccessibleInterface(reachable[index]) if 0 <= index < len(reachable) else None

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return next((place for place, each in enumerate(self._reachable()) if child and each is child.object()), -1)


def _interface_for(class_name: str, target: QObject) -> QAccessibleInterface | None:
    if isinstance(target, Dialog):
        return _AccessibleDialog(target, QAccessible.Role.Dialog)
    return _AccessibleHost(target) if isinstance(target, DialogHost) else None


def tell_of(dialog: Dialog, is_open: bool) -> None:
    if QAccessible.isActive():
        kind = QAccessible.Event.DialogStart if is_open else QAccessible.Event.DialogEnd
        QAccessible.updateAccessibility(QAccessibleEvent(dialog, kind))


QAccessible.installFactory(_interface_for)
