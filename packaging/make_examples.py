"""Rebuilds resources/examples/: those named after their modules in examples/, or else all of them."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import examples

if __name__ == "__main__":
    for name in sys.argv[1:] or [module.name for module in iter_modules(examples.__path__) if module.name != "table"]:
        import_module(f"examples.{name}").play().save()
