"""The listed weapons, and weapons as players write them: `sword (d8+1, 5)`."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from gmtracker.core import notation
from gmtracker.core.bundled import bundled
from gmtracker.core.dice import Dice, parse_dice, plain_signs
from gmtracker.core.limits import Refused
from gmtracker.rulesets.dragon_warriors.sheet import Sheet, Weapon

_WHOLE = re.compile(r"-?[0-9]{1,4}")


@cache
def listed_weapons() -> tuple[Weapon, ...]:
    text = bundled("weapons", "dragon-warriors.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Weapon, ...]])["weapons"]


def unarmed() -> Weapon:
    return next(weapon for weapon in listed_weapons() if weapon.name == "unarmed")


def strength_bonus(full_strength: int) -> int:
    return (full_strength >= 16) + (full_strength >= 19)


def read_weapon(text: str, wielder: Sheet, known: Sequence[Weapon]) -> Weapon:
    name, inside, after = notation.item_parts(text)
    listed: Weapon | None = notation.known_as(name, known)
    if not inside:
        if not listed:
            raise Refused(f"“{name}” is not a listed weapon: write it like {name} (d4, 4) piercing")
        strong = wielder.profession and not listed.missile
        return replace(listed, bonus=listed.bonus + strength_bonus(wielder.strength)) if strong else listed
    if len(inside) < 2 or not _WHOLE.fullmatch(plain_signs(inside[1])):
        raise Refused(f"“{text[:60]}” needs its bypass dice and its damage, like {name} (d8, 4)")
    dice, damage = parse_dice(inside[0]), int(plain_signs(inside[1]))
    details = notation.read_details(Weapon, inside[2:] + after)
    # A weapon whose type is written out is complete as it stands, whatever the list says of its name.
    values: dict[str, Any] = asdict(listed) if listed and not {"type", "bonus"} <= details.keys() else {}
    values |= {"name": name, "bonus": _bonus_shown(dice, damage, listed) if listed else 0, **details}
    bonus = values["bonus"]
    values |= {"bypass": str(Dice(dice.count, dice.sides, dice.flat - bonus)), "damage": damage - bonus}
    weapon: Weapon = notation.build(Weapon, values)
    return weapon


def _bonus_shown(dice: Dice, damage: int, listed: Weapon) -> int:
    """The same amount on the die and on the damage of a listed weapon is its bonus."""
    plain = parse_dice(listed.bypass)
    extra = damage - listed.damage
    return extra if dice == Dice(plain.count, plain.sides, plain.flat + extra) else 0


def write_weapon(weapon: Weapon) -> str:
    """With its type and bonus written out, so that it reads back the same against any list of weapons."""
    details = notation.write_details(replace(weapon, bonus=0), skip=4)
    return f"{notation.quote(weapon.name)} {weapon.figures()} " + ", ".join(
        [weapon.type, f"bonus {weapon.bonus}", *details]
    )
