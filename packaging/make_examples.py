"""Rebuilds resources/examples/: those named after their modules in examples/, or else all of them."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import examples
from examples.table import Table

NAMES = [module.name for module in iter_modules(examples.__path__) if module.name != "table"]


def play(name: str) -> Table:
    table: Table = import_module(f"examples.{name}").play()
    return table


if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        play(name).save()
