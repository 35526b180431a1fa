"""Who sees an attack coming: being Unaware, reactions, flanking and the suggested edge."""

from typing import Literal

from gmtracker.rulesets.degrees_of_success.actions.d100 import Edge
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Encounter

Facing = Literal["front", "left", "right", "rear"]


OPPOSITE = {"left": "right", "right": "left"}


def unaware_of_all(fight: Encounter, who: Combatant) -> str:
    """Why someone is Unaware of every attack, if they are."""
    if who.has("surprised"):
        return "surprised"
    if who.helpless():
        return "helpless"
    had_a_turn = who.last_turn or fight.turn == who.id  # in the set-up, the first to act counts as having it
    return "" if had_a_turn else "no turn yet"


def _unaware(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    if reason := unaware_of_all(fight, target):
        return reason
    if side == "rear":
        return "from the rear"
    return "an unseen attacker" if actor.has("invisible") and not actor.state.struck_unseen else ""


def no_reaction(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    """Why the target cannot dodge or parry, if they cannot."""
    if unaware := _unaware(fight, actor, target, side):
        return f"is Unaware ({unaware})"
    for name in ("stunned", "squeezing"):
        if target.has(name):
            return f"is {name}"
    return "has already reacted this round" if target.state.reacted else ""


def flanks(target: Combatant, side: Facing) -> bool:
    return OPPOSITE.get(side) in target.state.attacked_from


def suggest_edge(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> tuple[Edge, str]:
    unaware = _unaware(fight, actor, target, side)
    helps = {
        "the target is flanked": target.has("flanked") or flanks(target, side),
        "the target is stunned": target.has("stunned"),
        f"the target is Unaware ({unaware})": bool(unaware),
        "the attacker is invisible": actor.has("invisible"),
    }
    hinders = {"the target is invisible": target.has("invisible"), "the attacker is squeezing": actor.has("squeezing")}
    good, bad = (", ".join(reason for reason, holds in found.items() if holds) for found in (helps, hinders))
    if good and bad:
        return "none", f"{good}, but {bad}"
    if good:
        return "advantage", good
    return ("disadvantage", bad) if bad else ("none", "")
