"""Gathers every command that can have a key, in any ruleset, into the keymap."""

from collections.abc import Iterable, Sequence

from gmtracker import rulesets
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.forms.form import Form
from gmtracker.core.ruleset import AnyRuleset
from gmtracker.core.shared_forms import forms_of
from gmtracker.session.keymap import Changes, Keymap, split_keys
from gmtracker.session.usual_keys import DIALOG_KEYS, KEPT_BY_A_MAC, MAC_KEYS, Binding
from gmtracker.ui.command import FORM_MENUS, MENUS, Command
from gmtracker.ui.keyboard.presses import on_a_mac

_MENU_KEYS = {f"Alt+{title.partition('&')[2][0].upper()}": f"opens the {name} menu" for name, title in MENUS.items()}


def _binding(command: str, title: str, declared_keys: str, menu: str) -> Binding:
    return Binding(command, title.removesuffix("…"), split_keys(declared_keys), menu=menu.partition("/")[0])


def _of_window(commands: Iterable[Command], among: Sequence[AnyRuleset]) -> list[Binding]:
    found = {c.key: _binding(c.key, c.title, c.shortcut, c.menu) for c in commands if not c.items}
    forms: dict[str, Form] = {}
    owners: dict[str, list[str]] = {}
    for ruleset in among:
        for form in forms_of(ruleset):
            forms.setdefault(form.key, form)
            owners.setdefault(form.key, []).append(ruleset.rules.title)
    for key, form in forms.items():
        found.setdefault(key, _binding(key, form.title, form.shortcut, FORM_MENUS[form.menu]))
        if len(owners[key]) < len(among):
            found[key] = found[key]._replace(rulesets=tuple(owners[key]))
    return sorted(found.values(), key=lambda binding: list(MENUS).index(binding.menu))


def _keymap_of(commands: Iterable[Command], changes: Changes, among: Sequence[AnyRuleset]) -> Keymap:
    """With the commands of the fight first, and then the dialogs' keys."""
    in_window = _of_window(commands, among)
    first = [binding for binding in in_window if binding.menu in ("Fight", "Act")]
    bindings = [*first, *DIALOG_KEYS, *(binding for binding in in_window if binding.menu not in ("Fight", "Act"))]
    if not on_a_mac():
        return Keymap(bindings, changes, _MENU_KEYS)
    for_mac = (binding._replace(usual=MAC_KEYS.get(binding.command, binding.usual)) for binding in bindings)
    return Keymap(for_mac, changes, KEPT_BY_A_MAC)


def whole_keymap(commands: Sequence[Command], changes: Changes) -> Keymap:
    """With the commands of every ruleset, which it has to load."""
    return _keymap_of(commands, changes, rulesets.all_rulesets())


def keymap_for(rules: AnyRules, commands: Sequence[Command], changes: Changes) -> Keymap:
    """Other rulesets matter only once the GM has given one of their commands a key, which it may take from ours."""
    keymap = _keymap_of(commands, changes, [rulesets.of(rules)])
    return keymap if changes.keys() <= keymap.bindings.keys() else whole_keymap(commands, changes)
