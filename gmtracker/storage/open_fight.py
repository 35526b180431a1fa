"""A fight on its own, in no campaign: its history, its own file and its working copy, kept in step."""

import os
import sqlite3
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from gmtracker.core.bundled import bundled
from gmtracker.core.engine.history import History
from gmtracker.core.model.entry import Entry
from gmtracker.core.model.values.limits import Refused
from gmtracker.storage import encounter_file, files, news, working_copy
from gmtracker.storage.working_copy import About, Move, Waiting, WorkingCopy

_NEVER = object()


class ChangedElsewhere(Refused):
    """The file is no longer as it was when this window opened or saved it."""


def fingerprint_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def has_changed(path: Path, fingerprint: str | None) -> bool:
    try:
        return fingerprint_of(files.read_file(path)) != fingerprint
    except Refused:
        return os.access(path, os.F_OK)


def refuse_if_changed(path: Path, own_path: Path | None, *fingerprints: str | None) -> None:
    is_own = own_path is not None and files.is_same(path, own_path)
    if is_own and all(has_changed(path, fingerprint) for fingerprint in fingerprints):
        raise ChangedElsewhere(f"{path.name} has been changed by something else since it was opened here.")


def _after_interrupted_save(about: About) -> About:
    """A window that was killed during Save may have written its file, and not yet noted that."""
    if about.saving and about.path and Path(about.path).exists() and not has_changed(Path(about.path), about.saving):
        return replace(about, fingerprint=about.saving, unsaved=False, saving=None)
    return about


def storable(path: Path | None) -> str | None:
    """A path that is not valid Unicode cannot go into JSON; the work is still recovered, as a fight with no file."""
    if path is None or str(path).encode(errors="replace").decode() != str(path):
        return None
    return str(path)


class OpenFight:
    def __init__(self, history: History, path: Path | None, fingerprint: str | None, copy: WorkingCopy) -> None:
        self.history = history
        self.path = path
        self.recovered = False
        self.copy_problem = ""  # why the working copy is behind, while it is
        self.fingerprint = fingerprint
        self._copy = copy
        self._put_by = False
        self._saving: str | None = None
        self._saved_at: object = self._position()

    @classmethod
    def new(cls, history: History) -> "OpenFight":
        fight = cls(history, None, None, WorkingCopy())
        fight.rewrite_copy()
        return fight

    @classmethod
    def from_file(cls, path: Path) -> "OpenFight":
        return cls.as_read(path, *encounter_file.read(path))

    @classmethod
    def as_read(cls, path: Path, history: History, data: bytes) -> "OpenFight":
        fight = cls(history, path.absolute(), fingerprint_of(data), WorkingCopy())
        fight.rewrite_copy(data)
        return fight

    @classmethod
    def from_copy(cls, file: Path, only_copy: bool = False) -> "OpenFight":
        if not file.exists():
            raise Refused("That unsaved work has been saved or discarded in another window.")
        copy = WorkingCopy(file)
        with copy.set_aside_if_damaged():
            about = _after_interrupted_save(copy.about())
            outdated = copy.is_outdated()
            fight = cls(copy.history(), Path(about.path) if about.path else None, about.fingerprint, copy)
        if about.unsaved or only_copy:
            fight.recovered, fight._saved_at = True, _NEVER
        if outdated:
            fight.rewrite_copy()
        else:
            fight._note(None)
        return fight

    def _position(self) -> Entry | None:
        return self.history.done[-1] if self.history.done else None

    @property
    def modified(self) -> bool:
        return self._position() is not self._saved_at

    @property
    def own_path(self) -> Path | None:
        """Where Save writes: nowhere yet for a new fight or a bundled example."""
        return self.path if self.path and not files.is_bundled(self.path) else None

    @property
    def undo_title(self) -> str:
        return self.history.done[-1].title if self.history.done else ""

    @property
    def redo_title(self) -> str:
        return self.history.undone[-1].title if self.history.undone else ""

    def add(self, entry: Entry) -> None:
        data = encounter_file.encode_entry(self.history.fight.rules, entry)
        self.history.add(entry)
        self._note("add", data)

    def undo(self) -> None:
        self.history.undo()
        self._note("undo")

    def redo(self) -> None:
        self.history.redo()
        self._note("redo")

    def retract(self, undone: list[Entry]) -> None:
        """Take the last entry back as if it had never been, with the redo steps that it had cleared."""
        self.history.undo()
        self.history.undone = undone
        self.rewrite_copy()

    def _about(self) -> About:
        title = self.history.fight.title
        return About(title, storable(self.path), self.fingerprint, self.modified, self._put_by, self._saving)

    def _note(self, move: Move | None, entry: bytes = b"") -> None:
        if not self.copy_problem and self._copy.file.exists():
            with suppress(sqlite3.Error, OSError, Refused):
                self._copy.append(self._about(), move, entry)
                return
        self.rewrite_copy()

    def rewrite_copy(self, data: bytes | None = None) -> None:
        try:
            self._copy.replace(self._about(), data or encounter_file.encode(self.history))
            self.copy_problem = ""
        except (sqlite3.Error, OSError, Refused) as error:
            self.copy_problem = files.cause(error)

    def save(self, path: Path, overwrite: bool = False) -> None:
        if not overwrite:
            refuse_if_changed(path, self.path, self.fingerprint)
        data = encounter_file.encode(self.history)
        fingerprint = self._saving = fingerprint_of(data)
        try:
            self._note(None)
            encounter_file.write_encoded(path, data)
        finally:
            self._saving = None
        self.path, self.fingerprint, self._saved_at = path.absolute(), fingerprint, self._position()
        self.recovered = False
        self.rewrite_copy(data)

    def put_by(self) -> None:
        self._put_by = True
        self._note(None)

    def close(self, keep_copy: bool) -> None:
        if keep_copy:
            self._copy.close()
        else:
            self._copy.discard()


