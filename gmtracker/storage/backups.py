"""Copies of the library's database: one for each recent day of changes, and one from before each migration."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from gmtracker.core.model.encounter import new_id
from gmtracker.storage import folders

DAYS_KEPT = 7


def _folder() -> Path:
    return folders.data_folder() / "backups"


def today() -> str:
    return time.strftime("%Y-%m-%d")


def daily() -> list[Path]:
    """The newest first."""
    return sorted(_folder().glob("library-????-??-??.db"), reverse=True)


def every() -> list[Path]:
    """In the order in which to try them."""
    return [*daily(), *sorted(_folder().glob("library-version-*.db"), reverse=True)]


def _copy(source: sqlite3.Connection, target: Path) -> None:
    """Beside the target and then over it, so that a failure leaves the older copy whole."""
    target.parent.mkdir(exist_ok=True)
    spare = target.with_name(f".{new_id()}.tmp")
    try:
        with closing(sqlite3.connect(spare)) as copy:
            source.backup(copy)
        spare.replace(target)
    finally:
        spare.unlink(missing_ok=True)


def take_daily(source: sqlite3.Connection) -> None:
    _copy(source, _folder() / f"library-{today()}.db")


def take_before_migration(source: sqlite3.Connection, version: int) -> None:
    target = _folder() / f"library-version-{version}.db"
    if not target.exists():
        _copy(source, target)


def drop_oldest() -> None:
    for old in daily()[DAYS_KEPT:]:
        old.unlink(missing_ok=True)
