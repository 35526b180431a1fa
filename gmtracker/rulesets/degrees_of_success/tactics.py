"""What a Degrees of Success combatant does in a forecast."""

from gmtracker.core.engine.action import Action
from gmtracker.core.ruleset import Tactics
from gmtracker.rulesets.degrees_of_success.actions.attack import Attack, ClearJam
from gmtracker.rulesets.degrees_of_success.actions.awareness import no_reaction
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Encounter, Options, Sheet, State


class DegreesOfSuccessTactics(Tactics[Sheet, State, Options]):
    remark = "Targets dodge when they can. Nobody aims, charges or gets a range bonus. Critical damage counts as down."

    def choose_action(self, fight: Encounter, who: Combatant, target: str) -> Action | None:
        if fight.is_down(who):
            return None
        for weapon in who.sheet.weapons:
            if weapon.name not in who.state.jammed:
                unable = no_reaction(fight, who, fight[target], "front")
                return Attack(who.id, target, weapon.name, reaction=None if unable else "dodge")
        return ClearJam(who.id) if who.sheet.weapons else None

    def left_out(self, fight: Encounter, who: Combatant) -> list[str]:
        if not who.sheet.weapons:
            return [f"{who.name} has no weapon and never attacks"]
        if any(weapon.semi or weapon.full for weapon in who.sheet.weapons):
            return [f"{who.name} fires no bursts"]
        return []
