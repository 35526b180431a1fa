"""One d20 against the Damage Chance."""

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.engine.effects.conditions import with_changes
from gmtracker.core.engine.effects.damage import deal
from gmtracker.core.model.values.dice import D20, parse_dice
from gmtracker.core.model.values.explained import Explained, arithmetic, explain
from gmtracker.core.model.values.formatting import minus
from gmtracker.rulesets.strike_number.facts import (
    AlwaysHits,
    DamageAddedUp,
    DidDamage,
    DidNoDamage,
    HitFailed,
    HitMade,
    HitRolled,
    HitWithoutRoll,
    NeverHits,
    RaisedToOne,
)
from gmtracker.rulesets.strike_number.sheet import Encounter, Step, score


def read_face(face: int, chance: int) -> type[HitRolled]:
    if face == 20:
        return AlwaysHits
    if face == 1:
        return NeverHits
    return HitMade if face <= chance else HitFailed


def succeeds(face: int, chance: int) -> bool:
    return read_face(face, chance) in (HitMade, AlwaysHits)


class Attack(AttackAction, frozen=True):
    def damage_chance(self, fight: Encounter) -> Explained:
        skill, protection = score(fight[self.actor], "strike_number"), score(fight[self.target], "protective_rating")
        against = protection.label if protection.value >= 0 else f"negative {protection.label}"
        chance = explain("Damage Chance", (skill.label, skill.value), (against, -protection.value))
        return chance.plus(("weapon", self.weapon_of(fight[self.actor]).to_hit), ("modifier", self.modifier))

    def _roll_to_hit(self, step: Step) -> bool:
        chance = self.damage_chance(step.fight)
        if step[self.target].helpless():
            step.emit(HitWithoutRoll(self.actor, self.target, chance.terms))
            return True
        roll = step.roll("hit", D20, self.actor, self.target, lambda face: read_face(face, chance.value), chance.value)
        kind = read_face(roll.total, chance.value)
        step.emit(kind(self.actor, self.target, chance.terms, (roll,)))
        return succeeds(roll.total, chance.value)

    def _blow(self, step: Step) -> tuple[bool, int]:
        weapon = self.weapon_of(step[self.actor])
        if not self._roll_to_hit(step):
            step.emit(DidNoDamage(self.actor, self.target, weapon.name))
            return False, 0
        roll = step.roll("damage", parse_dice(weapon.damage), self.actor, self.target)
        total = with_changes(explain("Damage", ("rolled", roll.total)), step[self.actor], "damage")
        amount = max(1, total.value)
        step.emit(DidDamage(self.actor, self.target, weapon.name, amount, (roll,)))
        if len(total.terms) > 1:
            step.emit(DamageAddedUp(self.actor, total.terms))
        if total.value < amount:
            step.emit(RaisedToOne(self.actor, self.target))
        if lost := deal(step, self.target, self.damage(weapon, amount)):
            self.inflict(step, weapon)
        return True, lost

    def run(self, step: Step) -> None:
        weapon = self.weapon_of(step[self.actor])
        self._blow(step)
        self.spend(step, weapon)
        self.remember(step, {"weapon": weapon.name})

    def preview(self, fight: Encounter) -> Preview:
        if helpless := fight[self.target].helpless():
            return Preview("Does damage with no roll", f"{fight[self.target].name} is helpless ({helpless}).")
        chance = self.damage_chance(fight)
        return Preview(
            f"Damage Chance {minus(chance.value)}",
            f"{arithmetic(chance.terms)}. A 20 always does damage; a 1 never does.",
        )

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to do damage", self.target, self._blow, harms=True)]
