"""Spells and traps."""

from gmtracker.core.model.facts import SAME, Fact, Rolls, Terms, Who, Wording
from gmtracker.core.model.values.limits import Amount, Label


class SpellCast(Fact, frozen=True, tag="cast"):
    caster: Who
    spell: Label
    cost: Amount
    terms: Terms
    wording = Wording(
        "{caster} casts {spell}.", detail="Cost {cost} ({sum}).", public="{caster} casts a spell.", feat="spell"
    )


class _FatigueRolled(Fact, frozen=True):
    who: Who
    terms: Terms
    rolls: Rolls


class FatigueAvoided(_FatigueRolled, frozen=True, tag="fatigue_avoided"):
    wording = Wording(
        detail="Fatigue: needed {total} or less ({sum}), rolled {roll}.", verdict="Not fatigued.", tone="good"
    )


class FatigueSuffered(_FatigueRolled, frozen=True, tag="fatigue_suffered"):
    wording = Wording(detail="Fatigue: needed {total} or less ({sum}), rolled {roll}.", verdict="Fatigued.", tone="bad")


class _AboutTarget(Fact, frozen=True):
    target: Who


class TriedToEvade(_AboutTarget, frozen=True, tag="trap"):
    wording = Wording("{target} tries to evade.", public=SAME)


class PoisonTakenBack(_AboutTarget, frozen=True, tag="unpoisoned"):
    wording = Wording("{target} is rid of its poison.", public=SAME)


class EffectOutcome(Fact, frozen=True):
    caster: Who
    target: Who


class TookEffect(EffectOutcome, frozen=True, tag="effect_hits"):
    wording = Wording("It takes effect on {target}.", public="{target} is affected.")


class Evaded(EffectOutcome, frozen=True, tag="evaded"):
    wording = Wording("{target} gets clear.", public=SAME)


class Resisted(EffectOutcome, frozen=True, tag="resisted"):
    wording = Wording("{target} resists.", public=SAME)


class EffectDamaged(EffectOutcome, frozen=True, tag="effect_harms"):
    spell: Label
    amount: Amount
    terms: Terms
    rolls: Rolls
    wording = Wording(
        "{target} is hit for {amount}.",
        detail="Damage: {sum}.",
        verdict="{amount} damage.",
        tone="bad",
        public="{target} is hit.",
    )
