"""Checks that a fight hangs together, as it stands and at every point that undo or redo can reach."""

from collections.abc import Iterable
from typing import Any

from msgspec import UNSET

from gmtracker.core.encounter import Combatant, Condition
from gmtracker.core.history import Entry, History, Patch
from gmtracker.core.limits import Refused

_FIGHT_FIELDS = ("round", "phase", "turn", "roster", "order", "sitting_out")
_COMBATANT_FIELDS = ("presence", "foe", "last_target")
_MISFIT = "it does not fit the fight around it (to keep the fight without its history, empty “history” and “undone”)"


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
            raise Refused(f"duplicate id “{who.id}”")
        self.people[who.id] = {name: getattr(who, name) for name in _COMBATANT_FIELDS}
        self._check_conditions(who.conditions)

    def _check_conditions(self, conditions: Iterable[Condition]) -> None:
        for held in conditions:
            if unknown := held.changes.keys() - self.rules.scores.keys():
                raise Refused(f"unknown field “{min(unknown)}”, at the changes of the condition “{held.name}”")

    def check_turn(self) -> None:
        if (turn := self.fight["turn"]) is not None and turn not in self.fight["order"]:
            raise Refused(f"the turn points at nobody in the order: “{turn}”, at turn")

    def check_pointers(self, who: str) -> None:
        for name in ("foe", "last_target"):
            if (other := self.people[who][name]) is not None and other not in self.people:
                raise Refused(f"“{other}” is nobody in the fight, at the {name} of “{who}”")

    def check(self) -> None:
        present = [who for who, fields in self.people.items() if fields["presence"] == "present"]
        if sorted(self.fight["roster"]) != sorted(self.people):
            raise Refused(_MISFIT)
        if sorted(self.fight["order"]) != sorted(present):
            odd = set(self.fight["order"]) ^ set(present)
            detail = f"see “{min(odd)}”" if odd else "one is there twice"
            raise Refused(f"the order must list each who is present once: {detail}, at order")
        self.check_turn()
        for who in self.people:
            self.check_pointers(who)

    @staticmethod
    def _move(values: dict[str, Any], start: object, end: object) -> bool:
        """Returns whether who is on the scene may have changed."""
        regrouped = False
        for name, now in values.items():
            old, new = getattr(start, name), getattr(end, name)
            if old is not UNSET or new is not UNSET:
                if old is UNSET or new is UNSET or (old != now and (name != "roster" or set(old) != set(now))):
                    raise Refused(_MISFIT)
                values[name] = new
                regrouped |= name in ("roster", "order", "presence")
        return regrouped

    def cross(self, entry: Entry, start: Patch, end: Patch) -> None:
        for fact in entry.facts:
            if fact.kind not in self.rules.wording:
                raise Refused(f"“{fact.kind}” is not a kind of fact")
        rounds = self.fight["round"], end.round
        regrouped = self._move(self.fight, start, end) or bool(start.only_here or end.only_here)
        if entry.round not in rounds or len(start.changed) != len(end.changed):
            raise Refused(_MISFIT)
        for old, new in zip(start.changed, end.changed, strict=True):
            if old.id != new.id or old.id not in self.people:
                raise Refused(_MISFIT)
            regrouped |= self._move(self.people[old.id], old, new)
            if old.conditions or new.conditions:
                self._check_conditions((*(old.conditions or ()), *(new.conditions or ())))
        for who in start.only_here:
            if self.people.pop(who.id, None) != {name: getattr(who, name) for name in _COMBATANT_FIELDS}:
                raise Refused(_MISFIT)
            self._check_conditions(who.conditions)
        for who in end.only_here:
            self._admit(who)
        if regrouped:
            self.check()
        else:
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
                outline.cross(entry, *(entry.after, entry.before) if name == "history" else (entry.before, entry.after))
            except Refused as refusal:
                raise Refused(f"in {name}[{index}], {refusal}") from None
