"""The log as an item model: newest first, by round, with earlier rounds folded away."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QObject, Qt

from gmtracker.core.engine.history import History
from gmtracker.core.model.entry import Entry
from gmtracker.core.text import narration
from gmtracker.core.text.narration import Paragraph, Section
from gmtracker.ui.panels.initiative.model import ROOT, Index


class Line(NamedTuple):
    paragraph: Paragraph
    entry: int = -1  # its place in the history; -1 for a round's heading
    section: int = -1  # of a heading: where its round begins in the history
    is_open: bool = False


class LogModel(QAbstractListModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []
        self._history: History | None = None
        self._names: dict[str, str] = {}
        self._narrated: dict[int, tuple[Entry, list[Line]]] = {}
        self._folded: dict[int, bool] = {}  # the GM's own choices, by section

    def follow(self, history: History) -> None:
        if history is not self._history:
            self._history, self._folded, self._narrated = history, {}, {}
        names = history.names()
        if names != self._names:
            self._names, self._narrated = names, {}
        lines: list[Line] = []
        for age, section in enumerate(reversed(narration.sections(history))):
            # The round just ended stays open: it holds what happened at its end.
            is_open = not self._folded.get(section.entries.start, age > 1)
            lines.append(Line(Paragraph(section.title), section=section.entries.start, is_open=is_open))
            if is_open:
                lines += self._lines_of(history, section)
        self._replace_lines(lines)

    def _lines_of(self, history: History, section: Section) -> list[Line]:
        lines = []
        for index in reversed(section.entries):
            entry, cached = history.done[index], self._narrated.get(index)
            if cached is None or cached[0] is not entry:
                paragraphs = narration.narrate(entry, self._names)
                cached = self._narrated[index] = entry, [Line(paragraph, index) for paragraph in paragraphs]
            lines += cached[1]
        return lines

    def _replace_lines(self, lines: list[Line]) -> None:
        old, start, end = self.lines, 0, 0
        shared = min(len(old), len(lines))
        while start < shared and old[start] == lines[start]:
            start += 1
        while end < shared - start and old[-1 - end] == lines[-1 - end]:
            end += 1
        if len(old) - end > start:
            self.beginRemoveRows(ROOT, start, len(old) - end - 1)
            del self.lines[start : len(old) - end]
            self.endRemoveRows()
        if len(lines) - end > start:
            self.beginInsertRows(ROOT, start, len(lines) - end - 1)
            self.lines = lines
            self.endInsertRows()

    def toggle(self, row: int) -> None:
        line = self.lines[row]
        if self._history and line.entry < 0:
            self._folded[line.section] = line.is_open
            self.follow(self._history)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            paragraph = self.lines[index.row()].paragraph
            return f"{paragraph.text} {paragraph.detail}".strip()
        return None
