"""Loads PySide6, without what it adds to the cost of every later import."""

import builtins
from importlib import import_module


def load_qt() -> None:
    """PySide6 hooks `import`, and reads each new module's source for `from __feature__`, which we never use."""
    plain_import = builtins.__import__
    import_module("PySide6.QtWidgets")
    builtins.__import__ = plain_import
