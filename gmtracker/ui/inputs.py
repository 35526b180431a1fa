"""Input widgets that behave better at the table than Qt's own."""

import re
from typing import Any

from PySide6.QtCore import QEvent, QRegularExpression, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QListView,
    QListWidget,
    QListWidgetItem,
)

from gmtracker.ui.theme import theme


def leaves_letters_alone(event: QEvent) -> bool:
    """Fields that take no letters let a dialog's single-letter keys through."""
    if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
        return event.text().isalpha() and event.modifiers() == Qt.KeyboardModifier.NoModifier
    return False


class NumberBox(QAbstractSpinBox):
    """Unlike QSpinBox it can be empty, and it never turns a number that is out of range into another."""

    edited = Signal()

    def __init__(self, low: int, high: int) -> None:
        super().__init__()
        self.low, self.high = low, high
        self._validator = QRegularExpressionValidator(QRegularExpression("[+−-]?[0-9]{0,8}"), self)
        self.lineEdit().textEdited.connect(self.edited)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def value(self) -> int | None:
        typed = self.text().replace("−", "-")
        return int(typed) if re.search("[0-9]", typed) else None

    def set_value(self, value: int | None) -> None:
        self.lineEdit().setText("" if value is None else str(value))

    def validate(self, typed: str, position: int) -> Any:
        return self._validator.validate(typed, position)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        shown = self.lineEdit().placeholderText()
        start = self.value() if self.text() else int(shown) if shown.isdecimal() else 0
        self.set_value(max(self.low, min(self.high, (start or 0) + steps)))
        self.selectAll()
        self.edited.emit()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(5), theme.metrics["body"].height() + 13)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(3), self.sizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()

    def event(self, event: QEvent) -> bool:
        return False if leaves_letters_alone(event) else super().event(event)


class Combo(QComboBox):
    popped_up = False

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(theme.px(40), self.view().sizeHintForColumn(0) + theme.px(2)))
        self.popped_up = True
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        QTimer.singleShot(0, self, lambda: setattr(self, "popped_up", False))  # after the pick has been signalled

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a long dialog must not change what passes under the pointer."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class TickList(QListWidget):
    """Names in columns. A click anywhere on one, or Space, ticks it."""

    ticked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._tick)
        self.itemDoubleClicked.connect(self._tick)

    def _tick(self, item: QListWidgetItem) -> None:
        item.setCheckState(
            Qt.CheckState.Unchecked if item.checkState() == Qt.CheckState.Checked else Qt.CheckState.Checked
        )
        self.ticked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentRow() >= 0:
            self._tick(self.currentItem())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        items = [self.item(index) for index in range(self.count())]
        room = self.width() - theme.px(1.8)
        widest = max(theme.metrics["body"].horizontalAdvance(item.text()) for item in items) + theme.px(1.8)
        columns, line = max(2, min(3, room // widest)), theme.px(1.45)
        for item in items:
            item.setSizeHint(QSize(room // columns, line))
        self.setFixedHeight(line * min(5, -(-len(items) // columns)) + 12)
