"""The keymap in force, and its keys as this system writes them."""

import re

from PySide6.QtGui import QKeyEvent, QKeySequence

from gmtracker.session.keymap import Keymap
from gmtracker.session.usual_keys import DIALOG_KEYS
from gmtracker.ui.keyboard.presses import name_of, on_a_mac


def sequence(key: str) -> QKeySequence:
    return QKeySequence(key.replace("Enter", "Return"))


def native(key: str) -> str:
    """A Mac has signs of its own, such as ⌘. Elsewhere a key is written as the keymap names it."""
    return sequence(key).toString(QKeySequence.SequenceFormat.NativeText) if on_a_mac() else key


class Keys:
    """There is one, as there is one keyboard. The window keeps its keymap up to date."""

    def __init__(self) -> None:
        self.keymap = Keymap(DIALOG_KEYS, {})

    def label(self, command: str) -> str:
        """Its first key, for a button; "" if it has none."""
        return next(map(native, self.keymap.keys(command)), "")

    def all_labels(self, command: str) -> str:
        return " or ".join(map(native, self.keymap.keys(command)))

    def beside(self, text: str, command: str) -> str:
        """The text, and then the command's key in brackets if it has one."""
        return f"{text} ({self.label(command)})" if self.label(command) else text

    def matches(self, event: QKeyEvent, command: str) -> bool:
        return name_of(event) in self.keymap.keys(command)

    def respell(self, markdown: str, ruleset_title: str) -> str:
        """A page of the manual, with the GM's keys for the usual ones that it names."""
        owners = self.keymap.usual_owners(ruleset_title)

        def current(code: re.Match[str]) -> str:
            if code[1] not in owners:
                return code[0]
            label = self.label(owners[code[1]].command)
            return f"`` {label} ``" if label else f"*{owners[code[1]].title}*"

        return re.sub(r"`([^`\n]+)`", current, markdown)


keys = Keys()
