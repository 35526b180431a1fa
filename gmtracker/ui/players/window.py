"""The players' screen, for a television or projector. It is only ever given what the players' filter lets through."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gmtracker.reports.players.view import PlayersView
from gmtracker.ui.keyboard.keys import keys
from gmtracker.ui.players import board
from gmtracker.ui.players.cards import conditions_of


class PlayersWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Players' screen — GM Tracker")
        self.setAccessibleName("Players' screen")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumSize(320, 180)
        self.resize(960, 540)
        self.view = PlayersView()

    def present(self, view: PlayersView) -> None:
        if view != self.view:
            self.view = view
            rows = (" ".join(filter(None, (r.name, r.health, r.numbers, conditions_of(r)))) for r in view.rows)
            self.setAccessibleDescription(". ".join(filter(None, (view.heading, view.subheading, *rows, view.latest))))
            self.update()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_full_screen()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        is_escape = event.key() == Qt.Key.Key_Escape
        if keys.matches(event, "full_screen") or (is_escape and self.isFullScreen()):
            self.toggle_full_screen()
        elif is_escape or keys.matches(event, "players"):
            self.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            board.paint(painter, QRectF(self.rect()), self.view)
