"""Splitting DEFENCE among melee attackers."""

from math import ceil

from gmtracker.core.model.explained import Term
from gmtracker.core.model.status import UP
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter

PLACES = 3


def meeting_blow(fight: Encounter, attacker: str, target: Combatant, typed: int | None) -> Term:
    """The DEFENCE that meets a melee blow, and where it comes from."""
    if typed is not None:
        return "typed DEFENCE", typed
    defence = scores.score(target, "defence").value
    if not fight.options.split_defence:
        return "DEFENCE", defence
    shares = target.state.shares
    if attacker in shares:
        return "DEFENCE share as before", min(shares[attacker], defence)
    if len(shares) >= PLACES:
        return "DEFENCE left after three attackers", 0
    others = sum(
        who.foe == target.id and who.id != attacker and who.id not in shares and scores.status(who) is UP
        for who in fight.combatants.values()
    )
    waiting, left = min(1 + others, PLACES - len(shares)), max(0, defence - sum(shares.values()))
    return f"DEFENCE share ({left} among {waiting})" if waiting > 1 else "DEFENCE left", ceil(left / waiting)


def if_overspent(fight: Encounter, attacker: str, target: Combatant, typed: int) -> list[str]:
    given = sum(share for other, share in target.state.shares.items() if other != attacker)
    left = max(0, scores.score(target, "defence").value - given)
    if fight.options.split_defence and typed > left:
        return [f"{target.name} has only {left} DEFENCE left to share out in this round."]
    return []
