"""The view of the initiative list."""

from PySide6.QtCore import QItemSelectionModel, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from gmtracker.core.engine.step import Encounter
from gmtracker.ui.panels.initiative_delegate import InitiativeDelegate, chips_in
from gmtracker.ui.panels.initiative_model import InitiativeModel
from gmtracker.ui.widgets.basic import LEFT
from gmtracker.ui.widgets.theme import theme


class RowsView(QTableView):
    """A table that is used as a list of rows, whose heights it is told rather than asking for each."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setViewport(QWidget())  # to wrap one of Qt's own making, PySide would first load every kind of widget
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and one that is disabled must not move the selection."""


class InitiativeView(RowsView):
    counter_clicked = Signal(str, str, int)  # whose, its name, and the amount to spend

    def __init__(self, fight: Encounter) -> None:
        super().__init__("Initiative list")
        self.rows = InitiativeModel(fight, self)
        self._delegate = InitiativeDelegate(self.rows, self)
        self.setModel(self.rows)
        self.setItemDelegate(self._delegate)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMouseTracking(True)
        self._on_counter = False  # the last press was, so it selects nothing
        self.rows.modelReset.connect(self._fit_columns)
        self.restyle()

    def set_compact(self, compact: bool) -> None:
        self._delegate.compact = compact
        self.restyle()

    def restyle(self) -> None:
        self._delegate.restyle()
        self.verticalHeader().setDefaultSectionSize(self._delegate.row_height())
        self._fit_columns()
        self.viewport().update()

    def height_for(self, rows: int) -> int:
        return self.horizontalHeader().height() + rows * self._delegate.row_height()

    def _fit_columns(self) -> None:
        digit = theme.metrics["body"].horizontalAdvance("0")
        title_width = theme.metrics["bold"].horizontalAdvance
        widths = [max(round(column.width * digit), title_width(column.title) + 14) for column in self.rows.columns]
        for section in (0, -1):  # names and conditions give way before the list scrolls sideways
            widths[section] = max(13 * digit, widths[section] - max(0, sum(widths) - self.viewport().width()))
        spare, whole = max(0, self.viewport().width() - sum(widths)), sum(widths)
        widths = [width + spare * 2 // 3 * width // whole for width in widths]
        widths[-1] = max(widths[-1], self.viewport().width() - sum(widths[:-1]))
        for section, width in enumerate(widths):
            self.setColumnWidth(section, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def follow(self, fight: Encounter) -> None:
        before = self.rows.fight
        leaving = [who for who in self.selected() if who not in fight.combatants]
        if leaving:  # or Qt would select a neighbour, and the next command would hit the wrong one
            self.selectionModel().clear()
        self.rows.follow(fight)
        if fight.turn and (fight.turn, fight.id) != (before.turn, before.id):
            self.show_row(fight.turn)

    def show_row(self, who: str | None) -> None:
        self.scrollTo(self.rows.index(self.rows.place_of(who), 0))

    def selected(self) -> list[str]:
        # From the ranges, because selectedRows() asks the model about every cell.
        ranges = [part for part in self.selectionModel().selection() if part.isValid()]  # type: ignore[attr-defined]
        places = {place for part in ranges for place in range(part.top(), part.bottom() + 1)}

        return [self.rows.rows[place].who.id for place in sorted(places)]

    def current_id(self) -> str | None:
        """Of those selected, the one that the cursor is on."""
        selected, place = self.selected(), self.currentIndex().row()
        current = self.rows.rows[place].who.id if 0 <= place < len(self.rows.rows) else None
        return current if current in selected else next(iter(selected), None)

    def select(self, who: str) -> None:
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
        self.selectionModel().setCurrentIndex(self.rows.index(self.rows.place_of(who), 0), flags)

    def _counter_at(self, point: QPointF) -> tuple[str, str] | None:
        """Whose it is, and its name."""
        index = self.indexAt(point.toPoint())
        if index.isValid():
            for chip, pill in chips_in(self.rows.cells(index.row())[index.column()], self.visualRect(index)):
                if chip.counter and pill.contains(point):
                    return self.rows.rows[index.row()].who.id, chip.counter
        return None

    def _click_counter(self, event: QMouseEvent) -> bool:
        counter = self._counter_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        self._on_counter = counter is not None
        if counter:
            gives_back = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.counter_clicked.emit(*counter, -1 if gives_back else 1)
        return counter is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._click_counter(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a counter it is a second click, and opens no editor."""
        after_counter = self._on_counter
        if not self._click_counter(event) and not after_counter:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_counter = self._counter_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over_counter else Qt.CursorShape.ArrowCursor)
        if not self._on_counter:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._on_counter:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selected():
            self.clearSelection()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.rows.rows and not self.selected():
            self.select(self.rows.fight.turn or self.rows.rows[0].who.id)
        else:
            super().keyPressEvent(event)

    def selectionCommand(self, index: object, event: object = None) -> QItemSelectionModel.SelectionFlag:
        # A click in the margin adds to the selection, so that several can be picked without a keyboard.
        if (
            isinstance(event, QMouseEvent)
            and event.button() == Qt.MouseButton.LeftButton
            and event.position().x() < theme.px(2)
        ):
            flag = QItemSelectionModel.SelectionFlag
            return flag.Toggle | flag.Rows if event.type() == event.Type.MouseButtonPress else flag.NoUpdate
        return super().selectionCommand(index, event)  # type: ignore[arg-type]
