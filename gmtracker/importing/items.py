"""Reading and writing the weapons and other listed items of any ruleset's sheet."""

from collections.abc import Sequence
from typing import Any

from gmtracker import rulesets
from gmtracker.core.engine.effects.catalogue import catalogue_of
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.text import notation

CATALOGUED = ("traits", "powers", "counters")


def weapons_field(rules: AnyRules) -> Field:
    return next(field for field in fields_of(rules.sheet_type) if field.name == "weapons")


def known_weapons(rules: AnyRules, own: Sequence[Any] = ()) -> list[Any]:
    """The GM's own weapons take the place of listed ones of the same name."""
    own_names = {notation.item_key(weapon.name) for weapon in own}
    listed = [
        weapon
        for weapon in rulesets.of(rules).equipment.listed_weapons()
        if notation.item_key(weapon.name) not in own_names
    ]
    return sorted([*own, *listed], key=lambda weapon: weapon.name.casefold())


def ready_made(rules: AnyRules, field: Field) -> Sequence[Any]:
    """The catalogue's traits, counters or powers. It has nothing for a sheet's other lists."""
    return getattr(catalogue_of(rules), field.name) if field.name in CATALOGUED else ()


class ItemReader:
    """Reads any number of items. A name alone stands for a known weapon, or for what the catalogue has."""

    def __init__(self, rules: AnyRules, own_weapons: Sequence[Any] = ()) -> None:
        self._rules = rules
        self._known: dict[str, list[Any]] = {}
        for weapon in known_weapons(rules, own_weapons):
            self._known.setdefault(notation.item_key(weapon.name), []).append(weapon)

    def read(self, field: Field, text: str, sheet: Any) -> Any:
        if field.name != "weapons":
            return notation.read_item(field.item_type, text, ready_made(self._rules, field))
        name = notation.item_parts(text)[0]
        namesakes = self._known.get(notation.item_key(name), [])
        return rulesets.of(self._rules).equipment.read_weapon(field.item_type, text, sheet, namesakes)


def write_listed(rules: AnyRules, field: Field, item: Any) -> str:
    if field.name == "weapons":
        return rulesets.of(rules).equipment.write_weapon(item)
    return notation.write_item(item)
