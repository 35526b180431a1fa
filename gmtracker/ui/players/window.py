"""The players' screen, for a television or projector. It is only ever given what the players' filter lets through."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gmtracker.core.model.formatting import isolated
from gmtracker.reports.players import PlayerRow
from gmtracker.ui.widgets.basic import LEFT, RIGHT, draw_pill
from gmtracker.ui.widgets.theme import SIDE_TONES, theme

_ROWS_IN_A_COLUMN = 12
_MAX_ROWS = 36


def _draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    size: float,
    tone: str,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
    struck: bool = False,
) -> None:
    """At `size`, or somewhat smaller where that lets it fit."""
    font = QFont(theme.font["body"])
    font.setBold(bold)
    font.setStrikeOut(struck)
    for scale in (1, 0.85, 0.7):
        font.setPixelSize(max(8, round(size * scale)))
        painter.setFont(font)
        if painter.fontMetrics().horizontalAdvance(text) <= rect.width():
            break
    painter.setPen(theme.colour[tone])
    painter.drawText(
        rect, align.value, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width()))
    )


class PlayersWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Players' screen — GM Tracker")
        self.setAccessibleName("Players' screen")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.resize(960, 540)
        self.heading = ""
        self.rows: list[PlayerRow] = []

    def present(self, heading: str, rows: list[PlayerRow]) -> None:
        if (heading, rows) != (self.heading, self.rows):
            self.heading, self.rows = heading, rows
            descriptions = (
                " ".join((row.name, row.health, row.numbers, *(chip.text for chip in row.chips))) for row in rows
            )
            self.setAccessibleDescription(". ".join((heading, self._turns(), *descriptions)))
            self.update()

    def _turns(self) -> str:
        parts = [f"{isolated(row.name)}'s turn" for row in self.rows if row.has_turn] + [
            f"next: {isolated(row.name)}" for row in self.rows if row.is_next
        ]
        return "  ·  ".join(parts)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_full_screen()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F11 or (event.key() == Qt.Key.Key_Escape and self.isFullScreen()):
            self.toggle_full_screen()
        elif event.key() in (Qt.Key.Key_F8, Qt.Key.Key_Escape):
            self.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        margin, head = self.height() * 0.025, self.height() * 0.12
        turn = next((place for place, row in enumerate(self.rows) if row.has_turn), 0)
        first = turn // _MAX_ROWS * _MAX_ROWS  # a horde is shown a page at a time, following the turn
        rows = self.rows[first : first + _MAX_ROWS]
        columns = max(1, ceil(len(rows) / _ROWS_IN_A_COLUMN))
        lines = ceil(len(rows) / columns)
        wide, tall = (self.width() - margin) / columns, (self.height() - head - margin) / max(6, lines)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour["window"])
            _draw_text(painter, QRectF(margin, 0, self.width() * 0.3, head), self.heading, head * 0.52, "plain", True)
            _draw_text(
                painter,
                QRectF(self.width() * 0.32, 0, self.width() * 0.68 - margin, head),
                self._turns(),
                head * 0.4,
                "info",
                True,
                RIGHT,
            )
            for place, row in enumerate(rows):
                self._paint_row(
                    painter,
                    QRectF(margin + place // lines * wide, head + place % lines * tall, wide - margin, tall * 0.92),
                    row,
                )

    def _paint_row(self, painter: QPainter, rect: QRectF, row: PlayerRow) -> None:
        unit = min(rect.height(), rect.width() / 11)
        draw_pill(painter, rect, "info" if row.has_turn else "card", unit * 0.15)
        if row.has_turn:
            ink, soft = "on_accent", "on_accent"
        else:
            ink, soft = "faint" if row.down else "plain", "faint"
        middle, left = rect.center().y(), rect.x() + unit * 0.22
        if row.has_turn:
            painter.setBrush(theme.colour[ink])
            painter.drawPolygon(
                [
                    QPointF(left, middle - unit * 0.2),
                    QPointF(left + unit * 0.32, middle),
                    QPointF(left, middle + unit * 0.2),
                ]
            )
        else:
            draw_pill(
                painter,
                QRectF(left + unit * 0.1, middle - unit * 0.3, unit * 0.11, unit * 0.6),
                SIDE_TONES[row.side],
                2,
            )
        body = rect.adjusted(unit * 0.75, 0, -unit * 0.25, 0)

        def part(start: float, share: float, top: float = 0, height: float = 1) -> QRectF:
            return QRectF(
                body.x() + body.width() * start,
                body.y() + body.height() * top,
                body.width() * (share - 0.015),
                body.height() * height,
            )

        line = 0.62 if row.numbers else 1
        tone = ink if row.has_turn else {"hurt": "warn", "badly hurt": "bad"}.get(row.health, ink)
        _draw_text(painter, part(0, 0.36, 0, line), row.name, unit * 0.46, ink, True, struck=row.down)
        _draw_text(painter, part(0.36, 0.32, 0, line), row.health, unit * 0.42, tone)
        _draw_text(painter, part(0, 0.68, 0.56, 0.4), row.numbers, unit * 0.3, soft)
        words = [chip.text for chip in row.chips]
        split = ceil(len(words) / 2)
        halves = [words] if len(words) < 2 else [words[:split], words[split:]]
        for half, some in enumerate(halves):
            area = part(0.68, 0.32, 0.04 + half * 0.92 / len(halves), 0.92 / len(halves))
            _draw_text(painter, area, ", ".join(some), unit * (0.38 if len(halves) == 1 else 0.32), ink)
