"""Copies of a database, the library's or a campaign's: one for each recent day, and one from before each migration."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from gmtracker.core.model.encounter import new_id
from gmtracker.storage import files, folders, news

DAYS_KEPT = 7
LIBRARY = "library"


def folder() -> Path:
    return folders.data_folder() / "backups"


def today() -> str:
    return time.strftime("%Y-%m-%d")


def daily(name: str = LIBRARY) -> list[Path]:
    """The newest first."""
    return sorted(folder().glob(f"{name}-????-??-??.db"), reverse=True)


def every(name: str = LIBRARY) -> list[Path]:
    """In the order in which to try them."""
    return [*daily(name), *sorted(folder().glob(f"{name}-version-*.db"), reverse=True)]


def todays(name: str = LIBRARY) -> Path:
    return folder() / f"{name}-{today()}.db"


def copy(source: sqlite3.Connection, target: Path) -> None:
    """Beside the target and then over it, so that a failure leaves the older copy whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    spare = target.with_name(f".{new_id()}.tmp")
    try:
        with closing(sqlite3.connect(spare)) as duplicate:
            duplicate.execute("PRAGMA fullfsync=ON")  # or a Mac leaves it in the drive's cache
            source.backup(duplicate)
        files.swap(spare, target)
    finally:
        spare.unlink(missing_ok=True)


def take_before_migration(source: sqlite3.Connection, version: int) -> None:
    target = folder() / f"{LIBRARY}-version-{version}.db"
    if not target.exists():
        copy(source, target)


def drop_oldest(name: str = LIBRARY) -> None:
    for old in daily(name)[DAYS_KEPT:]:
        old.unlink(missing_ok=True)


def restore(path: Path, what: str, is_sound: Callable[[Path], bool]) -> bool:
    """Sets a database aside, puts the last good copy in its place, and says so. Returns whether there was one."""
    good = next(filter(is_sound, every(path.stem)), None)
    if path.exists():
        fault = "damaged" if path.stat().st_size else "emptied"
        found = f"{what} was {fault}, and has been set aside as {folders.set_aside(path)}."
    else:
        found = f"{what} was missing."
        folders.set_aside(path)  # a journal left behind would be played into the restored copy
    if good is None:
        news.report(f"{found} There is no good copy to restore.")
        return False
    files.write_file(path, good.read_bytes())
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(good.stat().st_mtime))
    news.report(f"{found} The copy of {when} has been restored. Later changes are not in it.")
    return True
