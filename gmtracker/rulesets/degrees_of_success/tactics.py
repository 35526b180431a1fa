"""What a Degrees of Success combatant can do in a forecast."""

from collections.abc import Iterator

from gmtracker.core.engine.action import Action
from gmtracker.core.ruleset import Tactics
from gmtracker.rulesets.degrees_of_success.actions.attack import Attack, Mode
from gmtracker.rulesets.degrees_of_success.actions.guns import ClearJam, Reload, reloadable, rounds_in
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Encounter, Options, Sheet, State, Weapon


class DegreesOfSuccessTactics(Tactics[Sheet, State, Options]):
    stated = (
        "Guns fire the longest burst that they can, at one target, and targets dodge attacks when they can. "
        "With no other weapon left, a jam or an empty gun takes a turn to put right."
    )
    remark = "Nobody aims, charges, takes cover, gets a range bonus, dodges a blast or spends Fate."

    def attacks(self, fight: Encounter, who: Combatant, target: str, weapon: Weapon) -> Iterator[Attack]:
        rates: dict[Mode, int | None] = {"full": weapon.full, "semi": weapon.semi, "single": 1}
        for mode, rate in rates.items():
            if rate:
                if not fight[target].state.reacted:
                    yield Attack(who.id, target, weapon.name, mode=mode, reaction="dodge")
                yield Attack(who.id, target, weapon.name, mode=mode)

    def last_resorts(self, fight: Encounter, who: Combatant, target: str) -> Iterator[Action]:
        if who.state.jammed:
            yield ClearJam(who.id)
        for gun in reloadable(who):
            if not rounds_in(who, gun)[0]:
                yield Reload(who.id, gun.name)
