"""The line at the foot of the window: the open file or the latest news, and a few links."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gmtracker.campaign.open_scene import OpenScene
from gmtracker.session import notice_texts
from gmtracker.session.opening import Opened
from gmtracker.ui.widgets.basic import Button, ElidedLabel, row

_LINKS = (
    ("Camp", "camp", "F2"),
    ("Print", "print", "Ctrl+P"),
    ("Find a command", "palette", "Ctrl+K"),
    ("Keys and rules", "help", "F1"),
)


def _file_name(opened: Opened) -> str:
    if opened.own_path:
        return opened.own_path.name
    if isinstance(opened, OpenScene):
        return "kept as you go"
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

    def follow(self, opened: Opened) -> None:
        fight = opened.history.fight
        changed = " (changed)" if opened.modified else ""
        parts = (fight.title, notice_texts.place_in_campaign(opened), fight.rules.title, _file_name(opened) + changed)
        self.status.show_text("  ·  ".join(parts), "faint")
