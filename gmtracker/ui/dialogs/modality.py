"""Makes a dialog inside the window modal to screen readers: it says that it is, and what it covers is out of reach."""

from PySide6.QtGui import QAccessible, QAccessibleInterface
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import isValid

from gmtracker.ui.dialogs.base import Dialog

_registered: list[QAccessibleWidget] = []  # Qt deletes each with its widget, and Python must not do so first


def _register(interface: QAccessibleWidget, widget: QWidget) -> None:
    QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(QAccessible.queryAccessibleInterface(widget)))
    QAccessible.registerAccessibleInterface(interface)
    _registered[:] = [*filter(isValid, _registered), interface]


class _AccessibleDialog(QAccessibleWidget):
    def state(self) -> QAccessible.State:
        state = super().state()
        state.modal = True  # type: ignore[attr-defined]
        return state


class _AccessibleHost(QAccessibleWidget):
    def _reachable(self) -> list[QWidget]:
        shown = [child for child in self.object().children() if isinstance(child, QWidget) and not child.isHidden()]
        dialogs: list[QWidget] = [child for child in shown if isinstance(child, Dialog)]
        return dialogs[-1:] or shown

    def childCount(self) -> int:
        return len(self._reachable())

    def child(self, index: int) -> QAccessibleInterface | None:  # type: ignore[override]
        reachable = self._reachable()
        return QAccessible.queryAccessibleInterface(reachable[index]) if 0 <= index < len(reachable) else None

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return next((place for place, each in enumerate(self._reachable()) if child and each is child.object()), -1)


def opening(dialog: Dialog) -> None:
    """Before it is shown."""
    if not QAccessible.isActive():
        return
    host = dialog.parentWidget()
    if host and not isinstance(QAccessible.queryAccessibleInterface(host), _AccessibleHost):
        _register(_AccessibleHost(host), host)
    _register(_AccessibleDialog(dialog, QAccessible.Role.Dialog), dialog)
