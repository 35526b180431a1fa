"""The database behind the library and the parties' records. Transactions keep two windows from undoing each other."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from gmtracker.core.limits import Refused
from gmtracker.storage import files, folders

VERSION = 1
_SCHEMA = (
    "CREATE TABLE library (ruleset TEXT, kind TEXT, key TEXT, json BLOB, PRIMARY KEY (ruleset, kind, key))",
    "CREATE TABLE members (ruleset TEXT, party TEXT, id TEXT, json BLOB, PRIMARY KEY (ruleset, party, id))",
    f"PRAGMA user_version = {VERSION}",
)


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = folders.data_folder() / "library.db"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=5, isolation_level=None)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise Refused("The library is from a newer GM Tracker, and this one cannot use it.")
            for statement in () if version else _SCHEMA:
                db.execute(statement)
            yield db
    except OSError as error:
        raise Refused(f"The library cannot be used: {files.cause(error)}.") from None
    except (sqlite3.Error, msgspec.DecodeError) as error:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise Refused(f"The library was damaged, and has been set aside in {folders.set_aside(path)}.") from None
        raise Refused(f"The library cannot be used: {error}.") from None