def unsaved_work() -> list[Waiting]:
    return [each for each in working_copy.waiting() if _after_interrupted_save(each.about).unsaved]


def _is_the_latest(about: About, path: Path) -> bool:
    """Whether a working copy, rather than its file, is where the GM left off. Even a saved one has redo steps."""
    return (about.unsaved and not about.put_by) or not has_changed(path, about.fingerprint)


def copies_of(path: Path, copies: list[Waiting]) -> list[Waiting]:
    return [each for each in copies if each.about.path and files.is_same(Path(each.about.path), path)]


def open_file(path: Path, copies: list[Waiting]) -> OpenFight:
    mine = copies_of(path, copies)
    if mine and _is_the_latest(mine[0].about, path):
        try:
            return OpenFight.from_copy(mine[0].file, only_copy=not os.access(path, os.F_OK))
        except Refused as refusal:
            news.report(str(refusal))
    return OpenFight.from_file(path)


def _carry_on(last: Waiting) -> OpenFight:
    if not last.about.path:
        return OpenFight.from_copy(last.file)
    try:
        return open_file(Path(last.about.path), [last])
    except Refused as refusal:
        news.report(str(refusal))
        return OpenFight.from_copy(last.file, only_copy=True)


def first_example() -> OpenFight:
    return OpenFight.from_file(bundled("examples", "ambush-on-the-axbridge-road.encounter"))


def resume() -> OpenFight:
    """The last fight, or else an example."""
    copies = working_copy.waiting()
    for copy in copies:
        try:
            fight = _carry_on(copy)
            break
        except Refused as refusal:
            news.report(str(refusal))

    else:
        fight = first_example()
    discard_spares(copies)
    return fight


def discard_spares(copies: list[Waiting]) -> None:
    for each in copies:
        if not each.about.unsaved:
            WorkingCopy(each.file).discard_if_spare()
