"""Casting, and the effects that traps and breath share with spells."""

from functools import partial
from typing import ClassVar

from gmtracker.core.actions.base import ActorAction, TargetedAction
from gmtracker.core.actions.health import heal, roll_amount
from gmtracker.core.engine import objections
from gmtracker.core.engine.action import ActionKind, OddsQuery, Preview
from gmtracker.core.engine.effects import conditions
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.explained import Explained, arithmetic, explain
from gmtracker.core.model.values.formatting import minus
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions import activities, rolls, spell_costs
from gmtracker.rulesets.dragon_warriors.facts.magic import (
    EffectDamaged,
    Evaded,
    Resisted,
    SpellCast,
    TookEffect,
    TriedToEvade,
)
from gmtracker.rulesets.dragon_warriors.sheet import Encounter, Spell, Step


def _to_hit(fight: Encounter, spell: Spell, caster: str, target: str) -> Explained:
    if spell.effect == "evade":
        return explain(
            "To hit", ("SPEED", spell.speed), ("EVASION", -scores.score(fight[target], fight.options, "evasion").value)
        )
    attack, defence = (
        scores.score(fight[caster], fight.options, "magical_attack"),
        scores.score(fight[target], fight.options, "magical_defence"),
    )
    return explain("To hit", (attack.label, attack.value), (defence.label, -defence.value))


def _tags(spell: Spell, caster: str) -> tuple[str, ...]:
    return ("magic", *spell.tags) if caster else spell.tags


def _inflict(step: Step, spell: Spell, caster: str, target: str) -> None:
    if spell.inflicts:
        conditions.inflict(step, target, spell.inflicts, _tags(spell, caster))


def _strike(step: Step, spell: Spell, caster: str, target: str, source: str = "") -> tuple[bool, int]:
    """A `magical` or `evade` effect on one target. A trap or breath has no caster, but may have a `source`."""
    needed, roller = _to_hit(step.fight, spell, caster, target), caster or target
    hit = rolls.magic_hits(step, roller, target, needed)
    damage = 0
    if hit and spell.amount:
        roll = step.roll("damage", parse_dice(spell.amount), roller, target)
        armour = scores.armour(step[target]).value if spell.less_armour and spell.effect == "evade" else 0
        total = (
            explain("Damage", (f"{roll.dice}:" if roll.faces else "", roll.total)).plus(("armour", -armour)).at_least(0)
        )
        step.emit(
            EffectDamaged(
                caster=caster, target=target, spell=spell.name, amount=total.value, terms=total.terms, rolls=(roll,)
            )
        )
        damage = deal(step, target, Damage(total.value, caster or source, _tags(spell, caster)))
    elif hit:
        step.emit(TookEffect(caster, target))
    else:
        kind = Evaded if spell.effect == "evade" else Resisted
        step.emit(kind(caster, target))
    if hit:
        _inflict(step, spell, caster, target)
    return hit, damage


def _preview_hit(fight: Encounter, spell: Spell, caster: str, target: str) -> Preview:
    if fight[target].has("shocked"):
        return Preview("Hits with no roll", f"{fight[target].name} is shocked.")
    needed = _to_hit(fight, spell, caster, target)
    return Preview(f"Needs {minus(needed.value)} or less", f"{arithmetic(needed.terms)}.")


def _odds_query(spell: Spell, caster: str, target: str) -> OddsQuery:
    return OddsQuery("to hit", target, partial(_strike, spell=spell, caster=caster, target=target), bool(spell.amount))


class Evade(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Trap or breath on"
    speed: int
    damage: int | str = ""
    less_armour: bool = False
    tags: tuple[str, ...] = ()
    inflicts: Condition | None = None
    source: str = ""  # whose breath it is

    def _effect(self) -> Spell:
        return Spell(
            "trap",
            effect="evade",
            amount=str(self.damage),
            speed=self.speed,
            less_armour=self.less_armour,
            tags=self.tags,
            inflicts=self.inflicts,
        )

    def run(self, step: Step) -> None:
        step.emit(TriedToEvade(self.target))
        _strike(step, self._effect(), "", self.target, self.source)

    def preview(self, fight: Encounter) -> Preview:
        return _preview_hit(fight, self._effect(), "", self.target)

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [_odds_query(self._effect(), "", self.target)]


class Cast(ActorAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EVENT  # healing after the fight must not take it up again
    verb: ClassVar[str] = "casts"
    spell: Spell
    targets: tuple[str, ...] = ()
    boost: int = 0

    def run(self, step: Step) -> None:
        cost = spell_costs.cost_of(step[self.actor], step.fight.options, self.spell, self.boost)
        step.emit(SpellCast(caster=self.actor, spell=self.spell.name, cost=cost.value, terms=cost.terms))
        activities.mark_fought(step, self.actor)
        for target in self.targets:
            if len(self.targets) > 1:
                step.emit(PARAGRAPH)
            self._take_effect(step, target)
        spell_costs.pay(step, self.actor, self.spell, self.boost)
        if any(spell.name == self.spell.name for spell in step[self.actor].sheet.spells):
            step.update_combatant(self.actor, habits=step[self.actor].habits | {"spell": self.spell.name})

    def _take_effect(self, step: Step, target: str) -> None:
        spell = self.spell
        if spell.effect in ("magical", "evade"):
            _strike(step, spell, self.actor, target)
            return
        if spell.effect == "heal":
            heal(step, target, roll_amount(step, "healing", spell.amount or 0, self.actor, target), True)
        elif not spell.inflicts:
            step.emit(TookEffect(caster=self.actor, target=target))
        _inflict(step, spell, self.actor, target)

    def objections(self, fight: Encounter) -> list[str]:
        caster, found = fight[self.actor], objections.to_acting(fight, self.actor)
        if self.spell.level > caster.sheet.rank:
            found.append(f"A level {self.spell.level} spell is above {caster.name}'s Rank of {caster.sheet.rank}.")
        found += spell_costs.objections(caster, fight.options, self.spell, self.boost)
        return found + [reason for target in self.targets for reason in objections.if_dead(fight, target)]

    def preview(self, fight: Encounter) -> Preview:
        cost = spell_costs.preview(fight[self.actor], fight.options, self.spell, self.boost)
        if len(self.targets) == 1 and self.spell.effect in ("magical", "evade"):
            needs = _preview_hit(fight, self.spell, self.actor, self.targets[0])
            return cost._replace(reason=f"{cost.reason}\n{needs.headline}: {needs.reason}")
        return cost

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        rolled = self.spell.effect in ("magical", "evade")
        return [_odds_query(self.spell, self.actor, target) for target in self.targets] if rolled else []
