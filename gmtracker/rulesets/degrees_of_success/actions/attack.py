"""Attacks: edges, bursts, reactions, jams and damage."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.actions.base import ActorAction
from gmtracker.core.engine import conditions
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.engine.damage import deal
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.explained import Explained, arithmetic, explain
from gmtracker.core.model.formatting import minus
from gmtracker.rulesets.degrees_of_success.actions import d100, ranges
from gmtracker.rulesets.degrees_of_success.actions.awareness import Facing, flanks, no_reaction, suggest_edge
from gmtracker.rulesets.degrees_of_success.actions.d100 import Edge
from gmtracker.rulesets.degrees_of_success.actions.locations import locations
from gmtracker.rulesets.degrees_of_success.damage_code import parse_code
from gmtracker.rulesets.degrees_of_success.degrees import grade
from gmtracker.rulesets.degrees_of_success.facts import (
    EdgeGiven,
    Evaded,
    HadAdvantage,
    HadDisadvantage,
    HadNoEdge,
    Hit,
    HitLanded,
    HitSeveralTimes,
    JamCleared,
    Jammed,
    Missed,
    ReactionFailed,
    ReactionMade,
    RollFailed,
    RollJammed,
    RollSucceeded,
)
from gmtracker.rulesets.degrees_of_success.sheet import (
    Combatant,
    Encounter,
    Location,
    Step,
    Weapon,
    armour_at,
    bonus,
    score,
    update_state,
)

Mode = Literal["single", "semi", "full"]
Reaction = Literal["dodge", "parry"]
MODES: dict[Mode, tuple[str, int]] = {
    "single": ("single", 0),
    "semi": ("semi-automatic", 10),
    "full": ("full automatic", 20),
}
_EDGE_FACTS: dict[Edge, type[EdgeGiven]] = {
    "advantage": HadAdvantage,
    "disadvantage": HadDisadvantage,
    "none": HadNoEdge,
}


class Attack(AttackAction, frozen=True):
    edge: Edge | None = None  # None takes the suggestion
    side: Facing = "front"
    boxes: int | None = None
    metres: float | None = None
    aim: int = 0
    charge: bool = False
    mode: Mode = "single"
    reaction: Reaction | None = None

    def to_hit(self, fight: Encounter, weapon: Weapon) -> Explained:
        skill = score(fight[self.actor], "ballistic_skill" if weapon.ranged else "weapon_skill")
        return d100.modified(
            (skill.label, skill.value),
            ranges.modifier(fight.options, weapon, self.boxes, self.metres),
            ("aim", self.aim),
            ("charge", 10 if self.charge else 0),
            MODES[self.mode],
            ("modifier", self.modifier),
        )

    def _edge(self, fight: Encounter) -> tuple[Edge, str]:
        suggested = suggest_edge(fight, fight[self.actor], fight[self.target], self.side)
        return suggested if self.edge in (None, suggested[0]) else (self.edge or "none", "the GM's choice")

    def _rate(self, weapon: Weapon) -> int | None:
        return {"single": 1, "semi": weapon.semi, "full": weapon.full}[self.mode]

    def shots(self, weapon: Weapon) -> int:
        return self._rate(weapon) or 1

    def as_later_blow(self, fight: Encounter) -> "Attack":
        return replace(self, reaction=None) if fight[self.target].state.reacted else self

    def run(self, step: Step) -> None:
        weapon: Weapon = self.weapon_of(step[self.actor])
        actor, target = step[self.actor], step[self.target]
        needed, (edge, why) = self.to_hit(step.fight, weapon), self._edge(step.fight)
        if flanks(target, self.side) and not target.has("flanked"):
            conditions.add(step, self.target, Condition("flanked"))
        if why:
            step.emit(_EDGE_FACTS[edge](self.actor, self.target, why))
        self._blow(step, weapon, needed, edge)
        self.spend(step, weapon)
        if self.side in ("left", "right") and self.side not in target.state.attacked_from:
            update_state(step, self.target, attacked_from=(*target.state.attacked_from, self.side))
        if actor.has("invisible"):
            update_state(step, self.actor, struck_unseen=True)
        self.remember(step, {"weapon": weapon.name})
        ranges.remember_distance(step, self.actor, self.target, self.boxes, self.metres)

    def is_melee(self, actor: Combatant) -> bool:
        return not self.weapon_of(actor).ranged

    def _blow(self, step: Step, weapon: Weapon, needed: Explained, edge: Edge) -> tuple[bool, int]:
        """From the hit roll to the damage: all that the odds cover."""
        test = d100.roll_test(step, "hit", self.actor, needed.value, edge)
        if weapon.ranged and test.kept >= (96 if self.mode == "single" else 94):
            step.emit(RollJammed(self.actor, self.target, test.kept, needed.terms, test.rolls))
            step.emit(Jammed(self.actor, self.target, weapon.name))
            update_state(step, self.actor, jammed=tuple(dict.fromkeys((*step[self.actor].state.jammed, weapon.name))))
            return False, 0
        kind = RollSucceeded if test.success else RollFailed
        step.emit(kind(self.actor, self.target, test.kept, needed.terms, test.rolls))
        if not test.success:
            step.emit(Missed(self.actor, self.target, weapon.name))
            return False, 0
        hits = self._hits(weapon, test.degrees)
        landed = locations(test.kept, hits - self._react(step, hits))
        if not landed:
            step.emit(Evaded(self.actor, self.target, weapon.name))
            return False, 0
        return True, self._land(step, weapon, test.degrees, landed)

    def _hits(self, weapon: Weapon, degrees: int) -> int:
        extra = degrees if self.mode == "full" else degrees // 2
        return min(1 + extra, self._rate(weapon) or 1)

    def _land(self, step: Step, weapon: Weapon, degrees: int, landed: list[Location]) -> int:
        hits = tuple(self._hit(step, weapon, degrees, nth, location) for nth, location in enumerate(landed))
        amount = sum(hits)
        if len(landed) == 1:
            step.emit(Hit(self.actor, self.target, weapon.name, amount))
        else:
            step.emit(HitSeveralTimes(self.actor, self.target, weapon.name, amount, len(landed)))
        if lost := deal(step, self.target, self.damage(weapon, amount, hits)):
            self.inflict(step, weapon)
        return lost

    def _react(self, step: Step, hits: int) -> int:
        """Returns how many hits the target's reaction cancels."""
        if not self.reaction:
            return 0
        skill = score(step[self.target], "dodge" if self.reaction == "dodge" else "weapon_skill")

        def cancels(face: int) -> int:
            success, degrees = grade(face, skill.value)
            return min(hits, 1 + degrees) if success else 0

        test = d100.roll_test(step, "reaction", self.target, skill.value, outcome_of=cancels)
        update_state(step, self.target, reacted=True)
        kind = ReactionMade if test.success else ReactionFailed
        step.emit(kind(self.target, self.actor, self.reaction, cancels(test.kept), skill.value, test.rolls))
        return cancels(test.kept)

    def _hit(self, step: Step, weapon: Weapon, degrees: int, nth: int, location: Location) -> int:
        code, sheet = parse_code(weapon.damage), step[self.target].sheet
        counted = degrees if nth == 0 or step.fight.options.burst_damage == "every_hit" else 0
        strength = bonus(step[self.actor].sheet, "strength").value if counted and not weapon.ranged else 0
        armour = armour_at(step[self.target], location)
        damage = explain("Damage", (f"degrees ({counted} × {code.factor})", code.factor * counted))
        damage = conditions.with_changes(damage.plus(("flat", code.flat)), step[self.actor], "damage").plus(
            ("Strength bonus", strength),
            ("armour", -armour),
            ("penetration", min(armour, weapon.penetration)),
            ("Toughness bonus", -bonus(sheet, "toughness").value),
        )
        damage = damage.at_least(0)
        step.emit(HitLanded(attacker=self.actor, target=self.target, location=location, terms=damage.terms))
        return damage.value

    def objections(self, fight: Encounter) -> list[str]:
        actor, target = fight[self.actor], fight[self.target]
        weapon: Weapon = self.weapon_of(actor)
        unable = no_reaction(fight, actor, target, self.side)
        found = {
            f"{actor.name} is dazed: no burst, charge or aim.": actor.has("dazed")
            and (self.mode != "single" or self.charge or self.aim),
            "Nobody can charge with a gun.": self.charge and weapon.ranged,
            f"The {weapon.name} has no {MODES[self.mode][0]} mode.": not self._rate(weapon),
            f"{actor.name}'s {weapon.name} is jammed: clear the jam, or pick another weapon.": weapon.name
            in actor.state.jammed,
            f"{target.name} {unable}, and gets no reaction.": self.reaction and unable,
            "A shot cannot be parried.": self.reaction == "parry" and weapon.ranged,
        }
        return AttackAction.objections(self, fight) + [reason for reason, holds in found.items() if holds]

    def preview(self, fight: Encounter) -> Preview:
        needed, (edge, why) = self.to_hit(fight, self.weapon_of(fight[self.actor])), self._edge(fight)
        rolled = {
            "advantage": "Advantage, keep the lower",
            "disadvantage": "Disadvantage, keep the higher",
            "none": "No edge",
        }
        reason = f"{arithmetic(needed.terms)}." + (f"\n{rolled[edge]}: {why}." if why else "")
        return Preview(f"Needs {minus(needed.value)} or less", reason)

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        weapon = self.weapon_of(fight[self.actor])
        needed, edge = self.to_hit(fight, weapon), self._edge(fight)[0]
        return [OddsQuery("to hit", self.target, lambda step: self._blow(step, weapon, needed, edge), harms=True)]


class ClearJam(ActorAction, frozen=True):
    verb: ClassVar[str] = "clears a jam"

    def run(self, step: Step) -> None:
        update_state(step, self.actor, jammed=())
        step.emit(JamCleared(self.actor))
