"""What a Dragon Warriors combatant does in a forecast."""

from gmtracker.core.engine.action import Action
from gmtracker.core.model.status import IMMOBILIZED
from gmtracker.core.ruleset import Tactics
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions.activities import FreeWeapon
from gmtracker.rulesets.dragon_warriors.actions.attack import Attack, last_range
from gmtracker.rulesets.dragon_warriors.scores import is_caster
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter, Options, Sheet, State


class DragonWarriorsTactics(Tactics[Sheet, State, Options]):
    remark = "Nobody bandages, drops a load or causes fright. A shot is at its last range, or medium."

    def choose_action(self, fight: Encounter, who: Combatant, target: str) -> Action | None:
        if scores.status(who) is IMMOBILIZED:
            return None  # they rest without being told to
        for weapon in who.sheet.weapons:
            if weapon.name not in who.state.stuck:
                return Attack(who.id, target, weapon.name, 0, last_range(who, target) if weapon.missile else "medium")
        return FreeWeapon(who.id) if who.sheet.weapons else Attack(who.id, target)

    def left_out(self, fight: Encounter, who: Combatant) -> list[str]:
        remarks = [f"{who.name} casts no spells"] if is_caster(who) else []
        if who.sheet.profession == "assassin":
            remarks.append(f"{who.name} makes no shock attacks")
        return remarks
