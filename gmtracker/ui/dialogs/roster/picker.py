"""Picking a ready-made trait, condition, power or counter from a searchable list of their meanings."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from gmtracker.core.model.effects import Condition
from gmtracker.core.model.values.formatting import capital
from gmtracker.core.model.values.limits import Refused
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.dialogs.searching import SearchDialog
from gmtracker.ui.widgets.basic import Label
from gmtracker.ui.widgets.search_box import matching
from gmtracker.ui.widgets.theme import theme


class Picker(SearchDialog):
    """`on_pick` gets the name once the list has closed. What it refuses is shown in the dialog `beneath`."""

    width_in_ems = 54

    def __init__(
        self, beneath: Dialog, title: str, meanings: Mapping[str, str], on_pick: Callable[[str], None], words: str = ""
    ) -> None:
        super().__init__(title, "Search names and meanings", {"Name": 14, "Meaning": 10})
        self._beneath, self._meanings, self._on_pick = beneath, meanings, on_pick
        self._found: list[str] = []
        self.meaning = Label(tone="info")
        self.meaning.setMinimumHeight(theme.px(2.8))
        self.body.addWidget(self.meaning)
        self.results.itemSelectionChanged.connect(self._show_meaning)
        self.add_button("Pick", self._pick, "Enter")
        self.search.setText(words)
        self.searched()

    def searched(self) -> None:
        self._found = matching(self._meanings, self.search.text())
        self.list_results((name, self._meanings[name]) for name in self._found)
        self._show_meaning()

    def _show_meaning(self) -> None:
        picked = self.picked()
        self.meaning.setText(self._meanings[self._found[picked[0]]] if picked else "")
        self.show_problem("")

    def _pick(self) -> None:
        if not self.picked():
            raise Refused("Nothing matches those words. Cancel, and use New to make your own")
        name = self._found[self.picked()[0]]
        self.accept()
        self._beneath.attempt(partial(self._on_pick, name))


def pick_item(
    beneath: Dialog, title: str, items: Sequence[Any], scores: Mapping[str, str], on_pick: Callable[[Any], None]
) -> None:
    by_name = {item.name: item for item in items}
    meanings = {
        name: item.explained(scores) if isinstance(item, Condition) else f"{capital(item.summary())}."
        for name, item in by_name.items()
    }
    beneath.open_another(Picker(beneath, title, meanings, lambda name: on_pick(by_name[name])))
