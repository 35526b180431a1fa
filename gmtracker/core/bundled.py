"""Finds the data shipped with the program, in a checkout, a wheel or a stand-alone bundle."""

from importlib import import_module
from pathlib import Path


def bundled(*parts: str) -> Path:
    return _folder("gmtracker.resources").joinpath(*parts)


def rules_page(ruleset_id: str) -> Path:
    """The manual's page on a ruleset, which is also the window's help."""
    return _folder("gmtracker.rules_pages") / f"{ruleset_id}.md"


def _folder(package: str) -> Path:
    return Path(next(iter(import_module(package).__path__)))
