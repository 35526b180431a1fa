"""A campaign on disk: one SQLite database, in which an action and all that follows from it are one commit.

A scene is a chapter or a prepared encounter. Each has a journal like a working copy's, and is read only when it is
needed. The chapters are chained from the last, so nothing here takes longer as a campaign grows, except its backup.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

import msgspec

from gmtracker.core.engine.history import History
from gmtracker.core.model.encounter import Phase, new_id
from gmtracker.core.model.values.limits import Count, Id, Name, Record, Refused, Round
from gmtracker.storage import backups, database, encounter_file, files, folders, news, working_copy
from gmtracker.storage.formats import codec
from gmtracker.storage.formats.migrations import Migration
from gmtracker.storage.formats.refusals import Damaged
from gmtracker.storage.working_copy import Move

_SCHEMA = (
    "CREATE TABLE header (json BLOB NOT NULL, version INTEGER NOT NULL)",
    "CREATE TABLE scenes (id TEXT PRIMARY KEY, json BLOB NOT NULL, version INTEGER NOT NULL)",
    "CREATE TABLE journal (number INTEGER PRIMARY KEY, scene TEXT, move TEXT, data BLOB, version INTEGER)",
    "CREATE INDEX journal_by_scene ON journal (scene)",
    f"PRAGMA user_version = {codec.VERSION}",
)
_BROKEN_ROW = "SELECT 1 FROM journal WHERE length(data) AND NOT json_valid(CAST(data AS TEXT)) LIMIT 1"
_FILE_NAME = re.compile(r"campaign-(?P<id>\w+)(-\d{4}-\d\d-\d\d)?\.db")  # not a copy that the GM made beside one
_PASSING_ERRORS = (*working_copy.DISK_ERRORS, "SQLITE_BUSY")


class WayForward(Record, frozen=True):
    """Undo has left `target` for `source`. Redo goes back there once `source` has `entries` entries again."""

    source: Id
    entries: Count
    target: Id


class Header(msgspec.Struct, forbid_unknown_fields=True):
    name: Name
    ruleset: str
    last: Id  # the last chapter
    bookmark: Id  # the scene that the GM was in
    prepared: tuple[Id, ...] = ()
    ahead: tuple[WayForward, ...] = ()
    touched: float = 0


class SceneInfo(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: Id
    title: Name
    phase: Phase
    day: Round  # on which it began
    round: Round = 1
    entries: Count = 0
    previous: Id | None = None  # the chapter before
    first_action: Count | None = None  # the place in its history of the entry that made it a chapter
    ended_previous: bool = False  # that entry also ended an unfinished fight
    rested: bool = True  # the party comes to it after a short rest
    staged: bool = False  # a prepared encounter that is stored as it was shown, with the party, to keep its undo
    path: str | None = None  # of the GM's own file
    fingerprint: str | None = None  # of that file, as it was last opened or saved
    saving: str | None = None  # the fingerprint of what a Save is writing, until it is done
    saved_entries: int = -1  # how many entries that file has, while they are the first of this history


def _folder() -> Path:
    return folders.data_folder() / "campaigns"


def stored_ids() -> list[str]:
    """Also of those that are missing, but have a backup."""
    stored = [*_folder().glob("campaign-*.db"), *backups.folder().glob("campaign-*.db")]
    return sorted({found["id"] for file in stored if (found := _FILE_NAME.fullmatch(file.name))})


def _connect(file: Path, mode: str = "mode=rw") -> sqlite3.Connection:
    """It never creates the file, and refuses one that is too new."""
    name = quote(bytes(file), safe="")  # Path.as_uri would name a network share's server, which SQLite refuses
    db = sqlite3.connect(f"file:{name}?{mode}", uri=True, timeout=1, isolation_level=None)
    try:
        codec.check_version(db.execute("PRAGMA user_version").fetchone()[0])
        for pragma in ("synchronous=FULL", "fullfsync=ON"):
            db.execute(f"PRAGMA {pragma}")
    except (sqlite3.Error, Refused):
        db.close()
        raise
    return db


def _is_all_in_one_file(file: Path) -> bool:
    log = file.with_name(f"{file.name}-wal")
    return not log.exists() or log.stat().st_size == 0


class CampaignStore:
    """Changes wait in a queue until `commit` has written them, so one that fails is tried again with the next."""

    def __init__(self, campaign_id: str, file: Path | None = None, is_new: bool = False) -> None:
        self.id = campaign_id
        self.file = file or _folder() / f"campaign-{campaign_id}.db"
        self.problem = ""  # why the disk is behind, while it is
        self._is_new = is_new
        self._db: sqlite3.Connection | None = None
        self._lock: sqlite3.Connection | None = None
        self._queue: list[tuple[str, tuple[Any, ...]]] = []
        self._backup: Thread | None = None
        self._backup_problem = ""
        self._changed_since_backup = False

    def lock(self) -> bool:
        """Takes the right to write, which dies with its process. Returns False if another window has it."""
        if self._lock is None:
            try:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self._lock = sqlite3.connect(self.file.with_suffix(".lock"), timeout=0, isolation_level=None)
                self._lock.execute("PRAGMA journal_mode=OFF")
                self._lock.execute("BEGIN EXCLUSIVE")
            except (sqlite3.Error, OSError) as error:
                self._unlock()
                return getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY"  # a failing disk is met on writing
        return True

    def _unlock(self) -> None:
        if self._lock is not None:
            self._lock.close()
            self._lock = None

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            if not self.file.exists():
                raise Damaged("it is missing")
            self._db = _connect(self.file)
        return self._db

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        """SQLite makes a file beside the database even to read it. With no room for that, it is read as it lies."""
        try:
            db = self._connection()
        except sqlite3.Error as error:
            if not (error.sqlite_errorname.startswith(working_copy.DISK_ERRORS) and _is_all_in_one_file(self.file)):
                raise
            with closing(_connect(self.file, "immutable=1")) as db:
                yield db
        else:
            yield db

    def _disconnect(self) -> None:
        if self._db is not None:
            with suppress(sqlite3.Error):
                self._db.close()
            self._db = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All that is read within it is of one moment. Damage is told apart from a disk that fails just now."""
        try:
            with self._reader() as db:
                if db.in_transaction:
                    yield db
                    return
                with db:
                    db.execute("BEGIN")
                    yield db
        except Refused:
            raise
        except working_copy.SIGNS_OF_DAMAGE as error:
            if getattr(error, "sqlite_errorname", "").startswith(_PASSING_ERRORS):
                raise Refused(f"The campaign cannot be read just now: {error}.") from None
            raise Damaged(f"part of the campaign is damaged ({error})") from None

    def header(self) -> Header:
        with self.reading() as db:
            data, version = db.execute("SELECT json, version FROM header").fetchone()
            header: Header = codec.decode(data, version, Migration.campaign_part, msgspec.json.Decoder(Header))
        return header

    def has_scene(self, scene: str) -> bool:
        with self.reading() as db:
            return db.execute("SELECT 1 FROM scenes WHERE id = ?", (scene,)).fetchone() is not None

    def info(self, scene: str) -> SceneInfo:
        with self.reading() as db:
            data, version = db.execute("SELECT json, version FROM scenes WHERE id = ?", (scene,)).fetchone()
            info: SceneInfo = codec.decode(data, version, Migration.campaign_part, msgspec.json.Decoder(SceneInfo))
        return info

    def history(self, scene: str) -> History:
        with self.reading() as db:
            query = "SELECT move, data, version FROM journal WHERE scene = ? ORDER BY number"
            return working_copy.replay(db.execute(query, (scene,)).fetchall())

    def put_info(self, info: SceneInfo) -> None:
        row = (info.id, msgspec.json.encode(info), codec.VERSION)
        self._queue.append(("INSERT OR REPLACE INTO scenes VALUES (?, ?, ?)", row))

    def put_history(self, scene: str, history: History) -> None:
        self._queue.append(("DELETE FROM journal WHERE scene = ?", (scene,)))
        self._put_row(scene, "start", encounter_file.encode(history))

    def put_move(self, scene: str, move: Move, entry: bytes) -> None:
        self._put_row(scene, move, entry)

    def _put_row(self, scene: str, move: str, data: bytes) -> None:
        self._queue.append(("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?)", (scene, move, data, codec.VERSION)))

    def drop(self, scene: str) -> None:
        self._queue.append(("DELETE FROM journal WHERE scene = ?", (scene,)))
        self._queue.append(("DELETE FROM scenes WHERE id = ?", (scene,)))

    def commit(self, header: Header) -> None:
        try:
            if not self.lock():
                raise Refused("another window has it open")
            if self._is_new:
                self._create(header)
            else:
                self._put_back_if_removed()
                self._write(self._connection(), header)
        except (sqlite3.Error, OSError, Refused) as error:
            self.problem = files.cause(error)
            return
        self._queue.clear()
        self.problem, self._changed_since_backup = "", True
        if not backups.todays(self.file.stem).exists() and not self._backup_problem:
            self.back_up_in_background()

    def _write(self, db: sqlite3.Connection, header: Header) -> None:
        with db:
            db.execute("BEGIN IMMEDIATE")
            for statement, values in self._queue:
                db.execute(statement, values)
            db.execute("DELETE FROM header")
            db.execute("INSERT INTO header VALUES (?, ?)", (msgspec.json.encode(header), codec.VERSION))

    def _create(self, header: Header) -> None:
        """Made beside its place and then moved there, so that nobody finds it half made and calls it damaged."""
        spare = self.file.with_name(f".{new_id()}.tmp")
        try:
            with closing(sqlite3.connect(spare, isolation_level=None)) as db:
                db.execute("PRAGMA fullfsync=ON")
                db.executescript(f"BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
                self._write(db, header)
                db.execute("PRAGMA journal_mode=WAL")
            files.swap(spare, self.file)
        finally:
            spare.unlink(missing_ok=True)
        self._is_new = False

    def _put_back_if_removed(self) -> None:
        """The folder was cleaned out under us, and the open connection has the only copy."""
        if self._db is not None and not self.file.exists():
            rescued = self.file.with_name(f".{new_id()}.tmp")
            backups.copy(self._db, rescued)
            self._disconnect()
            files.swap(rescued, self.file)

    def _back_up(self, target: Path) -> None:
        """A damaged campaign is not copied."""
        try:
            with closing(_connect(self.file)) as db, db:
                db.execute("BEGIN")
                database.check_pages(db)
                if db.execute(_BROKEN_ROW).fetchone():
                    raise Damaged("one of its encounters or camps is damaged")
                backups.copy(db, target)
            backups.drop_oldest(self.file.stem)
            self._backup_problem = ""
        except Damaged as damage:
            self._backup_problem = f"{damage}. To repair it, export it and import that file"
        except (sqlite3.Error, OSError, Refused) as error:
            self._backup_problem = files.cause(error)

    def back_up_in_background(self) -> None:
        """A copy takes longer as the campaign grows, and no key press may wait for it."""
        if self._changed_since_backup and not (self._backup and self._backup.is_alive()):
            self._changed_since_backup = False
            self._backup = Thread(target=self._back_up, args=(backups.todays(self.file.stem),))
            self._backup.start()

    def report_failed_backup(self) -> None:
        if self._backup_problem:
            news.report(f"The campaign could not be backed up: {self._backup_problem}.")

    def close(self) -> None:
        if self._backup:
            self._backup.join()
        if self._changed_since_backup:
            self._changed_since_backup = False
            self._back_up(backups.todays(self.file.stem))
        self._disconnect()
        self._unlock()

    def delete(self, set_aside: bool) -> None:
        """The backups go first: with them left, the campaign would be restored as missing."""
        if self._backup:
            self._backup.join()
        self._changed_since_backup = False
        self._disconnect()
        try:
            for file in (*backups.every(self.file.stem), self.file):
                if set_aside:
                    folders.set_aside(file)
                for ending in ("", "-wal", "-shm"):
                    file.with_name(file.name + ending).unlink(missing_ok=True)
        except OSError as error:
            raise Refused(f"The campaign was not deleted: {files.cause(error)}.") from None
        self._unlock()
        with suppress(OSError):
            self.file.with_suffix(".lock").unlink()
