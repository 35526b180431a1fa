"""Finds the data shipped with the program, in a checkout, a wheel or a stand-alone bundle."""

from importlib import import_module
from pathlib import Path


def bundled(*parts: str) -> Path:
    return Path(next(iter(import_module("gmtracker.resources").__path__)), *parts)
