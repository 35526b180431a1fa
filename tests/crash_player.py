"""Plays the real window by keys until it is killed, and reports each state once the window has shown it."""

import sys
from hashlib import sha256
from pathlib import Path
from random import Random

import msgspec
from PySide6.QtWidgets import QApplication

from tests.ui.driver import Gm


def digest(entries):
    return sha256(msgspec.json.encode(entries, order="sorted")).hexdigest()


def next_key(gm, random):
    if gm.dialog and gm.dialog.problem.isVisible():
        return "Esc"
    if gm.dialog:
        return "Space" if gm.dialog.overrule.hasFocus() and not gm.dialog.overrule.isChecked() else "Return"
    return random.choice(["A", "A", "N", "N", "Ctrl+Z", "Ctrl+S", "Ctrl+S"])


if __name__ == "__main__":
    app = QApplication([])
    gm, random = Gm(Path(sys.argv[1])), Random(sys.argv[2])
    while True:
        key = next_key(gm, random)
        print(len(gm.history.done), digest(gm.history.done), key, flush=True)
        gm.press(key)
