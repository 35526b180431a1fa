"""Draws the cells of the initiative list."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gmtracker.core.display import Cell, Chip, Gauge
from gmtracker.ui.initiative_model import Index, InitiativeModel, Row
from gmtracker.ui.theme import SIDE_TONES, theme
from gmtracker.ui.widgets import CENTRE, draw_pill, draw_text

_PADDING = 6


def _triangle(painter: QPainter, tone: str, *corners: tuple[float, float]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour[tone])
    painter.drawPolygon([QPointF(*corner) for corner in corners])


def _halves(rect: QRectF) -> tuple[QRectF, QRectF]:
    top = QRectF(rect.x(), rect.y() + rect.height() * 0.08, rect.width(), rect.height() * 0.48)
    return top, QRectF(rect.x(), top.bottom(), rect.width(), rect.height() * 0.36)


class InitiativeDelegate(QStyledItemDelegate):
    def __init__(self, model: InitiativeModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.compact = False

    def row_height(self) -> int:
        return theme.px(1.44 if self.compact else 2.9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, section = index.row(), index.column()
        row, cell = self._model.rows[place], self._model.cells(place)[section]
        whole = QRectF(option.rect)  # type: ignore[attr-defined]
        selected = bool(option.state & QStyle.StateFlag.State_Selected)  # type: ignore[attr-defined]
        if row.has_turn or selected:
            painter.fillRect(whole, theme.colour["turn" if row.has_turn else "selected"])
        rule = theme.colour["faint" if selected else "line"]
        painter.fillRect(QRectF(whole.x(), whole.bottom() - 1, whole.width(), 1), rule)
        if selected:
            painter.fillRect(QRectF(whole.x(), whole.y(), whole.width(), 1), rule)
        rect = whole.adjusted(_PADDING, 0, -_PADDING, -1)
        down = self._model.fight.rules.is_down(row.who)
        tone = "faint" if down or row.who.presence != "present" else "plain"
        if not section:
            self._name(painter, rect, row, cell, tone, down)
        elif cell.chips:
            self._chips(painter, rect, cell.chips, row.has_turn or selected)
        elif cell.gauge:
            self._gauge(painter, rect, cell, cell.gauge, tone)
        elif cell.text:
            self._number(painter, rect, cell, tone, "body" if self.compact else "figure")

    def _name(self, painter: QPainter, rect: QRectF, row: Row, cell: Cell, tone: str, down: bool) -> None:
        size, middle = theme.px(0.4), rect.center().y()
        if row.has_turn:
            _triangle(
                painter, "info", (rect.x(), middle - size), (rect.x() + 1.8 * size, middle), (rect.x(), middle + size)
            )
        elif down:
            draw_text(painter, QRectF(rect.x() - 2, rect.y(), theme.em, rect.height()), "✖", "body", "faint", CENTRE)
        bar = QRectF(rect.x() + theme.px(1.1), rect.y() + rect.height() * 0.2, 4, rect.height() * 0.6)
        draw_pill(painter, bar, SIDE_TONES[row.who.side], 2)
        rect = rect.adjusted(theme.px(1.1) + 10, 0, _PADDING, 0)
        top, bottom = (rect, rect) if self.compact else _halves(rect)
        width = draw_text(painter, top, cell.text, "bold" if self.compact else "name", tone)
        if down:
            painter.fillRect(QRectF(top.x(), top.center().y(), width, 1), theme.colour[tone])
        below = bottom.adjusted(width + _PADDING, 1, 0, 0) if self.compact else bottom
        if below.width() > 2 * theme.em:
            draw_text(
                painter,
                below,
                cell.remark.replace("· fighting", "→") if self.compact else cell.remark,
                "small",
                "faint",
            )

    def _number(self, painter: QPainter, rect: QRectF, cell: Cell, tone: str, font: str) -> None:
        if cell.trend and tone == "plain":
            tone = "good" if cell.trend > 0 else "bad"
        rect = rect.adjusted(0, 0, _PADDING, 0)
        left = rect.x() + draw_text(painter, rect, cell.text, font, tone) + 3
        if cell.trend:
            size, middle = theme.px(0.2), rect.center().y() + 1
            base, tip = middle + cell.trend * size * 0.8, middle - cell.trend * size * 0.8
            _triangle(painter, tone, (left, base), (left + 2 * size, base), (left + size, tip))
            left += 2 * size + 3
        if cell.suffix:
            draw_text(
                painter, QRectF(left, rect.y() + 1, rect.right() - left, rect.height()), cell.suffix, "small", "faint"
            )

    def _gauge(self, painter: QPainter, rect: QRectF, cell: Cell, gauge: Gauge, tone: str) -> None:
        if self.compact:
            top, bottom = rect, rect.adjusted(theme.px(3.7), 0, 0, 0)
        else:
            top, bottom = _halves(rect)
        self._number(painter, top, cell, tone, "bold" if self.compact else "number")
        thick = theme.px(0.42)
        bar = QRectF(bottom.x(), bottom.center().y() - thick / 2, bottom.width(), thick)
        draw_pill(painter, bar, "track")
        if gauge.filled > 0:
            draw_pill(
                painter, QRectF(bar.x(), bar.y(), max(thick, bar.width() * gauge.filled), thick), f"{gauge.tone}_bar"
            )
        if gauge.mark is not None:
            painter.fillRect(
                QRectF(round(bar.x() + bar.width() * gauge.mark), bar.y() - 3, 2, thick + 6), theme.colour["plain"]
            )

    def _chips(self, painter: QPainter, rect: QRectF, chips: Sequence[Chip], on_tint: bool) -> None:
        """In as many lines as fit; what is left over is counted, and the tooltip has it all."""
        metrics, gap = theme.metrics["small"], 3
        tall, pad = metrics.height() + 3, theme.px(0.4)
        most_lines = max(1, int(rect.height() + gap) // (tall + gap))
        counter = metrics.horizontalAdvance("+9") + 2 * pad + gap
        lines: list[list[tuple[Chip, float]]] = [[]]
        free = rect.width()
        for number, chip in enumerate(chips):
            wide = metrics.horizontalAdvance(chip.text) + 2 * pad
            if wide > free and lines[-1] and len(lines) < most_lines:
                lines.append([])
                free = rect.width()
            room = free - (counter if len(lines) == most_lines and number < len(chips) - 1 else 0)
            if wide > room and lines[-1]:
                lines[-1].append((Chip(f"+{len(chips) - number}", "faint"), counter - gap))
                break
            lines[-1].append((chip, min(wide, room)))
            free -= min(wide, room) + gap
        top = rect.center().y() - (len(lines) * (tall + gap) - gap) / 2
        for line in lines:
            left = rect.x()
            for chip, width in line:
                pill = QRectF(left, round(top), width, tall)
                draw_pill(painter, pill, "card" if on_tint else f"{chip.tone}_tint")
                draw_text(painter, pill.adjusted(pad - 2, 0, 2 - pad, 0), chip.text, "small", chip.tone, CENTRE)
                left += width + gap
            top += tall + gap
