"""Attacks: edges, bursts, reactions, jams and damage."""

from typing import ClassVar, Literal

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.actions.base import ActorAction
from gmtracker.core.engine import conditions, objections
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.model.encounter import Condition
from gmtracker.core.model.explained import Explained, arithmetic, explain
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.formatting import minus
from gmtracker.rulesets.degrees_of_success import d100, ranges
from gmtracker.rulesets.degrees_of_success.d100 import Edge
from gmtracker.rulesets.degrees_of_success.damage_code import parse_code
from gmtracker.rulesets.degrees_of_success.locations import locations
from gmtracker.rulesets.degrees_of_success.sheet import (
    Combatant,
    Encounter,
    Location,
    Step,
    Weapon,
    armour_at,
    bonus,
    score,
)

Facing = Literal["front", "left", "right", "rear"]
Mode = Literal["single", "semi", "full"]
Reaction = Literal["dodge", "parry"]
MODES: dict[Mode, tuple[str, int]] = {
    "single": ("single", 0),
    "semi": ("semi-automatic", 10),
    "full": ("full automatic", 20),
}
_OPPOSITE = {"left": "right", "right": "left"}


def hindrance(who: Combatant) -> str:
    return "dead" if who.killed else "stunned" if who.has("stunned") else "surprised" if who.has("surprised") else ""


def unaware_of_all(fight: Encounter, who: Combatant) -> str:
    """Why someone is Unaware of every attack, if they are."""
    had_a_turn = who.last_turn or fight.turn == who.id  # in the set-up, the first to act counts as having it
    return "surprised" if who.has("surprised") else "" if had_a_turn else "no turn yet"


