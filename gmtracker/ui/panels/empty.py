"""What an empty encounter shows instead of the list."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gmtracker.ui.panels.header import button_for
from gmtracker.ui.widgets.basic import CENTRE, STRETCH, Label, column, row


def empty_page(actions: Mapping[str, QAction]) -> QWidget:
    title = Label("Nobody is here yet", "heading")
    advice = Label(
        "Quick add finds your party, your library and the bestiary by name.\n"
        "Or fill in a new sheet, paste a stat block, or import a spreadsheet.",
        tone="faint",
    )
    for label in (title, advice):
        label.setAlignment(CENTRE)
    buttons = [button_for(actions[key], primary=key == "quick_add") for key in ("quick_add", "add", "import_roster")]
    page = QWidget()
    page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    page.setAccessibleName(f"{title.text()}. {advice.text()}")
    page.setLayout(column(STRETCH, title, advice, row(STRETCH, *buttons, STRETCH), STRETCH, spacing=0.8, margin=1))
    return page
