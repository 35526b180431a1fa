"""Each command is declared once. Menus, buttons, the context menu, the palette and the key reference come from here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtGui import QKeySequence

Items = Callable[[], Sequence[tuple[str, Callable[[], object]]]]


def always() -> bool:
    return True


class Command(NamedTuple):
    key: str
    title: str
    menu: str  # "File", or "File/Examples" for a submenu
    run: Callable[[], object]
    shortcut: str = ""  # several are parted by " | "
    enabled: Callable[[], object] = always
    checked: Callable[[], bool] | None = None
    toolbar: bool = False
    starts_group: bool = False
    repeats: bool = False  # while its key is held down
    detail: Callable[[], str] | None = None  # follows the title in the menu
    items: Items | None = None  # makes it a submenu, filled as it opens

    def sequences(self) -> list[QKeySequence]:
        return [QKeySequence(keys) for keys in self.shortcut.split(" | ") if keys]

    @property
    def shown_key(self) -> str:
        return self.sequences()[0].toString(QKeySequence.SequenceFormat.NativeText) if self.shortcut else ""
