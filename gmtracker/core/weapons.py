"""Reading and writing the weapons and other listed items of any ruleset's sheet."""

from collections.abc import Sequence
from typing import Any

from gmtracker.core import notation
from gmtracker.core.fields import Field, fields_of
from gmtracker.core.ruleset import Ruleset


def weapons_field(rules: Ruleset) -> Field:
    return next(field for field in fields_of(rules.sheet_type) if field.name == "weapons")


def known_weapons(rules: Ruleset, own: Sequence[Any] = ()) -> list[Any]:
    """The GM's own weapons take the place of listed ones of the same name."""
    listed = [weapon for weapon in rules.listed_weapons() if not notation.known_as(weapon.name, own)]
    return sorted([*own, *listed], key=lambda weapon: weapon.name.casefold())


def read_listed(rules: Ruleset, field: Field, text: str, sheet: Any, own_weapons: Sequence[Any] = ()) -> Any:
    if field.name != "weapons":
        return notation.read_item(field.item_type, text)
    known = known_weapons(rules, own_weapons)
    return (
        rules.read_weapon(text, sheet, known) if rules.read_weapon else notation.read_item(field.item_type, text, known)
    )


def write_listed(rules: Ruleset, field: Field, item: Any) -> str:
    return rules.write_weapon(item) if field.name == "weapons" and rules.write_weapon else notation.write_item(item)
