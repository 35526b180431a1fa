"""What a Strike Number combatant can do in a forecast."""

from gmtracker.core.ruleset import Tactics
from gmtracker.rulesets.strike_number.attack import Attack
from gmtracker.rulesets.strike_number.sheet import Combatant, Encounter, Options, Sheet, State, Weapon


class StrikeNumberTactics(Tactics[Sheet, State, Options]):
    remark = "Morale is never checked."
    allows_plain_attacks = True

    def attacks(self, fight: Encounter, who: Combatant, target: str, weapon: Weapon) -> list[Attack]:
        return [Attack(who.id, target, weapon.name)]
