"""What attacks and blasts share: reactions, armour and Toughness, and the note of critical damage."""

from collections.abc import Sequence
from typing import Literal

from gmtracker.core.model.shared_facts import HealthLost
from gmtracker.core.model.status import CRITICAL
from gmtracker.core.model.values.dice import D100, RollRequest
from gmtracker.core.model.values.explained import Explained
from gmtracker.rulesets.degrees_of_success.actions.d100 import modified
from gmtracker.rulesets.degrees_of_success.degrees import grade
from gmtracker.rulesets.degrees_of_success.facts import CriticalSuffered, HitLanded, ReactionFailed, ReactionMade
from gmtracker.rulesets.degrees_of_success.sheet import (
    DAMAGE_TYPES,
    Combatant,
    Location,
    Step,
    armour_at,
    bonus,
    critical_damage,
    score,
    update_state,
)

Reaction = Literal["dodge", "parry"]
COVERED: tuple[Location, ...] = ("body", "right_leg", "left_leg")


def reaction_score(who: Combatant, reaction: Reaction) -> int:
    return score(who, "dodge" if reaction == "dodge" else "weapon_skill").value


def react(
    step: Step, who: str, attacker: str, reaction: Reaction, hits: int, modifier: int = 0, offer: str = ""
) -> int:
    """Returns how many of the hits it cancels. One that is only an `offer` can be declined, and is then not used."""
    needed = modified(("score", reaction_score(step[who], reaction)), ("modifier", modifier)).value

    def cancels(face: int) -> int:
        success, degrees = grade(face, needed)
        return min(hits, 1 + degrees) if success else 0

    roll = step.dice.roll(RollRequest("reaction", D100, who, outcome_of=cancels, at_most=needed, offer=offer))
    if not roll.faces:
        return 0
    update_state(step, who, reacted=True)
    cancelled = cancels(roll.total)
    kind = ReactionMade if cancelled else ReactionFailed
    step.emit(kind(who, attacker, reaction, cancelled, needed, (roll,)))
    return cancelled


def land(
    step: Step,
    attacker: str,
    target: str,
    location: Location,
    damage: Explained,
    penetration: int,
    cover: int = 0,
    number: int = 0,
) -> int:
    """What gets through of one hit."""
    victim = step[target]
    armour, cover = armour_at(victim, location), cover if location in COVERED else 0
    through = damage.plus(
        ("armour", -armour),
        ("cover", -cover),
        ("penetration", min(armour + cover, penetration)),
        ("Toughness bonus", -bonus(victim.sheet, "toughness").value),
    ).at_least(0)
    step.emit(HitLanded(attacker=attacker, target=target, location=location, terms=through.terms, number=number))
    return through.value


def note_criticals(step: Step, first_fact: int, tags: Sequence[str]) -> None:
    """Keeps where the hits since that fact did critical damage, for the GM to look up."""
    damage_type = next((kind for tag in tags for kind in DAMAGE_TYPES if kind == tag), None)
    last_hit: dict[str, Location] = {}
    for fact in step.facts[first_fact:]:
        if isinstance(fact, HitLanded) and sum(amount for _, amount in fact.terms) > 0:
            last_hit[fact.target] = fact.location
        elif isinstance(fact, HealthLost) and (total := critical_damage(step[fact.target])):
            update_state(step, fact.target, critical_location=last_hit[fact.target], critical_type=damage_type)
            if step.fight.status(step[fact.target]) is CRITICAL:
                step.emit(CriticalSuffered(fact.target, total, last_hit[fact.target], damage_type))
