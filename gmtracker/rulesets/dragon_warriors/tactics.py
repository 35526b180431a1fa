"""What a Dragon Warriors combatant does in a forecast."""

from gmtracker.core.engine.action import Action
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.activities import FreeWeapon
from gmtracker.rulesets.dragon_warriors.attack import Attack, last_range
from gmtracker.rulesets.dragon_warriors.display import is_caster
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter


def tactic(fight: Encounter, who: Combatant, target: str) -> Action | None:
    if scores.status(who) == "immobilized":
        return None  # they rest without being told to
    for weapon in who.sheet.weapons:
        if weapon.name not in who.state.stuck:
            return Attack(who.id, target, weapon.name, 0, last_range(who, target))
    return FreeWeapon(who.id) if who.sheet.weapons else Attack(who.id, target)


def left_out(who: Combatant) -> list[str]:
    return [f"{who.name} casts no spells"] * is_caster(who) + [f"{who.name} makes no shock attacks"] * (
        who.sheet.profession == "assassin"
    )
