"""Which key runs which command: the usual keys, with the GM's changes on top.

A key is named as Qt names it in portable text, such as "Ctrl+Shift+Z", but both Enter keys are "Enter".
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gmtracker.session.usual_keys import EVERY_DIALOG, WINDOW, Binding, need_for

Changes = dict[str, tuple[str, ...]]  # by command, all of its keys; only those that the GM has changed


def _meet(one: Binding, other: Binding) -> bool:
    """Whether a key that both had could mean either."""
    places = {one.place, other.place}
    same_place = len(places) == 1 or (EVERY_DIALOG in places and WINDOW not in places)
    same_ruleset = not one.rulesets or not other.rulesets or not set(one.rulesets).isdisjoint(other.rulesets)
    return one.command != other.command and same_place and same_ruleset


class Conflict(NamedTuple):
    key: str
    holder: Binding


class Keymap:
    def __init__(
        self, bindings: Iterable[Binding], changes: Changes, reserved: Mapping[str, str] | None = None
    ) -> None:
        """`reserved` says what the system does with each key that it keeps for itself."""
        self.bindings = {binding.command: binding for binding in bindings}
        self.changes, self._reserved = changes, reserved or {}
        self._chosen = {
            command: tuple(key for key in keys if not self.objection(command, key))
            for command, keys in changes.items()
            if command in self.bindings
        }
        self._keys = {command: self._keys_of(binding) for command, binding in self.bindings.items()}

    def _keys_of(self, binding: Binding) -> tuple[str, ...]:
        if binding.command in self._chosen:
            kept = binding.usual if binding.keeps_usual else ()
            return tuple(dict.fromkeys((*kept, *self._chosen[binding.command])))
        taken = {key for other, keys in self._chosen.items() if _meet(binding, self.bindings[other]) for key in keys}
        return tuple(key for key in binding.usual if key not in taken)

    def keys(self, command: str) -> tuple[str, ...]:
        return self._keys[command]

    def is_usual(self, command: str) -> bool:
        return self.keys(command) == self.bindings[command].usual

    def objection(self, command: str, key: str) -> str:
        """Why the command cannot have that key at all, as the rest of a sentence that begins with the key."""
        binding = self.bindings[command]
        if key in binding.usual:
            return ""
        return self._reserved.get(key) or need_for(key, binding.place)

    def conflicts(self, command: str, keys: Sequence[str]) -> list[Conflict]:
        """Who would lose a key, in any ruleset, if the command had these."""
        return [
            Conflict(key, other)
            for key in keys
            for other in self.bindings.values()
            if key in self.keys(other.command) and _meet(self.bindings[command], other)
        ]

    def giving(self, command: str, keys: Sequence[str]) -> Changes:
        """The changes once the command has just these keys. A dialog's key that echoed it follows, if it is free to."""
        changes = dict(self.changes)
        self._give(changes, command, tuple(keys))
        for echo in self.bindings.values():
            if echo.echoes == command and self.keys(echo.command) == self.keys(command):
                is_refused = any(self.objection(echo.command, key) for key in keys)
                if keys and not is_refused and not self.conflicts(echo.command, keys):
                    self._give(changes, echo.command, tuple(keys))
        return changes

    def _give(self, changes: Changes, command: str, keys: tuple[str, ...]) -> None:
        # A usual key gives way by itself, and so comes back when it is free again.
        for _, holder in self.conflicts(command, keys):
            if holder.command in changes:
                changes[holder.command] = tuple(key for key in changes[holder.command] if key not in keys)
        if keys == self.bindings[command].usual:
            changes.pop(command, None)
        else:
            changes[command] = keys

    def in_ruleset(self, title: str) -> list[Binding]:
        return [binding for binding in self.bindings.values() if not binding.rulesets or title in binding.rulesets]

    def usual_owners(self, ruleset_title: str) -> dict[str, Binding]:
        """The window's commands by their usual keys, which is how the manual speaks of them."""
        in_window = (binding for binding in self.in_ruleset(ruleset_title) if binding.place == WINDOW)
        return {key: binding for binding in in_window for key in binding.usual if key != "Enter"}


def split_keys(declared: str) -> tuple[str, ...]:
    """Of a command or a form, which parts several by " | "."""
    return tuple(key for key in declared.split(" | ") if key)
