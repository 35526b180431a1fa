"""The faces of the die that is wanted, to click. It is one painted widget, since twenty buttons are slow to make."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gmtracker.core.model.values.dice import Dice
from gmtracker.ui.widgets.basic import CENTRE, draw_text
from gmtracker.ui.widgets.theme import theme

_MOST_FACES = 20
_CAPTION = 5.2  # in ems


class Face(NamedTuple):
    text: str
    value: int
    part: int = 0  # of a d100: 0 for the tens, 1 for the units


def _faces_of(sides: int) -> list[Face]:
    if sides == 100:
        return [Face(f"{n}0", 10 * n) for n in range(10)] + [Face(str(n), n, 1) for n in range(10)]
    return [Face(str(n), n) for n in range(1, sides + 1)] if sides <= _MOST_FACES else []


def _draw_face(painter: QPainter, rect: QRectF, text: str, fill: str, tone: str) -> None:
    painter.setPen(theme.colour["line"])
    painter.setBrush(theme.colour[fill])
    painter.drawRect(rect)
    draw_text(painter, rect, text, "body", tone, CENTRE)


@lru_cache(maxsize=8)
def _plain_faces(
    places: tuple[tuple[str, float, float], ...], width: int, height: int, looks: tuple[str, int, float]
) -> QPixmap:
    """The same few dice are wanted all evening. `looks` is the theme's colour and size, and the screen's scale."""
    scale = looks[2]
    picture = QPixmap(ceil(width * scale), ceil(height * scale))
    picture.setDevicePixelRatio(scale)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        for text, left, wide in places:
            _draw_face(painter, QRectF(left, 0, wide, height - 1), text, "card", "plain")
    return picture


class DieFaces(QWidget):
    rolled = Signal(str)  # as it would be typed, once every die of the roll has been clicked

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The die's faces, for the mouse")
        self.setFixedHeight(theme.px(1.8))
        self.setMouseTracking(True)

        self._serves: object = None
        self._dice = Dice(0, 0)
        self._faces: list[Face] = []
        self._taken: tuple[int, ...] = ()
        self._clicked: list[int] = []  # the dice so far, of several
        self._parts: dict[int, int] = {}
        self._pointed_at: Face | None = None

    @property
    def is_half_done(self) -> bool:
        return bool(self._clicked or self._parts)

    def serve(self, roll: object, dice: Dice, taken: tuple[int, ...]) -> None:
        """`roll` tells one roll from another. `taken` is what it shows so far."""
        if (roll, dice, taken) != (self._serves, self._dice, self._taken):
            self._serves, self._dice, self._taken = roll, dice, taken
            self._faces, self._clicked, self._parts = _faces_of(dice.sides), [], {}
            self.update()

    def places(self) -> list[tuple[Face, QRectF]]:
        left, gap = theme.px(_CAPTION), theme.px(0.7) if self._dice.sides == 100 else 0
        wide = min(theme.px(2.6), (self.width() - left - gap) // max(1, len(self._faces)))
        return [
            (face, QRectF(left + place * wide + face.part * gap + 2, 0, wide - 3, self.height() - 1))
            for place, face in enumerate(self._faces)
        ]

    def _face_at(self, point: QPointF) -> Face | None:
        return next((face for face, rect in self.places() if rect.adjusted(-2, -1, 2, 1).contains(point)), None)

    def _caption(self) -> str:
        if self._parts:
            return "Now the tens" if 1 in self._parts else "Now units"
        if self._clicked:
            return f"Die {len(self._clicked) + 1} of {self._dice.count}"
        return f"Click {Dice(self._dice.count, self._dice.sides)}" if self._faces else ""

    def _is_lit(self, face: Face) -> bool:
        if self._parts:
            return self._parts.get(face.part) == face.value
        is_total = len(self._taken) != self._dice.count
        shown = self._clicked or (() if is_total else self._taken)
        if self._dice.sides == 100:
            return any(face.value == (roll % 100 // 10 * 10, roll % 10)[face.part] for roll in shown)
        return face.value in shown

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            caption = QRectF(0, 0, theme.px(_CAPTION), self.height())
            draw_text(painter, caption, self._caption(), "small", "info" if self.is_half_done else "faint")
            places = tuple((face.text, rect.x(), rect.width()) for face, rect in self.places())
            looks = theme.hex["card"], theme.em, self.devicePixelRatioF()
            painter.drawPixmap(0, 0, _plain_faces(places, self.width(), self.height(), looks))
            for face, rect in self.places():
                if self._is_lit(face):
                    _draw_face(painter, rect, face.text, "info", "on_accent")
                elif face == self._pointed_at:
                    _draw_face(painter, rect, face.text, "selected", "plain")

    def _click(self, face: Face) -> None:
        self._parts[face.part] = face.value
        if self._dice.sides != 100 or len(self._parts) == 2:
            self._clicked.append(sum(self._parts.values()) or 100)
            self._parts = {}
        self.update()
        if len(self._clicked) == self._dice.count:
            typed, self._clicked = " ".join(map(str, self._clicked)), []
            self.rolled.emit(typed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (face := self._face_at(event.position())):
            self._click(face)

    def _point_at(self, face: Face | None) -> None:
        if face != self._pointed_at:
            self._pointed_at = face
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._face_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
