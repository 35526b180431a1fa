"""The application object, to which a Mac hands the files that are double-clicked or dropped on our icon."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gmtracker.storage import campaign_file, encounter_file
from gmtracker.ui.widgets.theme import STYLE_ARGUMENTS


class Application(QApplication):
    def __init__(self) -> None:
        self._early_files: list[Path] = []
        self._open_file: Callable[[Path], None] = self._early_files.append
        super().__init__(["gmtracker", *STYLE_ARGUMENTS])
        self.setDesktopFileName("gmtracker")

    def file_to_start_with(self) -> Path | None:
        self.processEvents()
        return self._early_files.pop(0) if self._early_files else None

    def open_files_with(self, open_file: Callable[[Path], None]) -> None:
        self._open_file = open_file
        for path in self._early_files:
            open_file(path)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        path = Path(event.file())
        # A Mac also sends the paths on the command line, such as that of the script which started us.
        if path.suffix.lower() in (encounter_file.SUFFIX, campaign_file.SUFFIX):
            self._open_file(path)
        return True
