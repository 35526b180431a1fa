"""What every group of commands is handed. No command knows the main window."""

from typing import NamedTuple, Protocol

from gmtracker.session.session import Session
from gmtracker.ui.command import Command
from gmtracker.ui.commands.action_runner import ActionRunner
from gmtracker.ui.commands.messages import Messages
from gmtracker.ui.dialogs.stack import DialogStack
from gmtracker.ui.panels.selection import Selection


class CommandContext(NamedTuple):
    session: Session
    dialogs: DialogStack
    selection: Selection
    messages: Messages
    runner: ActionRunner


class CommandGroup(Protocol):
    def commands(self) -> list[Command]:
        """Asked again whenever the ruleset changes, and on entering or leaving camp."""
