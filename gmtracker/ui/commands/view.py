"""The commands that change how things look, the players' screen, and help."""

from functools import partial
from typing import TYPE_CHECKING

from gmtracker import __version__
from gmtracker.storage import folders
from gmtracker.storage.settings import TEXT_SIZES
from gmtracker.ui.commands.command import Command
from gmtracker.ui.dialogs.question import Question
from gmtracker.ui.players.screen import PlayersScreen

if TYPE_CHECKING:
    from gmtracker.ui.window import MainWindow


class ViewCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session
        self.players = PlayersScreen(window, window.session, window.tell)

    def _restyle(self, **changes: object) -> None:
        self._session.prefer(**changes)
        self._window.apply_look()
        self._window.share_height()

    def _zoom(self, steps: int) -> None:
        size = self._session.settings.text_size + steps * TEXT_SIZES.step if steps else 100
        self._restyle(text_size=max(TEXT_SIZES[0], min(TEXT_SIZES[-1], size)))

    def _toggle_compact(self) -> None:
        self._window.divider_dragged = False
        self._restyle(compact=not self._session.settings.compact)

    def _next_pane(self) -> None:
        (self._window.log if self._window.list.hasFocus() else self._window.home()).setFocus()

    def _palette(self) -> None:
        from gmtracker.ui.dialogs.palette import Palette

        self._window.dialogs.open(Palette(self._window.commands.commands))

    def _help(self) -> None:
        from gmtracker.ui.dialogs.help import Help

        self._window.dialogs.open(Help(self._session.fight, self._window.commands.commands))

    def _about(self) -> None:
        message = (
            "An unofficial aid for game masters. Each ruleset's authors are credited under Keys and rules.\n\n"
            f"Working copies, the library, settings and the error log are kept in {folders.data_folder()}"
        )
        self._window.dialogs.open(Question(f"GM Tracker {__version__}", message))

    def commands(self) -> list[Command]:
        side, session = self._window.side, self._session

        def theme(name: str, title: str) -> Command:
            return Command(
                name,
                title,
                "View",
                partial(self._restyle, theme=name),
                checked=lambda: session.settings.theme == name,
                starts_group=name == "system",
            )

        return [
            Command("players", "Players' screen", "View", self.players.toggle, "F8"),
            Command(
                "forecast",
                "Forecast the fight, or close the forecast",
                "View",
                lambda: side.show_forecast(not side.forecasting),
                "Shift+F",
            ),
            Command(
                "compact", "Compact list", "View", self._toggle_compact, "F9", checked=lambda: session.settings.compact
            ),
            Command("next_pane", "Move between list and log", "View", self._next_pane, "F6"),
            Command("larger", "Larger text", "View", partial(self._zoom, 1), "Ctrl++ | Ctrl+=", starts_group=True),
            Command("smaller", "Smaller text", "View", partial(self._zoom, -1), "Ctrl+-"),
            Command("usual_size", "Usual text size", "View", partial(self._zoom, 0), "Ctrl+0"),
            theme("system", "Theme of the system"),
            theme("light", "Light theme"),
            theme("dark", "Dark theme"),
            Command("palette", "Find a command…", "Help", self._palette, "Ctrl+K"),
            Command("help", "Keys and rules", "Help", self._help, "F1"),
            Command("about", "About GM Tracker", "Help", self._about),
        ]
