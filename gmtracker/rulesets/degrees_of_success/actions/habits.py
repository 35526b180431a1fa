"""What an attack leaves to be offered next time: a gun's fire mode, and the distance and cover between a pair."""

import re

from gmtracker.core.model.values.limits import MAX_NAME
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Step, Weapon


def _mode_key(gun: Weapon) -> str:
    return f"mode of {gun.name}"[:MAX_NAME]


def of_mode(weapon: Weapon, mode: str) -> dict[str, str]:
    return {_mode_key(weapon): mode} if weapon.semi or weapon.full else {}


def last_mode(who: Combatant, gun: Weapon) -> str:
    return who.habits.get(_mode_key(gun), "single")


def last_number(actor: Combatant, target: Combatant, what: str) -> int | None:
    """Of "boxes", "metres" or "cover"."""
    remembered = actor.habits.get(f"{what} to {target.id}", "")
    return int(remembered) if re.fullmatch(r"[1-9][0-9]{0,5}", remembered) else None


def _remember(step: Step, who: str, other: str, numbers: dict[str, float | None]) -> None:
    keyed = {f"{what} to {other}": number for what, number in numbers.items()}
    habits = {key: value for key, value in step[who].habits.items() if key not in keyed}
    habits |= {key: f"{number:g}" for key, number in keyed.items() if number}
    if habits != step[who].habits:
        step.update_combatant(who, habits=habits)


def remember_ground(step: Step, actor: str, target: str, boxes: int | None, metres: float | None, cover: int) -> None:
    """A distance holds both ways, and cover one way. An attack that gives none, such as one in melee, forgets it."""
    _remember(step, actor, target, {"boxes": boxes, "metres": metres, "cover": cover})
    _remember(step, target, actor, {"boxes": boxes, "metres": metres})
