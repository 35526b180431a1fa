"""A name that can be typed freely, or picked from a list with meanings that narrows as it is typed."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from gmtracker.ui.widgets import text
from gmtracker.ui.widgets.basic import column, listing, row, slim_button
from gmtracker.ui.widgets.theme import theme

_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


def matching(meanings: Mapping[str, str], query: str) -> list[str]:
    """The names whose entry has every word: first those that begin so, then by name, then by meaning."""
    words = query.casefold().split()

    def has_words(words_in: str) -> bool:
        return all(word in words_in.casefold() for word in words)

    found = [name for name, meaning in meanings.items() if has_words(f"{name} {meaning}")]
    return sorted(found, key=lambda name: (not name.casefold().startswith(" ".join(words)), not has_words(name)))


class SearchBox(QWidget):
    edited = Signal()

    def __init__(self, meanings: Mapping[str, str], folded: bool) -> None:
        """One that is `folded` keeps its list out of the way until it is used."""
        super().__init__()
        self._meanings = meanings
        self.line = QLineEdit()
        self.line.textEdited.connect(self._typed)
        self.line.installEventFilter(self)
        self.setFocusProxy(self.line)
        self.results = listing("Known names", ["Name", "Meaning"])
        self.results.setHeaderHidden(True)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setColumnWidth(0, theme.px(9.5))
        self.results.setFixedHeight(theme.px(8.4))
        self.results.itemClicked.connect(self._pick)
        self._unfold = slim_button("List", self._search)
        self._unfold.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(row(self.line, self._unfold, spacing=0.3), self.results, spacing=0.25))
        if folded:
            self.results.hide()
        else:
            self._search()

    def _search(self) -> None:
        self.results.clear()
        for name in matching(self._meanings, self.line.text()):
            item = QTreeWidgetItem(self.results, [name, self._meanings[name]])
            item.setToolTip(1, text.tooltip(self._meanings[name]))
            if name.casefold() == self.line.text().strip().casefold():
                self.results.setCurrentItem(item)
        self._unfold.hide()
        self.results.show()

    def _typed(self) -> None:
        self._search()
        self.edited.emit()

    def _pick(self, item: QTreeWidgetItem) -> None:
        self.results.setCurrentItem(item)
        self.line.setText(item.text(0))
        self.line.setFocus()
        self.line.selectAll()
        self.edited.emit()

    def _step(self, by: int) -> None:
        if self.results.isHidden():
            self._search()
        if item := self.results.topLevelItem(max(0, self.results.currentIndex().row() + by)):
            self._pick(item)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() not in _STEPS:
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._step(_STEPS[event.key()])
        event.accept()  # also as a ShortcutOverride, so that it is no command of the dialog's
        return True
