"""The log's view."""

from functools import lru_cache

from PySide6.QtCore import QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QStyledItemDelegate, QStyleOptionViewItem

from gmtracker.ui.panels.initiative.model import Index
from gmtracker.ui.panels.initiative.view import RowsView
from gmtracker.ui.panels.log_model import Line, LogModel
from gmtracker.ui.widgets.basic import draw_text
from gmtracker.ui.widgets.theme import theme

_MARGIN, _GAP = 12, 4
_WRAP = Qt.TextFlag.TextWordWrap.value


@lru_cache(maxsize=4096)
def _height(text: str, font: str, width: int, em: int) -> int:
    """`em` is there to tell the cache when the text size has changed."""
    metrics = theme.metrics[font]
    if metrics.horizontalAdvance(text) < width - 2 and "\n" not in text:
        return metrics.height() if text else 0
    return metrics.boundingRect(QRect(0, 0, width, 0), _WRAP, text).height()


def _heights(line: Line, width: int) -> tuple[int, int]:
    return _height(line.paragraph.text, "body", width, theme.em), _height(
        line.paragraph.detail, "small", width, theme.em
    )


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "LogView") -> None:
        super().__init__(view)
        self._view, self._model = view, view.lines

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line = self._model.lines[index.row()]
        whole: QRect = option.rect  # type: ignore[attr-defined]
        if self._view.selectionModel().isSelected(index):
            painter.fillRect(whole, theme.colour["selected"])
        rect = whole.adjusted(_MARGIN, _GAP, -_MARGIN, 0)
        if line.entry < 0:
            title = f"{'▾' if line.is_open else '▸'} {line.paragraph.text}"
            draw_text(painter, QRectF(rect.adjusted(0, -_GAP, 0, 0)), title, "bold", "faint")
            return
        tall = _heights(line, rect.width())[0]
        for text, font, tone, top in (
            (line.paragraph.text, "body", "plain", 0),
            (line.paragraph.detail, "small", "faint", tall),
        ):
            painter.setFont(theme.font[font])
            painter.setPen(theme.colour[tone])
            painter.drawText(rect.adjusted(0, top, 0, 0), _WRAP, text)


class LogView(RowsView):
    def __init__(self) -> None:
        super().__init__("Log, newest first")
        self.lines = LogModel(self)
        self.setModel(self.lines)
        self.setItemDelegate(_Delegate(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that wrapping never changes with it
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.lines.rowsAboutToBeRemoved.connect(self.selectionModel().clear)
        self._has_width = False  # until it is first shown
        self.lines.rowsInserted.connect(self._measure)
        self.clicked.connect(self._toggle)

    def _measure(self, parent: QModelIndex, first: int, last: int) -> None:
        if not self._has_width:
            return
        width = self.viewport().width() - 2 * _MARGIN
        for place in range(first, last + 1):
            self.setRowHeight(place, sum(_heights(self.lines.lines[place], width)) + 2 * _GAP)

    def restyle(self) -> None:
        self._measure(QModelIndex(), 0, len(self.lines.lines) - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._has_width or event.size().width() != event.oldSize().width():
            self._has_width = True
            self.restyle()

    def selected_entry(self) -> int:
        rows = self.selectionModel().selectedRows()
        return self.lines.lines[rows[0].row()].entry if rows else -1

    def _toggle(self, index: QModelIndex) -> None:
        place = index.row()
        self.lines.toggle(place)
        self.selectRow(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy) and current.isValid():
            QApplication.clipboard().setText(current.data())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and current.isValid():
            self._toggle(current)
            self.doubleClicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)