def _unaware(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    unseen = actor.has("invisible") and not actor.state.struck_unseen
    reason = unaware_of_all(fight, target)
    return reason or ("from the rear" if side == "rear" else "an unseen attacker" if unseen else "")


def no_reaction(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> str:
    """Why the target cannot dodge or parry, if they cannot."""
    if unaware := _unaware(fight, actor, target, side):
        return f"is Unaware ({unaware})"
    held = [name for name in ("stunned", "squeezing") if target.has(name)]
    return f"is {held[0]}" if held else "has already reacted this round" if target.state.reacted else ""


def _flanks(target: Combatant, side: Facing) -> bool:
    return _OPPOSITE.get(side) in target.state.attacked_from


def suggest_edge(fight: Encounter, actor: Combatant, target: Combatant, side: Facing) -> tuple[Edge, str]:
    unaware = _unaware(fight, actor, target, side)
    helps = {
        "the target is flanked": target.has("flanked") or _flanks(target, side),
        "the target is stunned": target.has("stunned"),
        f"the target is Unaware ({unaware})": bool(unaware),
        "the attacker is invisible": actor.has("invisible"),
    }
    hinders = {"the target is invisible": target.has("invisible"), "the attacker is squeezing": actor.has("squeezing")}
    good, bad = (", ".join(reason for reason, holds in found.items() if holds) for found in (helps, hinders))
    if good and bad:
        return "none", f"{good}, but {bad}"
    return ("advantage", good) if good else ("disadvantage", bad) if bad else ("none", "")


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
            ("charge", 10 * self.charge),
            MODES[self.mode],
            ("modifier", self.modifier),
        )

    def _edge(self, fight: Encounter) -> tuple[Edge, str]:
        suggested = suggest_edge(fight, fight[self.actor], fight[self.target], self.side)
        return suggested if self.edge in (None, suggested[0]) else (self.edge or "none", "the GM's choice")

    def _rate(self, weapon: Weapon) -> int | None:
        return 1 if self.mode == "single" else weapon.semi if self.mode == "semi" else weapon.full

    def run(self, step: Step) -> None:
        weapon: Weapon = self.weapon_of(step[self.actor])
        actor, target = step[self.actor], step[self.target]
        needed, (edge, why) = self.to_hit(step.fight, weapon), self._edge(step.fight)
        if _flanks(target, self.side) and not target.has("flanked"):
            conditions.add(step, self.target, Condition("flanked"))
        self._blow(step, weapon, needed, edge, why)
        if self.side in _OPPOSITE and self.side not in target.state.attacked_from:
            step.track(self.target, attacked_from=(*target.state.attacked_from, self.side))
        if actor.has("invisible"):
            step.track(self.actor, struck_unseen=True)
        self.remember(step, {"weapon": weapon.name})
        ranges.remember_distance(step, self.actor, self.target, self.boxes, self.metres)

    def is_melee(self, actor: Combatant) -> bool:
        return not self.weapon_of(actor).ranged

    def _blow(self, step: Step, weapon: Weapon, needed: Explained, edge: Edge, why: str) -> tuple[bool, int]:
        actor, target = self.actor, self.target
        if why:
            step.emit(Fact(f"edge_{edge}", actor, target, why))
        test = d100.roll_test(step, "hit", actor, needed.value, edge)
        jams = weapon.ranged and test.kept >= (96 if self.mode == "single" else 94)
        kind = "test_jams" if jams else "test_made" if test.success else "test_failed"
        step.emit(Fact(kind, actor, target, test.in_words(), terms=needed.terms, rolls=test.rolls))
        landed: list[Location] = []
        if jams:
            outcome = "jam"
            step.track(actor, jammed=tuple(dict.fromkeys((*step[actor].state.jammed, weapon.name))))
        elif not test.success:
            outcome = "miss"
        else:
            extra = test.degrees if self.mode == "full" else test.degrees // 2
            hits = min(1 + extra, self._rate(weapon) or 1)
            landed = locations(test.kept, hits - self._react(step, hits))
            outcome = "hit" if landed else "evaded"
        damage = sum(self._hit(step, weapon, test.degrees, n, location) for n, location in enumerate(landed))
        step.emit(Fact("hits" if len(landed) > 1 else outcome, actor, target, weapon.name, damage, len(landed)))
        step.harm(target, damage, actor)
        step.report = {"to_hit": needed.value, "outcome": outcome, "damage": damage, "edge": edge}
        step.report |= {"degrees": test.degrees, "locations": landed}
        return bool(landed), damage

    def _react(self, step: Step, hits: int) -> int:
        """Returns how many hits the target's reaction cancels."""
        if not self.reaction:
            return 0
        skill = score(step[self.target], "dodge" if self.reaction == "dodge" else "weapon_skill")

        def cancels(face: int) -> int:
            success, degrees = d100.grade(face, skill.value)
            return min(hits, 1 + degrees) if success else 0

        test = d100.roll_test(step, "reaction", self.target, skill.value, outcome_of=cancels)
        step.track(self.target, reacted=True)
        kind = "reaction_made" if test.success else "reaction_failed"
        step.emit(Fact(kind, self.target, self.actor, self.reaction, cancels(test.kept), skill.value, rolls=test.rolls))
        return cancels(test.kept)

    def _hit(self, step: Step, weapon: Weapon, degrees: int, nth: int, location: Location) -> int:
        code, sheet = parse_code(weapon.damage), step[self.target].sheet
        counted = degrees if nth == 0 or step.fight.options.burst_damage == "every_hit" else 0
        strength = bonus(step[self.actor].sheet, "strength").value if counted and not weapon.ranged else 0
        armour = armour_at(sheet, location)
        damage = explain("Damage", (f"degrees ({counted} × {code.factor})", code.factor * counted)).plus(
            ("flat", code.flat),
            ("Strength bonus", strength),
            ("armour", -armour),
            ("penetration", min(armour, weapon.penetration)),
            ("Toughness bonus", -bonus(sheet, "toughness").value),
        )
        damage = damage.at_least(0)
        step.emit(
            Fact("location", self.actor, self.target, location.replace("_", " ").capitalize(), terms=damage.terms)
        )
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
        return objections.to_striking(fight, actor.id, target.id) + [reason for reason, holds in found.items() if holds]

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
        return [OddsQuery("to hit", self.target, lambda step: self._blow(step, weapon, needed, edge, ""), harms=True)]


class ClearJam(ActorAction, frozen=True):
    verb: ClassVar[str] = "clears a jam"

    def run(self, step: Step) -> None:
        step.track(self.actor, jammed=())
        step.emit(Fact("jam_cleared", self.actor))


def end_round(step: Step) -> None:
    for who in step.fight.everyone():
        if who.state.reacted or who.state.attacked_from:
            step.track(who.id, reacted=False, attacked_from=())
        for name in ("surprised", "flanked"):
            conditions.remove(step, who.id, name)


def settle(step: Step) -> None:
    for who in step.combatants.values():
        if who.state.struck_unseen and not who.has("invisible"):
            step.track(who.id, struck_unseen=False)
