"""The working copy: each window's fight, on disk after every action.

It is a SQLite database, which brings atomic commits and a lock that dies with its process. It holds one whole
encounter file and then a journal of the steps since.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from gmtracker.core.encounter import new_id
from gmtracker.core.history import History
from gmtracker.core.limits import Refused
from gmtracker.storage import encounter_file, folders

Move = Literal["add", "undo", "redo"]
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS about (json BLOB NOT NULL)",
    "CREATE TABLE IF NOT EXISTS journal (number INTEGER PRIMARY KEY, move TEXT NOT NULL, data BLOB NOT NULL)",
)


class About(msgspec.Struct, frozen=True):
    title: str
    path: str | None  # of the GM's own file
    fingerprint: str | None  # of that file, as it was last opened or saved
    unsaved: bool
    put_by: bool = False  # the GM chose to keep it for later, and went on to something else
    touched: Annotated[float, msgspec.Meta(ge=0, le=1e11)] = msgspec.field(default_factory=time.time)


class Waiting(NamedTuple):
    """A working copy that no running window holds."""

    file: Path
    about: About

    def when(self) -> str:
        return time.strftime("%d %b, %H:%M", time.localtime(self.about.touched))


class InUse(Refused):
    pass


def _folder() -> Path:
    return folders.data_folder() / "working"


class WorkingCopy:
    def __init__(self, file: Path | None = None) -> None:
        self.file = file or _folder() / f"{new_id()}.db"
        self._db: sqlite3.Connection | None = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._db is None:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self._db = sqlite3.connect(self.file, timeout=0, isolation_level=None)
                for pragma in ("locking_mode=EXCLUSIVE", "journal_mode=WAL", "synchronous=FULL", "fullfsync=ON"):
                    self._db.execute(f"PRAGMA {pragma}")
            with self._db:
                self._db.execute("BEGIN EXCLUSIVE")
                yield self._db
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise InUse("Another window has that fight open.") from None
            raise

    def replace(self, about: About, encounter: bytes) -> None:
        if not self.file.exists():  # its folder was cleaned out under us
            self.close()
        with self._transaction() as db:
            for statement in (*_SCHEMA, "DELETE FROM journal", "DELETE FROM about"):
                db.execute(statement)
            db.execute("INSERT INTO about VALUES (?)", (msgspec.json.encode(about),))
            db.execute("INSERT INTO journal VALUES (0, 'start', ?)", (encounter,))

    def append(self, about: About, move: Move | None, entry: bytes = b"") -> None:
        with self._transaction() as db:
            if move:
                db.execute("INSERT INTO journal (move, data) VALUES (?, ?)", (move, entry))
            db.execute("UPDATE about SET json = ?", (msgspec.json.encode(about),))

    def about(self) -> About:
        with self._transaction() as db:
            (data,) = db.execute("SELECT json FROM about").fetchone()
        return msgspec.json.decode(data, type=About)

    def history(self) -> History:
        with self._transaction() as db:
            (_, start), *steps = db.execute("SELECT move, data FROM journal ORDER BY number").fetchall()
        history = encounter_file.decode(start)
        for move, data in steps:
            if move == "add":
                history.add(encounter_file.decode_entry(history.fight.rules, data))
            else:
                {"undo": history.undo, "redo": history.redo}[move]()
        return history

    def close(self) -> None:
        if self._db is not None:
            with suppress(sqlite3.Error):
                self._db.close()
            self._db = None

    def discard(self) -> None:
        self.close()
        for part in (self.file, self.file.with_name(f"{self.file.name}-wal")):
            with suppress(OSError):
                part.unlink()

    def discard_if_spare(self) -> None:
        """Unless a window has taken it up, or it holds unsaved work."""
        with suppress(Refused), self.set_aside_if_damaged():
            if self.file.exists() and not self.about().unsaved:
                self.discard()
        self.close()

    @contextmanager
    def set_aside_if_damaged(self) -> Iterator[None]:
        try:
            yield
        except InUse:
            self.close()
            raise
        except (
            sqlite3.Error,
            OSError,
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            msgspec.DecodeError,
        ) as error:
            self.close()
            # A full or read-only disk is no fault of the copy, which must stay where the next start finds it.
            if getattr(error, "sqlite_errorname", "").startswith(
                ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
            ):
                raise Refused(f"A working copy cannot be read just now: {error}.") from None
            with suppress(OSError):
                folders.set_aside(self.file)
            raise Refused(f"A damaged working copy was set aside in {folders.data_folder() / 'damaged'}.") from None


def waiting(problems: list[str]) -> list[Waiting]:
    """The newest first, and last those kept for later. What went wrong with any is added to `problems`."""
    found = []
    for file in _folder().glob("*.db"):
        copy = WorkingCopy(file)
        try:
            with copy.set_aside_if_damaged():
                found.append(Waiting(file, copy.about()))
        except InUse:
            continue
        except Refused as refusal:
            problems.append(str(refusal))
        copy.close()
    return sorted(found, key=lambda each: (each.about.put_by, -each.about.touched))
