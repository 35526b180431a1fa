"""The lists of a sheet that is being edited, one to a tab, and the names by which they point at each other."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from gmtracker.core.engine.effects.catalogue import catalogue_of
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.powers import Counter
from gmtracker.core.model.sheets import find_named
from gmtracker.core.model.values.limits import Refused
from gmtracker.importing.items import CATALOGUED
from gmtracker.ui.dialogs.roster.item_list import ItemList, SheetContext
from gmtracker.ui.dialogs.roster.routine_list import RoutineList
from gmtracker.ui.widgets.basic import column


class SheetLists(QWidget):
    edited = Signal()

    def __init__(self, context: SheetContext, sheet: Any, known_weapons: list[Any]) -> None:
        super().__init__()
        self._context = context
        fields = {field.name: field for field in fields_of(context.rules.sheet_type) if field.kind == "items"}
        in_order = dict.fromkeys(["weapons", *(name for name in fields if name not in CATALOGUED), *CATALOGUED])
        self.lists = {
            name: ItemList(context, fields[name], getattr(sheet, name), known_weapons if name == "weapons" else ())
            for name in in_order
        }
        self.routine = RoutineList(sheet.routine)
        self._pages: dict[str, ItemList | RoutineList] = {**self.lists, "routine": self.routine}
        self._titles = {name: field.label for name, field in fields.items()} | {"routine": "Routine"}
        self.tabs, stack = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Lists")
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        for name, page in self._pages.items():
            self.tabs.setTabVisible(self.tabs.addTab(""), name not in context.unused)
            stack.addWidget(page)
            page.edited.connect(self._page_edited)
        for name, items in self.lists.items():
            items.item_put.connect(partial(self._item_put, name))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.setLayout(column(self.tabs, stack, spacing=0.3))
        self._show()

    def values(self) -> dict[str, tuple[Any, ...]]:
        return {name: page.items() for name, page in self._pages.items()}

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(self._pages).index(name))

    def flag(self, name: str, words: str) -> None:
        self.lists[name].flag(words)
        self._show()

    def add_typed(self) -> None:
        for name, items in self.lists.items():
            try:
                items.add_typed()
            except Refused:
                self.show_tab(name)
                items.picker.setFocus()
                raise

    def _show(self) -> None:
        for place, (name, page) in enumerate(self._pages.items()):
            count = f" ({len(page.items())})" if page.items() else ""
            flagged = isinstance(page, ItemList) and page.is_flagged()
            self.tabs.setTabText(place, f"{self._titles[name]}{count}{' ⚠' if flagged else ''}")
        self.routine.offer([weapon.name for weapon in self.lists["weapons"].items()])

    def _page_edited(self) -> None:
        self._show()
        self.edited.emit()

    def _item_put(self, list_name: str, item: Any, old: Any) -> None:
        if old and old.name != item.name and list_name == "weapons":
            self.routine.rename(old.name, item.name)
        if old and old.name != item.name and list_name == "counters":
            self._rename_counter(old.name, item.name)
        if list_name == "weapons" and (own := item.own_counter()):
            self._provide_own_counter(own, resized=not old or old.own_counter() != own)
        elif uses := getattr(item, "uses", ""):
            self._provide_counter(uses)

    def _provide_own_counter(self, own: Counter, resized: bool) -> None:
        counters = self.lists["counters"]
        held = find_named(counters.items(), own.name)
        if held is None:
            self._context.dialog.attempt(partial(counters.put, own))
        elif resized:
            counters.put(replace(held, full=own.full), instead_of=held)

    def _rename_counter(self, old: str, new: str) -> None:
        for items in self.lists.values():
            for item in items.items():
                if getattr(item, "uses", "").casefold() == old.casefold():
                    items.put(replace(item, uses=new), instead_of=item)

    def _provide_counter(self, name: str) -> None:
        """The ready-made one of that name, or else the GM is asked how many there are."""
        if find_named(self.lists["counters"].items(), name):
            return
        if listed := find_named(catalogue_of(self._context.rules).counters, name):
            self._context.dialog.attempt(partial(self.lists["counters"].put, listed))
        else:
            QTimer.singleShot(0, self, partial(self._ask_for_counter, name))  # once the item's dialog has closed

    def _ask_for_counter(self, name: str) -> None:
        if self.isVisible() and not find_named(self.lists["counters"].items(), name):
            self.lists["counters"].open_dialog(Counter, {"name": name, "full": 1})
