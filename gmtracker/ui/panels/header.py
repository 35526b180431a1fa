"""The bar above the list: the round, whose turn it is, and the commands used most."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from gmtracker.core.engine import turns
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.values.formatting import isolated
from gmtracker.ui.keyboard.keys import keys
from gmtracker.ui.widgets.basic import Button, ElidedLabel, column, row
from gmtracker.ui.widgets.theme import theme


def button_for(action: QAction, primary: bool = False) -> Button:
    title = action.iconText().removesuffix("…")
    button = Button(title, action.trigger, keys.label(action.objectName()), primary)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def _whose_turn(fight: Encounter) -> str:
    if fight.phase == "camp":
        return isolated(fight.party)
    if fight.phase == "ended":
        return "The fight is over"
    if fight.turn:
        return f"{isolated(fight[fight.turn].name)}'s turn"
    return "Nobody's turn" if fight.roster else ""


def _what_follows(fight: Encounter) -> str:
    if fight.phase != "fighting":
        return {"setup": "Setting up", "camp": "In camp"}.get(fight.phase, "")
    following = turns.up_next(fight, among=fight.combatants)
    return f"Next: {isolated(fight[following].name)}" if following else "Next: new round"


class Header(QWidget):
    """Nothing in it moves as the text changes, so a button is always where the mouse left it."""

    def __init__(self, actions: Sequence[tuple[QAction, Callable[[], object]]], more: QMenu, undo: QAction) -> None:
        super().__init__()
        self.round, self.turn = ElidedLabel(font="large"), ElidedLabel(font="name", tone="info")
        self._next = ElidedLabel(font="small", tone="faint")
        self.buttons = [button_for(action, primary=index == 0) for index, (action, _) in enumerate(actions)]
        self._usable = [usable for _, usable in actions]
        self.more = Button("More ▾", lambda: more.popup(self.more.mapToGlobal(self.more.rect().bottomLeft())))
        self.more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.undo = button_for(undo)
        self.undo.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        layout = row(
            self.round, column(self.turn, self._next, spacing=0), *self.buttons, self.more, self.undo, spacing=0.4
        )
        layout.setStretch(1, 1)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, theme.px(2.3))

    def restyle(self) -> None:
        self.round.setFixedWidth(theme.metrics["large"].horizontalAdvance("Round 88") + theme.px(0.6))
        self.round.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.undo.setFixedWidth(theme.px(14))
        self.setFixedHeight(theme.px(2.3))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Buttons for which there is no room are still under More."""
        free = self.width() - self.round.width() - self.more.sizeHint().width() - theme.px(14 + 13)
        for index, button in enumerate(self.buttons):
            free -= button.sizeHint().width() + theme.px(0.4)
            button.setVisible(free > 0 or index < 2)

    def follow(self, fight: Encounter, undo_title: str) -> None:
        for button, usable in zip(self.buttons, self._usable, strict=True):
            button.setEnabled(bool(usable()))
        self.round.setText(f"Day {fight.day}" if fight.phase == "camp" else f"Round {fight.round}")
        self.turn.setText(_whose_turn(fight))
        self._next.setText(_what_follows(fight))

        self.undo.retitle(f"Undo: {undo_title}" if undo_title else "Undo")
        self.undo.setEnabled(bool(undo_title))
