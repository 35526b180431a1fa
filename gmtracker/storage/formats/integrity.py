"""Checks that a fight hangs together, as it stands and at every point that undo or redo can reach."""

from collections.abc import Iterable
from typing import Any

from msgspec import UNSET

from gmtracker.core.engine.history import History
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.entry import Entry, Patch
from gmtracker.storage.formats.refusals import Damaged

_FIGHT_FIELDS = ("round", "phase", "turn", "roster", "order", "sitting_out")
_COMBATANT_FIELDS = ("presence", "foe", "last_target")
_GROUPING_FIELDS = ("roster", "order", "presence")
_MISFIT = "it does not fit the fight around it (to keep the fight without its history, empty “history” and “undone”)"


def _outline_of(who: Combatant) -> dict[str, Any]:
    return {name: getattr(who, name) for name in _COMBATANT_FIELDS}


def _starts_from(name: str, stated: Any, actual: Any) -> bool:
    if name == "roster":  # its order may have been changed by hand
        return set(stated) == set(actual)
    return bool(stated == actual)


def _apply_change(values: dict[str, Any], start: object, end: object) -> bool:
    """Moves `values` from `start` to `end`, and returns whether who is on the scene may have changed."""
    regrouped = False
    for name, actual in values.items():
        old, new = getattr(start, name), getattr(end, name)
        if old is UNSET and new is UNSET:
            continue
        if old is UNSET or new is UNSET or not _starts_from(name, old, actual):
            raise Damaged(_MISFIT)
        values[name] = new
        if name in _GROUPING_FIELDS:
            regrouped = True
    return regrouped


class _Outline:
    """Only the parts of a fight that point at one another, which makes walking a long history quick."""

    def __init__(self, history: History) -> None:
        fight = history.fight
        self.rules = fight.rules
        self.fight: dict[str, Any] = {name: getattr(fight, name) for name in _FIGHT_FIELDS}
        self.people: dict[str, dict[str, Any]] = {}
        for who in fight.combatants.values():
            self._admit(who)

    def _admit(self, who: Combatant) -> None:
        if who.id in self.people:
            raise Damaged(f"duplicate id “{who.id}”")
        self.people[who.id] = _outline_of(who)
        self._check_conditions(who.conditions)

    def _check_conditions(self, conditions: Iterable[Condition]) -> None:
        for held in conditions:
            if unknown := held.changes.keys() - self.rules.scores.keys():
                raise Damaged(f"unknown field “{min(unknown)}”, at the changes of the condition “{held.name}”")

    def check_turn(self) -> None:
        if (turn := self.fight["turn"]) is not None and turn not in self.fight["order"]:
            raise Damaged(f"the turn points at nobody in the order: “{turn}”, at turn")

    def check_pointers(self, who: str) -> None:
        for name in ("foe", "last_target"):
            if (other := self.people[who][name]) is not None and other not in self.people:
                raise Damaged(f"“{other}” is nobody in the fight, at the {name} of “{who}”")

    def check(self) -> None:
        present = [who for who, fields in self.people.items() if fields["presence"] == "present"]
        if sorted(self.fight["roster"]) != sorted(self.people):
            raise Damaged(_MISFIT)
        if sorted(self.fight["order"]) != sorted(present):
            odd = set(self.fight["order"]) ^ set(present)
            detail = f"see “{min(odd)}”" if odd else "one is there twice"
            raise Damaged(f"the order must list each who is present once: {detail}, at order")
        self.check_turn()
        for who in self.people:
            self.check_pointers(who)

    def step_through(self, entry: Entry, start: Patch, end: Patch) -> None:
        """Moves the outline from one side of an entry to the other, as undo or redo would, and checks the result."""
        if entry.round not in (self.fight["round"], end.round):
            raise Damaged(_MISFIT)
        order_changed = _apply_change(self.fight, start, end)
        presence_changed = self._change_combatants(start, end)
        for who in start.only_here:
            self._dismiss(who)
        for who in end.only_here:
            self._admit(who)
        if order_changed or presence_changed or start.only_here or end.only_here:
            self.check()
        else:
            self._check_changed_pointers(end)

    def _change_combatants(self, start: Patch, end: Patch) -> bool:
        """Returns whether anyone's presence changed."""
        if len(start.changed) != len(end.changed):
            raise Damaged(_MISFIT)
        presence_changed = False
        for old, new in zip(start.changed, end.changed, strict=True):
            if old.id != new.id or old.id not in self.people:
                raise Damaged(_MISFIT)
            if _apply_change(self.people[old.id], old, new):
                presence_changed = True
            if old.conditions:
                self._check_conditions(old.conditions)
            if new.conditions:
                self._check_conditions(new.conditions)
        return presence_changed

    def _dismiss(self, who: Combatant) -> None:
        if self.people.pop(who.id, None) != _outline_of(who):
            raise Damaged(_MISFIT)
        self._check_conditions(who.conditions)

    def _check_changed_pointers(self, end: Patch) -> None:
        self.check_turn()
        for patch in end.changed:
            if patch.foe or patch.last_target:
                self.check_pointers(patch.id)


def check(history: History) -> None:
    _Outline(history).check()
    for name, entries in (("history", history.done), ("undone", history.undone)):
        outline = _Outline(history)
        for index in range(len(entries) - 1, -1, -1):
            entry = entries[index]
            try:
                if name == "history":
                    outline.step_through(entry, entry.after, entry.before)
                else:
                    outline.step_through(entry, entry.before, entry.after)
            except Damaged as refusal:
                raise Damaged(f"in {name}[{index}], {refusal}") from None
