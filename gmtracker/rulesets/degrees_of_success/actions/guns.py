"""Clearing a jam, and reloading."""

from typing import ClassVar

from gmtracker.core.actions.base import ActorAction
from gmtracker.core.engine.effects import counters
from gmtracker.core.model.sheets import find_named
from gmtracker.core.model.values.limits import Refused
from gmtracker.rulesets.degrees_of_success.facts import JamCleared, Reloaded
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Encounter, Step, Weapon, update_state


class ClearJam(ActorAction, frozen=True):
    verb: ClassVar[str] = "clears a jam"

    def run(self, step: Step) -> None:
        update_state(step, self.actor, jammed=())
        step.emit(JamCleared(self.actor))

    def objections(self, fight: Encounter) -> list[str]:
        actor = fight[self.actor]
        dazed = [f"{actor.name} is dazed, and clearing a jam is a full action."] if actor.has("dazed") else []
        return ActorAction.objections(self, fight) + dazed


def reloadable(who: Combatant) -> list[Weapon]:
    """Their guns that use a counter. What is thrown is gone."""
    guns = [weapon for weapon in who.sheet.weapons if weapon.ranged and not weapon.thrown]
    return [gun for gun in guns if find_named(who.sheet.counters, gun.uses)]


def rounds_in(who: Combatant, gun: Weapon) -> tuple[int, int]:
    """What is left in its clip, and what that holds."""
    clip = find_named(who.sheet.counters, gun.uses)
    if clip is None:
        raise Refused(f"The {gun.name} has no clip. Edit the weapon to give it one.")
    return counters.level(who, clip).left, clip.full


class Reload(ActorAction, frozen=True):
    verb: ClassVar[str] = "reloads"
    weapon: str

    def run(self, step: Step) -> None:
        gun = find_named(step[self.actor].sheet.weapons, self.weapon)
        if gun is None:
            raise Refused(f"{step[self.actor].name} has no {self.weapon}.")
        left, full = rounds_in(step[self.actor], gun)
        step.emit(Reloaded(self.actor, gun.name))
        counters.spend(step, self.actor, gun.uses, min(0, left - full))
