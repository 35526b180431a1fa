"""What the GM has selected in the list and in the log, for commands to act on."""

from gmtracker.ui.panels.initiative.view import InitiativeView
from gmtracker.ui.panels.log import LogView


class Selection:
    def __init__(self, initiative: InitiativeView, log: LogView) -> None:
        self._list, self._log = initiative, log
        self.right_clicked: str | None = None  # whose context menu is open: its commands act for them

    def ids(self) -> list[str]:
        return self._list.selected()

    def current(self) -> str | None:
        """Of those selected, the one that the cursor is on."""
        return self._list.current_id()

    def is_from_earlier(self) -> bool:
        return self._list.selected_earlier

    def note_used(self) -> None:
        self._list.selected_earlier = True

    def select(self, who: str) -> None:
        self._list.select(who)
        self._list.selected_earlier = False
        self._list.setFocus()

    def scroll_to(self, who: str) -> None:
        self._list.show_row(who)

    def log_entry(self) -> int | None:
        """The place in the history of the line selected in the log."""
        entry = self._log.selected_entry()
        return entry if entry >= 0 else None

    def focus_log(self) -> None:
        self._log.setFocus()

    def note_right_click(self, y: int) -> None:
        selected, place = self.ids(), self._list.rowAt(y)
        under_mouse = self._list.rows.rows[place].who.id if place >= 0 else None
        self.right_clicked = under_mouse if under_mouse in selected else selected[0]

    def forget_right_click(self) -> None:
        self.right_clicked = None
