"""Reading and writing the weapons and other listed items of any ruleset's sheet."""

from collections.abc import Sequence
from typing import Any

from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.ruleset import Ruleset
from gmtracker.core.text import notation


def weapons_field(rules: Ruleset) -> Field:
    return next(field for field in fields_of(rules.sheet_type) if field.name == "weapons")


def known_weapons(rules: Ruleset, own: Sequence[Any] = ()) -> list[Any]:
    """The GM's own weapons take the place of listed ones of the same name."""
    own_names = {notation.item_key(weapon.name) for weapon in own}
    listed = [weapon for weapon in rules.listed_weapons() if notation.item_key(weapon.name) not in own_names]
    return sorted([*own, *listed], key=lambda weapon: weapon.name.casefold())


class ItemReader:
    """Reads any number of weapons and spells against one list of known weapons."""

    def __init__(self, rules: Ruleset, own_weapons: Sequence[Any] = ()) -> None:
        self._rules = rules
        self._known: dict[str, list[Any]] = {}
        for weapon in known_weapons(rules, own_weapons):
            self._known.setdefault(notation.item_key(weapon.name), []).append(weapon)

    def read(self, field: Field, text: str, sheet: Any) -> Any:
        if field.name != "weapons":
            return notation.read_item(field.item_type, text)
        name = notation.item_parts(text)[0]
        namesakes = self._known.get(notation.item_key(name), [])
        if self._rules.read_weapon:
            return self._rules.read_weapon(text, sheet, namesakes)
        return notation.read_item(field.item_type, text, namesakes)


def read_listed(rules: Ruleset, field: Field, text: str, sheet: Any, own_weapons: Sequence[Any] = ()) -> Any:
    return ItemReader(rules, own_weapons).read(field, text, sheet)


def write_listed(rules: Ruleset, field: Field, item: Any) -> str:
    if field.name == "weapons" and rules.write_weapon:
        return rules.write_weapon(item)
    return notation.write_item(item)
