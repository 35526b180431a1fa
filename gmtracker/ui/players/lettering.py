"""Text that is as large as its room allows, for reading across a room."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter

from gmtracker.ui.widgets.basic import LEFT
from gmtracker.ui.widgets.theme import theme

_SCALES = (1, 0.9, 0.8, 0.7, 0.6)
_SMALLEST = 9


def _use_font(painter: QPainter, size: float, bold: bool) -> None:
    font = QFont(theme.font["body"])
    font.setBold(bold)
    font.setPixelSize(max(_SMALLEST, round(size)))
    painter.setFont(font)


def part(rect: QRectF, left: float = 0, right: float = 1, top: float = 0, bottom: float = 1) -> QRectF:
    """Its edges are given as shares of the rectangle."""
    wide, tall = rect.width(), rect.height()
    return QRectF(rect.x() + wide * left, rect.y() + tall * top, wide * (right - left), tall * (bottom - top))


def width_of(painter: QPainter, text: str, size: float, bold: bool = False) -> float:
    _use_font(painter, size, bold)
    return painter.fontMetrics().horizontalAdvance(text)


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    size: float,
    tone: str,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
) -> float:
    """One line at `size`, or somewhat smaller where that lets it fit, or else cut short. Returns its width."""
    for scale in _SCALES:
        _use_font(painter, size * scale, bold)
        if painter.fontMetrics().horizontalAdvance(text) < rect.width():
            break
    else:
        # In the middle, since the end of a name is what tells one of a crowd from another.
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(rect.width()))
    painter.setPen(theme.colour[tone])
    painter.drawText(rect, align.value | Qt.TextFlag.TextSingleLine.value | Qt.TextFlag.TextDontClip.value, text)
    return painter.fontMetrics().horizontalAdvance(text)


def write_wrapped(painter: QPainter, rect: QRectF, text: str, size: float, tone: str) -> None:
    """Likewise, on as many lines as there is room for."""
    flags = LEFT.value | Qt.TextFlag.TextWordWrap.value

    def fits() -> bool:
        return painter.boundingRect(rect, flags, text).height() <= rect.height()

    for scale in _SCALES:
        _use_font(painter, size * scale, bold=False)
        if fits():
            break
    while not fits() and len(text) > 1:
        text = text[: len(text) * 9 // 10 - 1].rsplit(" ", 1)[0] + "…"
    painter.setPen(theme.colour[tone])
    painter.drawText(rect, flags, text)
