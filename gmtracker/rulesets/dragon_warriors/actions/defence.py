"""What meets a blow: DEFENCE, whole or split among the attackers, and the shield."""

from math import ceil
from typing import ClassVar

from gmtracker.core.actions.base import FreeAction
from gmtracker.core.engine.action import ActionKind
from gmtracker.core.model.status import UP
from gmtracker.core.model.values.dice import D6
from gmtracker.core.model.values.explained import Term
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.facts.blows import GuardDropped, Guarded, ShieldHeld, ShieldMissed
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter, Step, update_state

PLACES = 3


def _can_use_shield(who: Combatant, options: Options) -> bool:
    if who.sheet.shield == "none":
        return False
    return scores.status(who, options) is UP and not who.has("shocked") and not who.helpless()


def shield_against_shot(who: Combatant, options: Options) -> int:
    return scores.SHIELD[who.sheet.shield] if options.shields == "defence" and _can_use_shield(who, options) else 0


def rolls_for_shield(who: Combatant, options: Options) -> bool:
    return options.shields == "roll" and _can_use_shield(who, options)


def _is_one(face: int) -> bool:
    return face == 1


def shield_holds(step: Step, who: str) -> bool:
    roll = step.roll("shield", D6, who, outcome_of=_is_one, at_most=1)
    kind = ShieldHeld if _is_one(roll.total) else ShieldMissed
    step.emit(kind(who, (roll,)))
    return kind is ShieldHeld


def meeting_blow(fight: Encounter, attacker: str, target: Combatant, typed: int | None) -> Term:
    """The DEFENCE that meets a melee blow from the front, and where it comes from."""
    if typed is not None:
        return "typed DEFENCE", typed
    options = fight.options
    defence = scores.score(target, options, "defence").value
    if not options.split_defence:
        return "DEFENCE", defence
    met, declared = target.state.shares, target.state.guard
    if attacker in met:
        return "DEFENCE share as before", min(met[attacker], defence)
    if attacker in declared and len(met) < PLACES:
        return "declared DEFENCE share", min(declared[attacker], max(0, defence - sum(met.values())))
    given = declared | met
    if len(given) >= PLACES:
        return "DEFENCE left after three attackers", 0
    others = sum(
        who.foe == target.id and who.id != attacker and who.id not in given and scores.status(who, options) is UP
        for who in fight.combatants.values()
    )
    waiting, left = min(1 + others, PLACES - len(given)), max(0, defence - sum(given.values()))
    return f"DEFENCE share ({left} among {waiting})" if waiting > 1 else "DEFENCE left", ceil(left / waiting)


def if_overspent(fight: Encounter, attacker: str, target: Combatant, typed: int) -> list[str]:
    given = sum(share for other, share in (target.state.guard | target.state.shares).items() if other != attacker)
    left = max(0, scores.score(target, fight.options, "defence").value - given)
    if fight.options.split_defence and typed > left:
        return [f"{target.name} has only {left} DEFENCE left to share out in this round."]
    return []


def drop_idle_shares(step: Step, who: Combatant) -> None:
    """Of a declared split: those of attackers who are down or out of the order."""
    fight = step.fight
    kept = {
        attacker: share
        for attacker, share in who.state.guard.items()
        if attacker in fight.order and not fight.is_down(fight[attacker])
    }
    if kept != who.state.guard:
        update_state(step, who.id, guard=kept)


class Guard(FreeAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    verb: ClassVar[str] = "splits DEFENCE"
    shares: dict[str, int]  # by attacker

    def run(self, step: Step) -> None:
        update_state(step, self.actor, guard=self.shares)
        for attacker, share in self.shares.items():
            step.emit(Guarded(self.actor, attacker, share))
        if not self.shares:
            step.emit(GuardDropped(self.actor))

    def objections(self, fight: Encounter) -> list[str]:
        who, found = fight[self.actor], FreeAction.objections(self, fight)
        if len(self.shares) > PLACES:
            found.append("DEFENCE can be split among three attackers at most.")
        defence, total = scores.score(who, fight.options, "defence").value, sum(self.shares.values())
        if total > defence:
            found.append(f"The shares come to {total}, and {who.name} has DEFENCE {defence}.")
        return found
