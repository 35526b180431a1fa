"""Who sees an attack coming: being Unaware, reactions, flanking and the suggested edge."""

from typing import Literal

from gmtracker.core.engine.effects import conditions
from gmtracker.rulesets.degrees_of_success.actions.d100 import Edge
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Encounter, Step

Facing = Literal["front", "left", "right", "rear"]


OPPOSITE = {"left": "right", "right": "left"}
NO_TURN_YET = "no turn yet"


def _caught_off_guard(who: Combatant) -> str:
    for name in ("surprised", "unaware", "blinded"):
        if who.has(name):
            return name
    return "helpless" if who.helpless() else ""


def _flat_footed(fight: Encounter, who: Combatant) -> str:
    had_a_turn = who.last_turn or fight.turn == who.id  # in the set-up, the first to act counts as having it
    return "" if had_a_turn else NO_TURN_YET


def unaware_of_all(fight: Encounter, who: Combatant) -> str:
    """Why someone is Unaware of an attack or blast whoever makes it, if they are."""
    return _caught_off_guard(who) or _flat_footed(fight, who)


def _unaware(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    if reason := _caught_off_guard(target):
        return reason
    if side == "rear":
        return "from the rear"
    if actor.has("invisible") and not actor.state.struck_unseen:
        return "an unseen attacker"
    return _flat_footed(fight, target)


def gives_advantage(fight: Encounter, why_unaware: str) -> bool:
    return bool(why_unaware) and (why_unaware != NO_TURN_YET or fight.options.flat_footed == "advantage")


def notice(step: Step, who: str) -> None:
    """An attack or a blast ends `unaware`."""
    if step[who].has("unaware"):
        conditions.remove(step, who, "unaware")


def _no_reaction(fight: Encounter, who: Combatant, why_unaware: str) -> str:
    if fight.is_down(who):
        return f"is {fight.status(who)}"
    if why_unaware:
        return f"is Unaware ({why_unaware})"
    for name in ("stunned", "squeezing"):
        if who.has(name):
            return f"is {name}"
    return "has already reacted this round" if who.state.reacted else ""


def no_reaction(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    """Why the target cannot dodge or parry, if they cannot."""
    return _no_reaction(fight, target, _unaware(fight, actor, target, side))


def cannot_dodge_blast(fight: Encounter, who: Combatant) -> str:
    return _no_reaction(fight, who, unaware_of_all(fight, who))


def flanks(target: Combatant, side: Facing) -> bool:
    return OPPOSITE.get(side) in target.state.attacked_from


def suggest_edge(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> tuple[Edge, str]:
    unaware = _unaware(fight, actor, target, side)
    helps = {
        "the target is flanked": target.has("flanked") or flanks(target, side),
        "the target is stunned": target.has("stunned"),
        f"the target is Unaware ({unaware})": gives_advantage(fight, unaware),
        "the attacker is invisible": actor.has("invisible"),
    }
    hinders = {
        "the target is invisible": target.has("invisible"),
        "the attacker is squeezing": actor.has("squeezing"),
        "the attacker is blinded": actor.has("blinded"),
    }
    good, bad = (", ".join(reason for reason, holds in found.items() if holds) for found in (helps, hinders))
    if good and bad:
        return "none", f"{good}, but {bad}"
    if good:
        return "advantage", good
    return ("disadvantage", bad) if bad else ("none", "")
