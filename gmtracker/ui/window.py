"""The main window: it lays out the panels and keeps them in step with the session."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from gmtracker.core.bundled import bundled
from gmtracker.core.model.limits import Refused
from gmtracker.importing import spreadsheets
from gmtracker.session.session import Session
from gmtracker.storage.open_fight import OpenFight
from gmtracker.ui import notices
from gmtracker.ui.commands.command import CommandSet
from gmtracker.ui.commands.fight import FightCommands
from gmtracker.ui.commands.files import FileCommands
from gmtracker.ui.commands.roster import RosterCommands
from gmtracker.ui.commands.view import ViewCommands
from gmtracker.ui.dialogs.question import Question
from gmtracker.ui.dialogs.stack import DialogStack
from gmtracker.ui.panels.banners import Banners
from gmtracker.ui.panels.empty import empty_page
from gmtracker.ui.panels.header import Header
from gmtracker.ui.panels.initiative import InitiativeView
from gmtracker.ui.panels.log import LogView
from gmtracker.ui.panels.side import SidePanel
from gmtracker.ui.widgets.basic import Button, ElidedLabel, card, column, row
from gmtracker.ui.widgets.theme import theme

_FOOTER_LINKS = (
    ("Print", "print", "Ctrl+P"),
    ("Find a command", "palette", "Ctrl+K"),
    ("Keys and rules", "help", "F1"),
)


def _splitter(orientation: Qt.Orientation, first: QWidget, second: QWidget) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(theme.px(0.5))
    splitter.setStretchFactor(0, 1)
    return splitter


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.clicked: str | None = None  # whose context menu is open: its commands act for them
        self._shown: OpenFight | None = None
        self._giving_up = False
        self._apply_theme()
        self.setWindowIcon(QIcon(str(bundled("icons", "gmtracker.svg"))))
        self.setAcceptDrops(True)
        self._build()
        self.play, self.roster, self.files, self.view = (
            FightCommands(self),
            RosterCommands(self),
            FileCommands(self),
            ViewCommands(self),
        )
        self._install_commands()
        self._restore_layout()
        self.list.selectionModel().selectionChanged.connect(self._selection_changed)
        self.list.doubleClicked.connect(lambda: self.run_command("edit"))
        self.list.customContextMenuRequested.connect(self._list_menu)
        self.log.doubleClicked.connect(lambda: self.run_command("amend") if self.log.selected_entry() >= 0 else None)
        self.log.customContextMenuRequested.connect(self._log_menu)
        self.dialogs.changed.connect(self._refresh_commands)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_look)
        session.listeners.append(self._follow)
        self._follow()
        self.home().setFocus()

    def _build(self) -> None:
        self.list, self.log, self.side, self.banners = (
            InitiativeView(self.session.fight),
            LogView(),
            SidePanel(self.session),
            Banners(),
        )
        self.list.set_compact(self.session.settings.compact)
        self._pages = QStackedWidget()
        self._pages.setMinimumWidth(theme.px(20))
        self._pages.addWidget(self.list)
        self._down = _splitter(
            Qt.Orientation.Vertical, card(column(self._pages, margin=0.2)), card(column(self.log, margin=0.2))
        )
        self._across = _splitter(Qt.Orientation.Horizontal, self._down, self.side)
        self.log.setMinimumHeight(theme.px(3))
        self.status = ElidedLabel(font="small", tone="faint")
        links = [Button(title, partial(self.run_command, key), shown) for title, key, shown in _FOOTER_LINKS]
        for link in links:
            link.slim = True
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        footer = row(self.status, *links, spacing=0.3)
        footer.setStretch(0, 1)
        self._layout = column(self.banners, self._across, footer, spacing=0.35)
        self._layout.setContentsMargins(theme.px(0.7), theme.px(0.25), theme.px(0.7), theme.px(0.3))
        self._layout.setStretch(1, 1)
        stage, scene = QWidget(), QWidget()
        scene.setLayout(self._layout)
        stage.setLayout(column(scene))
        self.setCentralWidget(stage)
        self.dialogs = DialogStack(stage, scene, self.home)

    def _install_commands(self) -> None:
        """Again whenever the ruleset changes, because its forms are commands."""
        self._rules = self.session.fight.rules
        groups = (self.files, self.roster, self.play, self.view)
        self.commands = CommandSet(self, [command for group in groups for command in group.commands()], self.guard)
        actions, pop_up = self.commands.actions, self.commands.pop_up
        more = pop_up("Act", "-", "end_round", "Combatant ▸", "Fight ▸", "Library ▸")
        self.row_menu = pop_up("Act", "-", "edit", "correct", "remove", "store", "Combatant ▸")
        # A menu hides before its command runs, and the command still needs to know whose it was.
        self.row_menu.aboutToHide.connect(lambda: QTimer.singleShot(0, self, lambda: setattr(self, "clicked", None)))
        self.log_menu = pop_up("amend", "note", "print")
        toolbar = sorted(
            (c for c in self.commands.commands if c.toolbar), key=lambda c: (c.key != "next_turn", c.menu != "Act")
        )
        self.header = Header([(actions[c.key], c.enabled) for c in toolbar], more, actions["undo"])
        self._layout.insertWidget(0, self.header)
        self.header.lower()
        self._pages.addWidget(empty_page(actions))

    def _remove_commands(self) -> None:
        self.commands.remove()
        for widget in (self.header, self._pages.widget(1)):
            if widget:
                widget.setParent(None)
                widget.deleteLater()

    def home(self) -> QWidget:
        return self._pages.currentWidget() or self.list

    def guard(self, run: Callable[[], object]) -> None:
        try:
            run()
        except Refused as refusal:
            if self.dialogs.top:
                self.dialogs.top.show_problem(str(refusal))
            else:
                self.banners.announce("hint", str(refusal), "warn")
        self._refresh_commands()

    def run_command(self, key: str) -> None:
        self.commands.actions[key].trigger()

    def tell(self, news: str) -> None:
        self.status.show_text(news, "good")

    def _refresh_commands(self) -> None:
        self.commands.refresh(blocked=self.dialogs.top is not None)

    def _follow(self) -> None:
        opened, fight = self.session.opened, self.session.fight
        if fight.rules is not self._rules:
            self._remove_commands()
            self._install_commands()
        self.list.follow(fight)
        self.log.lines.follow(opened.history)
        self.header.follow(opened.history)
        self.side.follow(self.list.pointed())
        self.view.players.follow()
        if self._pages.currentIndex() != (page := int(not fight.roster)):
            self._pages.setCurrentIndex(page)
            if not self.dialogs.top:
                self.home().setFocus()
        own_path = opened.own_path
        file = own_path.name if own_path else "an example" if opened.path else "not saved yet"
        self.status.show_text(
            f"{fight.title}  ·  {fight.rules.title}  ·  {file}" + " (changed)" * opened.modified, "faint"
        )
        self.setWindowTitle(f"{fight.title.replace('[*]', '[*][*]')}[*] — GM Tracker")
        self.setWindowModified(opened.modified)
        self.setWindowFilePath(str(own_path or ""))
        if opened is not self._shown:
            self._shown = opened
            notices.post_on_opening(self)
        notices.post_on_change(self)
        self.share_height()
        self._refresh_commands()

    def _selection_changed(self) -> None:
        self.side.inspect(self.list.pointed())
        self._refresh_commands()

    def _list_menu(self, point: QPoint) -> None:
        if selected := self.list.selected():
            place = self.list.rowAt(point.y())
            pointed = self.list.rows.rows[place].who.id if place >= 0 else None
            self.clicked = pointed if pointed in selected else selected[0]
            self.row_menu.popup(self.list.viewport().mapToGlobal(point))

    def _log_menu(self, point: QPoint) -> None:
        self.log_menu.popup(self.log.viewport().mapToGlobal(point))

    def _apply_theme(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        theme.apply(app, self.session.settings.theme, self.session.settings.text_size)

    def apply_look(self) -> None:
        self._apply_theme()
        self.list.set_compact(self.session.settings.compact)
        widget: QWidget
        for widget in self.findChildren(QWidget):
            widget.restyle() if hasattr(widget, "restyle") else widget.updateGeometry()
        self.side.follow(self.list.pointed())
        for window in filter(None, (self, self.view.players.window)):
            window.update()

    def share_height(self) -> None:
        """The list takes the room that it needs from the log, unless the GM has dragged the divider."""
        if not self.divider_dragged:
            compact, whole = self.session.settings.compact, sum(self._down.sizes())
            wanted = self.list.height_for(max(6, len(self.session.fight.roster))) + theme.px(0.6)
            wanted = min(wanted, whole - theme.px(4 if compact else 9))
            if wanted != self._down.sizes()[0]:
                self._down.setSizes([wanted, whole - wanted])

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self.share_height)  # once the panels have their new sizes

    def _restore_layout(self) -> None:
        layout = self.session.settings.layout
        if not self.restoreGeometry(layout.get("window", b"")):
            room = self.screen().availableGeometry()
            self.resize(min(1366, room.width()), min(768, room.height()))
            if room.height() < 800:  # no room for the frame as well
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if not self._across.restoreState(layout.get("across", b"")):
            self._across.setSizes([self.width() - theme.px(22.5), theme.px(20.5)])
        self.divider_dragged = self._down.restoreState(layout.get("down", b""))
        self._down.splitterMoved.connect(lambda: setattr(self, "divider_dragged", True))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.dialogs.top and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())
        event.acceptProposedAction()
        self.guard(
            lambda: (
                self.roster.import_roster(path)
                if path.suffix.lower() in spreadsheets.SUFFIXES
                else self.files.open(path)
            )
        )

    def _give_up(self) -> None:
        self._giving_up = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        opened = self.session.opened
        if opened.copy_problem:
            opened.rewrite_copy()
        if opened.copy_problem and opened.modified and not self._giving_up:
            event.ignore()
            self.dialogs.close_all()
            answers = [("Quit and lose them", self._give_up), ("Save", lambda: self.files.save(self.close))]
            self.dialogs.open(
                Question(
                    "Save before quitting?",
                    "The working copy cannot be written, so unsaved changes would be lost.",
                    answers,
                )
            )
            return
        self.dialogs.close_all()
        self.side.show_forecast(False)
        self.view.players.close()
        states = {"window": self.saveGeometry(), "across": self._across.saveState()}
        states |= {"down": self._down.saveState()} if self.divider_dragged else {}
        self.session.prefer(layout={name: bytes(state.data()) for name, state in states.items()})
        opened.close(keep_copy=True)
