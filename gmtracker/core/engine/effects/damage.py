"""All loss of health goes through `deal`: the target's effects filter it, and then the GM may adjust it."""

from msgspec import Struct

from gmtracker.core.engine.effects import conditions
from gmtracker.core.engine.step import Step
from gmtracker.core.model.effect_facts import (
    DamageDoubled,
    DamageEvenedOut,
    DamageFiltered,
    DamageResisted,
    DamageStopped,
    GmCancelled,
    GmDoubled,
    GmHalved,
)
from gmtracker.core.model.effects import either
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.shared_facts import HealthLost


class Damage(Struct, frozen=True, gc=False):
    amount: int  # after armour and multipliers
    source: str = ""  # the id of whoever dealt it
    tags: tuple[str, ...] = ()  # in lower case, such as "slashing", "magic" or "poison"
    remnant: str = ""  # what an earlier blow left, such as a dose of poison, if it comes from that
    by_weapon: bool = False  # of an attack, which is all that `harmed_only_by` stops
    hits: tuple[int, ...] = ()  # the amounts that it is the sum of, where each is filtered by itself


def why_harmless(target: Combatant, tags: tuple[str, ...], by_weapon: bool) -> str:
    """In words, if such damage can do nothing to them."""
    for effect in target.effects():
        if by_weapon and effect.harmed_only_by and not any(tag in effect.harmed_only_by for tag in tags):
            return f"{effect.name}: harmed only by {either(effect.harmed_only_by)}"
    return target.immunity(*tags)


def filtered(target: Combatant, damage: Damage) -> DamageFiltered | None:
    """What the target's effects make of it, if anything."""
    if reason := why_harmless(target, damage.tags, damage.by_weapon):
        return DamageStopped(target.id, damage.amount, 0, reason)
    resists = vulnerable = ""
    for effect in target.effects():
        for tag in damage.tags:
            if tag in effect.resists:
                resists = f"{effect.name}: resists {tag}"
            if tag in effect.vulnerable:
                vulnerable = f"{effect.name}: vulnerable to {tag}"
    if resists and vulnerable:
        return DamageEvenedOut(target.id, damage.amount, damage.amount, f"{resists}; {vulnerable}")
    if resists:
        halved = sum(hit // 2 for hit in damage.hits or (damage.amount,))
        return DamageResisted(target.id, damage.amount, halved, resists)
    if vulnerable:
        return DamageDoubled(target.id, damage.amount, 2 * damage.amount, vulnerable)
    return None


def after_filter(target: Combatant, damage: Damage) -> int:
    change = filtered(target, damage)
    return change.amount if change else damage.amount


def _adjusted(step: Step, target: str, amount: int) -> int:
    assert step.adjustments
    match step.adjustments.reach(target, amount):
        case "half":
            step.emit(GmHalved(target, amount, amount // 2))
            return amount // 2
        case "double":
            step.emit(GmDoubled(target, amount, 2 * amount))
            return 2 * amount
        case "cancel":
            step.emit(GmCancelled(target, amount, 0))
            return 0
    return amount


def deal(step: Step, target: str, damage: Damage) -> int:
    """Returns the health that was lost."""
    amount, victim = damage.amount, step.combatants[target]
    if amount > 0 and (victim.conditions or victim.sheet.traits) and (change := filtered(victim, damage)):
        step.emit(change)
        amount = change.amount
    if amount > 0 and step.adjustments:
        amount = _adjusted(step, target, amount)
    return take(step, target, amount, damage)


def take(step: Step, target: str, amount: int, cause: Damage) -> int:
    """The loss itself, of an amount that is final."""
    if amount <= 0:
        return 0
    victim = step.combatants[target]
    step.emit(HealthLost(cause.source, target, amount, cause.tags, cause.remnant))
    step.fight.rules.lose_health(step, target, amount)
    if cause.tags and cause.tags != victim.hurt_by:
        hurt_by = tuple(dict.fromkeys(victim.hurt_by + cause.tags)) if victim.hurt_by else cause.tags
        step.update_combatant(target, hurt_by=hurt_by)
    for held in victim.conditions:
        if held.wakes:
            conditions.remove(step, target, held.name)
    return amount
