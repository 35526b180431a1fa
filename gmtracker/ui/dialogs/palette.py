"""The command palette."""

from collections.abc import Sequence

from gmtracker.ui.command import Command
from gmtracker.ui.dialogs.searching import SearchDialog
from gmtracker.ui.keyboard.keys import keys


class Palette(SearchDialog):
    width_in_ems = 46

    def __init__(self, commands: Sequence[Command]) -> None:
        super().__init__("Find a command", "Type any part of its name", {"Name": 22, "Menu": 13, "Key": 7})
        self._commands = [command for command in commands if command.enabled() and command.key != "palette"]
        self._found: list[Command] = []
        self.add_button("Run", self._run, "Enter")
        self.searched()

    def searched(self) -> None:
        wanted = self.search.text().casefold().strip()
        found = [c for c in self._commands if all(word in f"{c.title} {c.menu}".casefold() for word in wanted.split())]
        self._found = sorted(
            found, key=lambda c: (not c.title.casefold().startswith(wanted), wanted not in c.title.casefold())
        )
        self.list_results(
            (command.title, command.menu.replace("/", " ▸ "), "" if command.items else keys.label(command.key))
            for command in self._found
        )

    def _run(self) -> None:
        if picked := self.picked():
            self.accept()
            self._found[picked[0]].run()
