"""The GM's session: the open fight and the settings, and the only place where either changes."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import to_builtins

from gmtracker.core.engine.action import Action
from gmtracker.core.engine.history import History, changes_nothing, make_entry
from gmtracker.core.engine.resolution import Resolution
from gmtracker.core.engine.step import Encounter
from gmtracker.core.engine.table_dice import TableDice
from gmtracker.core.model.dice import ROLLED_ON_JOINING, DiceSource, RandomDice, RollRequest
from gmtracker.core.model.limits import Refused
from gmtracker.core.model.shared_facts import Overruled
from gmtracker.storage import parties, settings
from gmtracker.storage.open_fight import OpenFight
from gmtracker.storage.settings import Settings


class Session:
    def __init__(self, opened: OpenFight, preferences: Settings) -> None:
        self.opened = opened
        self.settings = preferences
        self.random: DiceSource = RandomDice()
        # Plain calls, not Qt signals: a signal would swallow the exception on which an action is taken back.
        self.listeners: list[Callable[[], None]] = []
        self.record_trouble = ""  # why the party's record does not match this fight's aftermath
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

    def prefer(self, **changes: Any) -> None:
        self.settings = settings.update(self.settings, **changes)

    def switch_to(self, opened: OpenFight, keep_old: bool) -> None:
        if keep_old:
            self.opened.put_by()
        self.opened.close(keep_copy=keep_old)
        self.opened, self.record_trouble, self._recorded = opened, "", set()
        self.notify()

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

    def commit(self, action: Action, resolution: Resolution, overruled: Sequence[str] = ()) -> None:
        before, undone = self.fight, list(self.history.undone)
        facts = [*resolution.facts, *(Overruled(reason) for reason in overruled)]
        entry = make_entry(action.title(before), before, resolution.fight, facts)
        if changes_nothing(entry):
            return
        self.opened.add(entry)
        self._show_or(lambda: self.opened.retract(undone))
        if entry.restarts:
            self._recorded = set()
        elif self.fight.options != before.options:
            self.prefer(options=self.settings.options | {before.rules.id: to_builtins(self.fight.options)})
        self.update_record(self.history.last_ended() if self.fight.phase == "ended" else None)

    def undo(self) -> None:
        self._travel(self.opened.undo, self.opened.redo)

    def redo(self) -> None:
        self._travel(self.opened.redo, self.opened.undo)

    def _travel(self, there: Callable[[], None], back: Callable[[], None]) -> None:
        there()
        self._show_or(back)
        self.update_record()  # over this window's own writes alone: leafing through an old fight changes nothing

    def _show_or(self, take_back: Callable[[], None]) -> None:
        try:
            self.notify()
        except Exception:
            take_back()
            self.notify()
            raise

    def update_record(self, earlier: Encounter | None = None, force: bool = False) -> None:
        trouble = ""
        if self.fight.phase == "ended":
            try:
                if behind := parties.bring_up_to_date(self.fight, earlier, self._recorded, force):
                    trouble = f"The party's record holds another version of {', '.join(behind)}, and was left as it is."
            except Refused as refusal:
                trouble = f"The party's record was not updated. {refusal}"
        if trouble != self.record_trouble:
            self.record_trouble = trouble
            self.notify()
