"""The GM's session: the open fight and the settings, and the only place where either changes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from gmtracker.core.engine.action import Action
from gmtracker.core.engine.history import History, changes_nothing, make_entry
from gmtracker.core.engine.resolution import Resolution, resolve
from gmtracker.core.engine.step import Encounter
from gmtracker.core.engine.table_dice import TableDice
from gmtracker.core.model.dice import ROLLED_ON_JOINING, DiceSource, RandomDice, RollRequest
from gmtracker.core.model.limits import Refused
from gmtracker.core.model.shared_facts import Overruled
from gmtracker.storage import open_fight, parties, settings, working_copy
from gmtracker.storage.open_fight import OpenFight
from gmtracker.storage.settings import Settings


class Session:
    def __init__(self, opened: OpenFight, preferences: Settings) -> None:
        self.opened = opened
        self.settings = preferences
        self.random: DiceSource = RandomDice()
        # Plain calls, not Qt signals: a signal would swallow the exception on which an action is taken back.
        self.listeners: list[Callable[[], None]] = []
        self.record_problem = ""  # why the party's record does not match this fight's aftermath
        self._recorded: set[str] = set()

    @property
    def history(self) -> History:
        return self.opened.history

    @property
    def fight(self) -> Encounter:
        return self.opened.history.fight

    def has_combatants(self) -> bool:
        return bool(self.fight.roster)

    def notify(self) -> None:
        for listener in list(self.listeners):
            listener()

    def update_settings(self, **changes: Any) -> None:
        self.settings = settings.update(self.settings, **changes)

    def start_new(self, fight: Encounter, keep_old: bool) -> None:
        self._switch_to(OpenFight.new(History(fight)), keep_old)

    def open_file(self, path: Path, keep_old: bool) -> None:
        self._switch_to(open_fight.open_file(path, working_copy.waiting()), keep_old)

    def open_unsaved_work(self, copy_file: Path, keep_old: bool) -> None:
        self._switch_to(OpenFight.from_copy(copy_file), keep_old)

    def revert_to_saved(self, keep_old: bool) -> None:
        if self.opened.path:
            self._switch_to(OpenFight.from_file(self.opened.path), keep_old)

    def _switch_to(self, opened: OpenFight, keep_old: bool) -> None:
        """The old fight is closed only now that the other has loaded. If kept, it waits as unsaved work."""
        if keep_old:
            self.opened.put_by()
        self.opened.close(keep_copy=keep_old)
        self.opened, self.record_problem, self._recorded = opened, "", set()
        self.notify()
        self.add_to_recent_files()

    def add_to_recent_files(self) -> None:
        if path := self.opened.own_path:
            recent = tuple(dict.fromkeys((str(path), *self.settings.recent)))[: settings.MAX_RECENT]
            if recent != self.settings.recent:
                self.update_settings(recent=recent)

    def save(self, path: Path, overwrite: bool = False) -> None:
        self.opened.save(path, overwrite)
        self.add_to_recent_files()
        self.notify()

    def retry_working_copy(self) -> None:
        self.opened.rewrite_copy()
        self.notify()

    def prepare_to_close(self) -> bool:
        """Tries a failed working copy once more. Returns whether closing now would lose nothing."""
        if self.opened.copy_problem:
            self.opened.rewrite_copy()
        return not (self.opened.copy_problem and self.opened.modified)

    def close(self) -> None:
        self.opened.close(keep_copy=True)

    def dice(self, asks_for: str = "all dice") -> TableDice:
        def app_rolls(request: RollRequest) -> bool:
            if request.purpose in ROLLED_ON_JOINING:
                return True
            return (
                asks_for == "party dice"
                and self.settings.roll_for_others
                and self.fight[request.roller].side != "party"
            )

        return TableDice(self.random, app_rolls)

    def commit_if_settled(self, action: Action, dice: TableDice) -> Resolution | None:
        """Commits an action that needs nothing from the GM. If it needs dice or an overruling, returns it so far."""
        resolution = resolve(self.fight, action, dice)
        if not resolution.complete or action.objections(self.fight):
            return resolution
        self.commit(action, resolution)
        return None

    def commit(self, action: Action, resolution: Resolution, overruled: Sequence[str] = ()) -> None:
        before, undone = self.fight, list(self.history.undone)
        facts = [*resolution.facts, *(Overruled(reason) for reason in overruled)]
        entry = make_entry(action.title(before), before, resolution.fight, facts)
        if changes_nothing(entry):
            return
        self.opened.add(entry)
        self._notify_or_roll_back(lambda: self.opened.retract(undone))
        if entry.restarts:
            self._recorded = set()
        elif self.fight.options != before.options:
            self.update_settings(options=self.settings.options | {before.rules.id: to_builtins(self.fight.options)})
        self.update_record(self.history.last_ended() if self.fight.phase == "ended" else None)

    def undo(self) -> None:
        self._move_in_history(self.opened.undo, self.opened.redo)

    def redo(self) -> None:
        self._move_in_history(self.opened.redo, self.opened.undo)

    def _move_in_history(self, move: Callable[[], None], move_back: Callable[[], None]) -> None:
        move()
        self._notify_or_roll_back(move_back)
        self.update_record()  # replaces only what this window wrote, so browsing an old fight is harmless

    def _notify_or_roll_back(self, roll_back: Callable[[], None]) -> None:
        """A change that a listener fails to show is taken back, so the fight never sticks in such a state."""
        try:
            self.notify()
        except Exception:
            roll_back()
            self.notify()
            raise

    def update_record(self, earlier: Encounter | None = None, force: bool = False) -> None:
        problem = ""
        if self.fight.phase == "ended":
            try:
                if behind := parties.bring_up_to_date(self.fight, earlier, self._recorded, force):
                    problem = f"The party's record holds another version of {', '.join(behind)}, and was left as it is."
            except Refused as refusal:
                problem = f"The party's record was not updated. {refusal}"
        if problem != self.record_problem:
            self.record_problem = problem
            self.notify()
