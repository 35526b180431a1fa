"""The line at the foot of the window: the open file or the latest news, and a few links."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gmtracker.storage.open_fight import OpenFight
from gmtracker.ui.widgets.basic import Button, ElidedLabel, row

_LINKS = (
    ("Print", "print", "Ctrl+P"),
    ("Find a command", "palette", "Ctrl+K"),
    ("Keys and rules", "help", "F1"),
)


def _file_name(opened: OpenFight) -> str:
    if opened.own_path:
        return opened.own_path.name
    return "an example" if opened.path else "not saved yet"


class Footer(QWidget):
    def __init__(self, run_command: Callable[[str], None]) -> None:
        super().__init__()
        self.status = ElidedLabel(font="small", tone="faint")
        links = [Button(title, partial(run_command, key), shortcut) for title, key, shortcut in _LINKS]
        for link in links:
            link.slim = True
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(self.status, *links, spacing=0.3)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def follow(self, opened: OpenFight) -> None:
        fight = opened.history.fight
        changed = " (changed)" if opened.modified else ""
        self.status.show_text(f"{fight.title}  ·  {fight.rules.title}  ·  {_file_name(opened)}{changed}", "faint")
