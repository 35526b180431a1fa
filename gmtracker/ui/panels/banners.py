"""Messages above the list, which never block play."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gmtracker.ui.widgets import speech
from gmtracker.ui.widgets.basic import Button, Label, Tinted, column, row
from gmtracker.ui.widgets.theme import theme

Choices = Sequence[tuple[str, Callable[[], object]]]


class Banners(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._layout = column(spacing=0.3)
        self.setLayout(self._layout)
        self.messages: dict[str, str] = {}
        self._boxes: dict[str, Tinted] = {}
        self._dismissed: dict[str, str] = {}
        self.hide()

    def post(self, key: str, message: str, tone: str = "info", choices: Choices = ()) -> None:
        """Replaces the message under `key`; an empty one takes it down. One that was dismissed stays down."""
        if message == self._dismissed.get(key, self.messages.get(key, "")):
            return
        self._take_down(key)
        self._dismissed.pop(key, None)
        if message:
            buttons = [Button(title, run) for title, run in (*choices, ("Dismiss", lambda: self._dismiss(key)))]
            for button in buttons:
                button.slim = True
                button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            layout = row(Label(message), *buttons, spacing=0.4)
            layout.setContentsMargins(theme.px(0.7), theme.px(0.25), theme.px(0.3), theme.px(0.25))
            layout.setStretch(0, 1)
            self.messages[key], self._boxes[key] = message, Tinted(layout, tone)
            self._layout.addWidget(self._boxes[key])
            self.show()
            speech.announce(self, message, is_urgent=tone == "bad")

    def announce(self, key: str, message: str, tone: str = "info", choices: Choices = ()) -> None:
        """As `post`, for news that is shown even if the same words were dismissed before."""
        self._dismissed.pop(key, None)
        self.post(key, message, tone, choices)

    def _dismiss(self, key: str) -> None:
        self._dismissed[key] = self.messages[key]
        self._take_down(key)

    def _take_down(self, key: str) -> None:
        if box := self._boxes.pop(key, None):
            del self.messages[key]
            box.hide()
            box.deleteLater()
            self.setVisible(bool(self._boxes))
