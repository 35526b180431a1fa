"""The working copy: a fight that is in no campaign, on disk after every action.

It is a SQLite database, which brings atomic commits and a lock that dies with its process. It holds one whole
encounter file and then a journal of the steps since. All of it is in one version, which is its `user_version`.
"""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from gmtracker.core.engine.history import History
from gmtracker.core.model.encounter import new_id
from gmtracker.core.model.values.limits import Refused
from gmtracker.storage import encounter_file, folders, news
from gmtracker.storage.formats import codec, integrity
from gmtracker.storage.formats.migrations import Migration
from gmtracker.storage.formats.refusals import TooNew

Move = Literal["add", "undo", "redo"]
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS about (json BLOB NOT NULL)",
    "CREATE TABLE IF NOT EXISTS journal (number INTEGER PRIMARY KEY, move TEXT NOT NULL, data BLOB NOT NULL)",
    f"PRAGMA user_version = {codec.VERSION}",
)
DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
SIGNS_OF_DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, LookupError, AttributeError)


class About(msgspec.Struct, frozen=True):
    title: str
    path: str | None  # of the GM's own file
    fingerprint: str | None  # of that file, as it was last opened or saved
    unsaved: bool
    put_by: bool = False  # the GM chose to keep it for later, and went on to something else
    saving: str | None = None  # the fingerprint of what a Save is writing, until it is done
    touched: Annotated[float, msgspec.Meta(ge=0, le=1e11)] = msgspec.field(default_factory=time.time)


class Waiting(NamedTuple):
    """A working copy that no running window holds."""

    file: Path
    about: About
    outdated: bool  # an older release wrote it

    def when(self) -> str:
        return time.strftime("%d %b, %H:%M", time.localtime(self.about.touched))


class InUse(Refused):
    pass


def _folder() -> Path:
    return folders.data_folder() / "working"


def _version_of(db: sqlite3.Connection) -> int:
    (stated,) = db.execute("PRAGMA user_version").fetchone()
    return codec.check_version(stated or 1)  # version 1 stated none


def replay(journal: Sequence[tuple[str, bytes, int]]) -> History:
    """A whole encounter file and then the steps since, each as its move, its data and their version."""
    (_, start, _), *steps = journal
    history = encounter_file.decode(start)
    travel = {"undo": history.undo, "redo": history.redo}
    for move, data, version in steps:
        if move == "add":
            history.add(encounter_file.decode_entry(history.fight.rules, data, version))
        else:
            travel[move]()
    return history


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
                self._db.execute("PRAGMA locking_mode=EXCLUSIVE")
                _version_of(self._db)  # refuses a newer one before anything is written
                for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON"):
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

    def is_outdated(self) -> bool:
        with self._transaction() as db:
            return _version_of(db) < codec.VERSION

    def about(self) -> About:
        with self._transaction() as db:
            version = _version_of(db)
            (data,) = db.execute("SELECT json FROM about").fetchone()
        about: About = codec.decode(data, version, Migration.about, msgspec.json.Decoder(About))
        return about

    def history(self) -> History:
        with self._transaction() as db:
            version = _version_of(db)
            journal = db.execute("SELECT move, data, ? FROM journal ORDER BY number", (version,)).fetchall()
        history = replay(journal)

        if version < codec.VERSION:  # it is about to be written anew, and must open again
            integrity.check(history)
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
        """Unless a window has taken it up, or it holds unsaved work, or work that is too new."""
        with suppress(Refused), self.set_aside_if_damaged():
            if self.file.exists() and not self.about().unsaved:
                with self._transaction() as db:
                    (start,) = db.execute("SELECT data FROM journal WHERE number = 0").fetchone()
                codec.open_document(start, encounter_file.FORMAT)  # refuses a ruleset that only a later release has
                self.discard()
        self.close()

    @contextmanager
    def set_aside_if_damaged(self) -> Iterator[None]:
        try:
            yield
        except InUse:
            self.close()
            raise
        except TooNew as refusal:
            self.close()
            raise TooNew(f"An autosave was left alone: {refusal}.") from None
        except SIGNS_OF_DAMAGE as error:
            self.close()
            # A full or read-only disk is no fault of the copy, which must stay where the next start finds it.
            if getattr(error, "sqlite_errorname", "").startswith(DISK_ERRORS):
                raise Refused(f"An autosave cannot be read just now: {error}.") from None
            try:
                moved_to = folders.set_aside(self.file)
            except OSError:
                raise Refused(f"The autosave {self.file} is damaged, and could not be set aside.") from None
            raise Refused(f"A damaged autosave was set aside as {moved_to}.") from None


def waiting() -> list[Waiting]:
    """The newest first, and last those kept for later. What is wrong with any is reported."""
    found = []
    for file in _folder().glob("[!.]*.db"):  # on a memory stick a Mac puts "._NAME" beside each file
        copy = WorkingCopy(file)
        try:
            with copy.set_aside_if_damaged():
                found.append(Waiting(file, copy.about(), copy.is_outdated()))
        except InUse:
            continue
        except Refused as refusal:
            news.report(str(refusal))
        copy.close()
    return sorted(found, key=lambda each: (each.about.put_by, -each.about.touched))
