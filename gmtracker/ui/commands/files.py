"""New, Open, Save and Print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gmtracker.core.bundled import bundled
from gmtracker.core.engine.history import History
from gmtracker.core.model.limits import Refused
from gmtracker.storage import encounter_file, open_fight, working_copy
from gmtracker.storage.open_fight import ChangedElsewhere, OpenFight
from gmtracker.storage.settings import MAX_RECENT
from gmtracker.ui.commands.command import Command, Items
from gmtracker.ui.dialogs import file_choosers
from gmtracker.ui.dialogs.question import Question

if TYPE_CHECKING:
    from gmtracker.reports.summary import Scope
    from gmtracker.ui.window import MainWindow


class FileCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session

    def remember(self) -> None:
        if path := self._session.opened.own_path:
            recent = tuple(dict.fromkeys((str(path), *self._session.settings.recent)))[:MAX_RECENT]
            if recent != self._session.settings.recent:
                self._session.prefer(recent=recent)

    def _switch(self, load: Callable[[], OpenFight]) -> None:
        """Asks first if there is unsaved work. The open fight is let go only once the other has loaded."""

        def go(keep_old: bool = False) -> None:
            self._session.switch_to(load(), keep_old)
            self.remember()

        if not self._session.opened.modified:
            go()
            return
        answers: list[tuple[str, Callable[[], object]]] = [("Discard", go), ("Save", partial(self.save, go))]
        if not self._session.opened.copy_problem:
            answers.insert(1, ("Keep for later", partial(go, True)))
        message = (
            f"{self._session.fight.title} has changes that are not in a file. "
            "What is kept for later waits under File ▸ Unsaved work."
        )
        self._window.dialogs.open(Question("Save this fight first?", message, answers))

    def new(self) -> None:
        from gmtracker.ui.dialogs.new_encounter import NewEncounter

        self._window.dialogs.open(
            NewEncounter(self._session, lambda fight: self._switch(partial(OpenFight.new, History(fight))))
        )

    def open(self, path: Path | None = None) -> None:
        if not (chosen := path or file_choosers.to_open(self._window, "Open an encounter", file_choosers.ENCOUNTER)):
            return

        def load() -> OpenFight:
            return open_fight.open_file(chosen, working_copy.waiting())

        try:
            if self._session.opened.modified:
                encounter_file.read(chosen)  # a bad file is refused before any question is asked
            self._switch(load)
        except Refused as refusal:
            self._window.dialogs.open(Question("The file was not opened", str(refusal)))

    def open_saved_version(self) -> None:
        if not (path := self._session.opened.path):
            return

        def go(keep_old: bool) -> None:
            self._session.switch_to(OpenFight.from_file(path), keep_old)

        answers = [("Discard them", partial(go, False)), ("Keep them for later", partial(go, True))]
        message = f"The fight shown has changes that are not in {path.name}."
        self._window.dialogs.open(Question("Go back to the saved version?", message, answers))

    def _write(self, then: Callable[[], object] | None, path: Path, overwrite: bool = False) -> None:
        try:
            self._session.opened.save(path, overwrite)
        except ChangedElsewhere as change:
            answers = [
                ("Overwrite it", partial(self._write, then, path, True)),
                ("Save under another name…", partial(self.save_as, then)),
            ]
            self._window.dialogs.open(Question("The file has changed", str(change), answers))
        except Refused as refusal:
            message = f"{refusal} The old file and the open fight are both whole."
            self._window.dialogs.open(
                Question("The fight was not saved", message, [("Save somewhere else…", partial(self.save_as, then))])
            )
        else:
            self.remember()
            self._session.notify()
            self._window.tell(f"Saved as {path.name}.")
            if then:
                then()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if path := self._session.opened.own_path:
            self._write(then, path)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        window = self._window
        file_choosers.to_save(
            window,
            window.dialogs.open,
            "Save the encounter",
            self._session.fight.title,
            file_choosers.ENCOUNTER,
            partial(self._write, then),
        )

    def print_summary(self, scope: "Scope" = "current") -> None:
        from gmtracker.ui.dialogs.print_preview import PrintPreview

        self._window.dialogs.open(PrintPreview(self._session.history, scope))

    def _recent(self) -> list[tuple[str, Callable[[], object]]]:
        paths = map(Path, self._session.settings.recent)
        return [(f"{path.name}  ({path.parent})", partial(self.open, path)) for path in paths]

    def _examples(self) -> list[tuple[str, Callable[[], object]]]:
        paths = sorted(bundled("examples").glob(f"*{encounter_file.SUFFIX}"))
        fights = [(encounter_file.read(path)[0].fight, path) for path in paths]
        return [(f"{fight.title}  ({fight.rules.title})", partial(self.open, path)) for fight, path in fights]

    def unsaved(self) -> list[tuple[str, Callable[[], object]]]:
        return [
            (f"{each.about.title}  ({each.when()})", partial(self._switch, partial(OpenFight.from_copy, each.file)))
            for each in open_fight.unsaved_work()
        ]

    def choose(self, title: str, items: Items) -> None:
        """A submenu's entries as a list, for the palette and for banners."""
        from gmtracker.ui.dialogs.searching import Chooser

        self._window.dialogs.open(Chooser(title, [(name, partial(self._window.guard, run)) for name, run in items()]))

    def commands(self) -> list[Command]:
        def submenu(key: str, title: str, items: Items) -> Command:
            return Command(key, title, "File", partial(self.choose, title, items), items=items)

        return [
            Command("new", "New encounter…", "File", self.new, "Ctrl+N"),
            Command("open", "Open…", "File", self.open, "Ctrl+O"),
            submenu("recent", "Open recent", self._recent),
            submenu("examples", "Open an example", self._examples),
            submenu("unsaved", "Unsaved work", self.unsaved),
            Command("save", "Save", "File", self.save, "Ctrl+S", starts_group=True),
            Command("save_as", "Save as…", "File", self.save_as, "Ctrl+Shift+S"),
            Command(
                "revert",
                "Go back to the saved version…",
                "File",
                self.open_saved_version,
                "",
                lambda: self._session.opened.path and self._session.opened.modified,
            ),
            Command("print", "Print a summary…", "File", self.print_summary, "Ctrl+P", starts_group=True),
            Command("quit", "Quit", "File", self._window.close, "Ctrl+Q", starts_group=True),
        ]
