"""The command palette."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gmtracker.session.finding import closeness
from gmtracker.ui.dialogs.searching import SearchDialog

_MOST_SHOWN = 200


class Choice(NamedTuple):
    title: str
    place: str  # its menu, or what kind of thing it is
    run: Callable[[], object]
    key: str = ""
    other_words: Sequence[str] = ()


class Palette(SearchDialog):
    width_in_ems = 50

    def __init__(self, commands: Sequence[Choice], things: Sequence[Choice]) -> None:
        """`things` are listed only once something is typed, and after commands that are as close to it."""
        prompt = "A command, a condition, a power or a combatant"
        super().__init__("Find a command", prompt, {"Name": 23, "Where": 15, "Key": 7})
        self._commands, self._things = commands, things
        self._found: list[Choice] = []
        self.add_button("Run", self._run, "Enter")
        self.searched()

    def searched(self) -> None:
        self._found = list(self._commands)
        if typed := self.search.text().strip():
            choices = [*self._commands, *self._things]
            ranks = [closeness(typed, each.title, each.other_words, each.place) for each in choices]
            ranked = sorted((rank, place) for place, rank in enumerate(ranks) if rank is not None)
            self._found = [choices[place] for _, place in ranked[:_MOST_SHOWN]]
        self.list_results((choice.title, choice.place, choice.key) for choice in self._found)

    def _run(self) -> None:
        if picked := self.picked():
            self.accept()
            self._found[picked[0]].run()
