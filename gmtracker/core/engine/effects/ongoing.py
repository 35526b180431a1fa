"""What effects and counters do at a round's end."""

from gmtracker.core.engine.effects import conditions, counters
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.engine.step import Step
from gmtracker.core.model.effect_facts import HurtEachRound, Regenerated, RegenerationStopped
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.values.dice import parse_dice


def _hurt(step: Step, who: str, effect: Condition) -> None:
    roll = step.roll("ongoing", parse_dice(effect.damage_each_round), who)
    amount = max(0, roll.total)
    step.emit(HurtEachRound(who, effect.name, amount, (roll,) if roll.faces else ()))
    remnant = "" if effect in step[who].sheet.traits else conditions.remnant_of(effect)
    deal(step, who, Damage(amount, tags=effect.tags, remnant=remnant))
    step.fight.rules.after_action(step)


def _mend(step: Step, who: str, effect: Condition) -> None:
    current, full = step.fight.health(step[who])
    if current >= full:
        return
    for tag in effect.unless:
        if tag in step[who].hurt_by:
            step.emit(RegenerationStopped(who, effect.name, tag))
            return
    roll = step.roll("regeneration", parse_dice(effect.heal_each_round), who)
    amount = max(0, min(roll.total, full - current))
    step.emit(Regenerated(who, effect.name, amount, (roll,) if roll.faces else ()))
    step.fight.rules.restore_health(step, who, amount, False)


def _work_effects(step: Step, who: str) -> None:
    for effect in step[who].effects():
        if effect.damage_each_round and effect in step[who].effects() and not step.fight.is_dead(step[who]):
            _hurt(step, who, effect)
    for effect in step[who].effects():
        if effect.heal_each_round and not step.fight.is_dead(step[who]):
            _mend(step, who, effect)


def end_round(step: Step) -> None:
    """Damage each round, then healing each round, then counters: for everyone alive, reserves included."""
    for who in step.fight.listed():
        bearer = step.combatants[who]
        if bearer.conditions or bearer.sheet.traits or bearer.counters:
            told = len(step.facts)
            _work_effects(step, who)
            if bearer.counters and not step.fight.is_dead(step[who]):
                counters.count_round(step, step[who])
            if len(step.facts) > told:
                step.facts.insert(told, PARAGRAPH)


def forget_hurts(step: Step) -> None:
    """What stopped regeneration counts no more, once the round or the fight is over or a night has passed."""
    for who in step.combatants.values():
        if who.hurt_by:
            step.update_combatant(who.id, hurt_by=())
