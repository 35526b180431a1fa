"""The database behind the library. Transactions keep two windows from undoing each other.

Its `user_version` is that of its tables. Each row has the version of its own JSON, and is upgraded as it is read.
The table `members` holds the parties' records of version 1, until each has become a campaign.
"""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from gmtracker.core.model.encounter import new_id
from gmtracker.core.model.values.limits import Refused
from gmtracker.storage import backups, files, folders, news
from gmtracker.storage.formats.refusals import Damaged, TooNew

ResultT = TypeVar("ResultT")

# The statements that lead to each version of the tables from the one before.
_MIGRATIONS = (
    (
        "CREATE TABLE library (ruleset TEXT, kind TEXT, key TEXT, json BLOB, PRIMARY KEY (ruleset, kind, key))",
        "CREATE TABLE members (ruleset TEXT, party TEXT, id TEXT, json BLOB, PRIMARY KEY (ruleset, party, id))",
    ),
    (
        "ALTER TABLE library ADD COLUMN version INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE members ADD COLUMN version INTEGER NOT NULL DEFAULT 1",
    ),
)
VERSION = len(_MIGRATIONS)
_TABLES = {"library", "members"}
_ALL_JSON = "SELECT json FROM library UNION ALL SELECT json FROM members"
_READ_WAIT, _WRITE_WAIT = 0.25, 5.0  # seconds; the window must not freeze on a read


def _path() -> Path:
    return folders.data_folder() / "library.db"


def _connect(path: Path, wait: float) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=wait, isolation_level=None))


def _is_damage(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, Damaged) or name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))


def _version_of(db: sqlite3.Connection) -> int:
    """0 for a database that is blank."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise TooNew("The library is from a newer GM Tracker: this one cannot use it, and leaves it alone.")
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if version == 0 and not tables:
        return 0
    if version < 1 or not tables >= _TABLES:
        raise Damaged("its tables are not a library's")
    return version


def check_pages(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise Damaged("its pages do not fit together")


def _is_sound(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with _connect(path, _WRITE_WAIT) as db:
            version = _version_of(db)
            check_pages(db)
    except TooNew:
        return True
    except (sqlite3.Error, Damaged) as error:
        if _is_damage(error):
            return False
        raise
    return version > 0


def _restore() -> None:
    if _is_sound(_path()):  # another window has seen to it
        return
    if not backups.restore(_path(), "The library", _is_sound):
        _create()


def _migrate(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statements in _MIGRATIONS[_version_of(db) :]:  # asked again, now that no other window can change it
            for statement in statements:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {VERSION}")


def _prepare(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN")
        version = _version_of(db)
        if version == VERSION:
            return
        if version == 0:
            raise Damaged("it is empty")
        check_pages(db)
        backups.take_before_migration(db, version)
    _migrate(db)


def _create() -> None:
    """Made beside its place and then linked there, so that no other window finds it blank and calls it emptied."""
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    spare = path.with_name(f".{new_id()}.tmp")
    try:
        with _connect(spare, _WRITE_WAIT) as db:
            _migrate(db)
        try:
            path.hardlink_to(spare)
        except OSError:  # another window was first, or this file system has no links
            if not path.exists():
                files.swap(spare, path)
    finally:
        spare.unlink(missing_ok=True)


def _back_up(db: sqlite3.Connection) -> None:
    """An empty or damaged library is not copied, and one with a broken row pushes out no older copy."""
    try:
        with db:
            db.execute("BEGIN")
            query = f"SELECT count(*), total(json_valid(CAST(json AS TEXT))) FROM ({_ALL_JSON})"
            rows, valid_rows = db.execute(query).fetchone()
            if rows == 0:
                return
            check_pages(db)
            backups.copy(db, backups.todays())
        if valid_rows == rows:
            backups.drop_oldest()
    except (sqlite3.Error, OSError, Damaged) as error:
        news.report(f"The library could not be backed up: {files.cause(error)}.")


def _attempt(work: Callable[[sqlite3.Connection], ResultT], writes: bool) -> ResultT:
    if not _path().exists():
        raise Damaged("it is missing")
    with _connect(_path(), _WRITE_WAIT if writes else _READ_WAIT) as db:
        db.execute("PRAGMA fullfsync=ON")  # or a Mac leaves a commit in the drive's cache
        _prepare(db)
        with db:
            if writes:
                db.execute("BEGIN IMMEDIATE")
                check_pages(db)  # so that new work goes into the restored copy, and not into a damaged one
            result = work(db)
        if db.total_changes or not backups.daily():
            _back_up(db)
    return result


def _run(work: Callable[[sqlite3.Connection], ResultT], writes: bool) -> ResultT:
    try:
        if _is_unused():
            _create()
        try:
            return _attempt(work, writes)
        except (sqlite3.Error, Damaged) as error:
            if not _is_damage(error):
                raise
        _restore()
        return _attempt(work, writes)
    except (sqlite3.Error, OSError, Damaged) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise Refused("The library is held by another program just now.") from None
        raise Refused(f"The library cannot be used: {files.cause(error)}.") from None


def _is_unused() -> bool:
    return not os.access(_path(), os.F_OK) and not backups.every()


def read(query: str, values: Sequence[object]) -> list[Any]:
    """The rows. It takes no write lock, unless the database must first be migrated or restored."""
    if _is_unused():
        return []
    return _run(lambda db: db.execute(query, values).fetchall(), writes=False)


def write(work: Callable[[sqlite3.Connection], ResultT]) -> ResultT:
    """Runs `work` in one transaction."""
    return _run(work, writes=True)
