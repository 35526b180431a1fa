"""What a Strike Number combatant does in a forecast."""

from gmtracker.core.engine.action import Action
from gmtracker.core.ruleset import Tactics
from gmtracker.rulesets.strike_number.attack import Attack
from gmtracker.rulesets.strike_number.sheet import Combatant, Encounter, Options, Sheet, State


class StrikeNumberTactics(Tactics[Sheet, State, Options]):
    def choose_action(self, fight: Encounter, who: Combatant, target: str) -> Action | None:
        return Attack(who.id, target) if who.sheet.weapons else None

    def left_out(self, fight: Encounter, who: Combatant) -> list[str]:
        return [] if who.sheet.weapons else [f"{who.name} has no weapon and never attacks"]
