"""Melee and missile attacks, and their criticals."""

from typing import ClassVar, Literal, NamedTuple

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.actions.base import ActorAction
from gmtracker.core.engine import conditions, objections
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.model.dice import Dice, parse_dice
from gmtracker.core.model.encounter import Condition
from gmtracker.core.model.explained import Explained, arithmetic, explain
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.formatting import minus
from gmtracker.rulesets.dragon_warriors import activities, defence, equipment, knockback, rolls, scores, wounds
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter, Step, Weapon

Range = Literal["short", "medium", "long"]
RANGES: dict[Range, int] = {"short": 7, "medium": 4, "long": 0}
SHOT_MODIFIERS = {"small or crouching": -2, "moving slowly": -2, "moving fast": -4, "poor light": -3}
# The multiplier of a critical by weapon type: not confirmed, confirmed, perfect.
_BY_WEAPON = {"piercing": (2, 3, 4), "slashing": (1, 2, 4), "bludgeoning": (1, 1, 4)}
_FREEING = Dice(2, 10)


class Blow(NamedTuple):
    outcome: str
    damage: int = 0
    through: bool = False
    confirmed: bool = False  # a critical by weapon type


_MISS = Blow("miss")


def last_range(shooter: Combatant, target: str) -> Range:
    remembered = shooter.habits.get(f"range to {target}")
    return next((each for each in RANGES if each == remembered), "medium")


class Attack(AttackAction, frozen=True):
    range: Range = "medium"
    defence: int | None = None
    obstacle: int | None = None
    circumstances: tuple[str, ...] = ()  # keys of SHOT_MODIFIERS

    def weapon_of(self, actor: Combatant) -> Weapon:
        if self.weapon in (None, "unarmed") and not any(self.weapon in (None, w.name) for w in actor.sheet.weapons):
            return equipment.unarmed()
        weapon: Weapon = AttackAction.weapon_of(self, actor)
        return weapon

    def is_melee(self, actor: Combatant) -> bool:
        return not self.weapon_of(actor).missile

    def to_hit(self, fight: Encounter, weapon: Weapon) -> Explained:
        actor, target = fight.combatants[self.actor], fight.combatants[self.target]
        if weapon.missile:
            shielded = scores.status(target) == "up" and not target.has("shocked")
            needed = explain("To hit", ("own DEFENCE", scores.score(actor, "defence", with_shield=False).value)).plus(
                (f"{self.range} range", RANGES[self.range]),
                ("their shield", -scores.SHIELD[target.sheet.shield] * shielded),
                *((name, SHOT_MODIFIERS[name]) for name in self.circumstances),
            )
        else:
            source, met = defence.meeting_blow(fight, self.actor, target, self.defence)
            needed = explain("To hit", ("ATTACK", scores.score(actor, "attack").value), (source, -met))
        return needed.plus(("weapon", weapon.to_hit), ("modifier", self.modifier))

    def run(self, step: Step) -> None:
        actor, target, options = self.actor, self.target, step.fight.options
        weapon = self.weapon_of(step.combatants[actor])
        needed = self.to_hit(step.fight, weapon)
        if options.split_defence and not weapon.missile:
            share = defence.meeting_blow(step.fight, actor, step[target], self.defence)[1]
            step.track(target, shares=step[target].state.shares | {actor: share})
        blow = self._blow(step, weapon, needed)
        activities.mark_fought(step, actor)
        if weapon.missile:
            self.remember(step, {"weapon": weapon.name, f"range to {target}": self.range})
        else:
            self.remember(step, {"weapon": weapon.name})
            activities.mark_fought(step, target)
        metres = self._follow_through(step, weapon, blow) if blow.damage else 0
        step.report = {"to_hit": needed.value, "outcome": blow.outcome, "damage": blow.damage, "knockback": metres}

    def _blow(self, step: Step, weapon: Weapon, needed: Explained) -> Blow:
        """From the hit roll to the damage: all that the odds cover."""
        options = step.fight.options
        hit = rolls.roll_to_hit(step, "hit", self.actor, self.target, needed)
        if not hit.hit:
            step.emit(Fact("miss", self.actor, self.target, weapon.name))
            return _MISS
        margin = hit.margin // 5 if options.success_margin != "off" else 0
        if margin:
            step.emit(Fact("margin", self.actor, amount=margin, limit=hit.margin))
        damage = explain("Damage", ("weapon", weapon.damage)).plus(
            ("bonus", weapon.bonus), ("margin", margin if options.success_margin != "bypass" else 0)
        )
        modifier, damage = damage.value - weapon.damage, damage.at_least(1)
        through, confirmed, multiplier = True, False, 1
        if not hit.critical or options.critical == "house":
            through = self._bypass(step, weapon, margin if options.success_margin != "damage" else 0)
            multiplier += hit.critical and through
        elif options.critical == "escalating":
            while (again := rolls.roll_to_hit(step, "confirm", self.actor, self.target, needed)).hit:
                multiplier += 1
                if not again.critical:
                    break
        else:
            again = rolls.roll_to_hit(step, "confirm", self.actor, self.target, needed)
            confirmed, multiplier = again.hit, _BY_WEAPON[weapon.type][again.hit + again.critical]
            if weapon.type == "bludgeoning" and again.hit and not again.critical and modifier > 0:
                damage = damage.plus(("modifier tripled", 2 * modifier))
        outcome = "critical" if hit.critical else "wound" if through else "bruise"
        if outcome == "bruise":
            damage = explain("Damage", ("bruise", 1))
        dealt = damage.value * multiplier
        step.emit(Fact(outcome, self.actor, self.target, weapon.name, dealt, multiplier, damage.terms))
        step.harm(self.target, dealt, self.actor)
        return Blow(outcome, dealt, through, confirmed)

    def _bypass(self, step: Step, weapon: Weapon, margin: int) -> bool:
        armour = scores.armour(step.combatants[self.target]).value

        def beats(rolled: int) -> bool:
            return rolled + weapon.bonus + margin > armour

        roll = step.roll("bypass", parse_dice(weapon.bypass), self.actor, self.target, beats)
        terms = explain("Bypass", ("", roll.total)).plus(("bonus", weapon.bonus), ("margin", margin)).terms
        through = beats(roll.total)
        step.emit(
            Fact("through" if through else "stopped", self.actor, self.target, roll.dice, 0, armour, terms, (roll,))
        )
        return through

    def _follow_through(self, step: Step, weapon: Weapon, blow: Blow) -> int:
        """Sticking, knockback and venom. Returns the metres that the target was thrown."""
        options = step.fight.options
        if (
            blow.outcome == "critical"
            and options.critical == "by_weapon"
            and weapon.type == "piercing"
            and not weapon.missile
        ):
            self._stick(step, weapon)
        metres, each = knockback.distance(
            options, step[self.actor], step[self.target], weapon, blow.damage, blow.confirmed
        )
        if metres:
            metres = knockback.throw(step, self.actor, self.target, metres, each, self.obstacle)
        if weapon.poison and blow.through and scores.status(step[self.target]) != "dead":
            wounds.give_dose(step, self.target, weapon.poison, self.actor)
        return metres

    def _stick(self, step: Step, weapon: Weapon) -> None:
        strength = scores.health(step[self.actor])[0]
        roll = step.roll("free", _FREEING, self.actor, at_most=strength)
        kind = "pulled_free" if roll.total <= strength else "sticks"
        step.emit(Fact(kind, self.actor, self.target, weapon.name, limit=strength, rolls=(roll,)))
        if kind == "sticks":
            conditions.add(step, self.actor, Condition("stuck"))
            step.track(self.actor, stuck=tuple(dict.fromkeys((*step[self.actor].state.stuck, weapon.name))))

    def objections(self, fight: Encounter) -> list[str]:
        actor = fight[self.actor]
        found = objections.to_striking(fight, self.actor, self.target) + activities.if_immobilized(fight, self.actor)
        if (name := self.weapon_of(actor).name) in actor.state.stuck:
            found.append(f"{actor.name}'s {name} is stuck.")
        if self.defence and self.is_melee(actor):
            found += defence.if_overspent(fight, self.actor, fight[self.target], self.defence)
        return found

    def preview(self, fight: Encounter) -> Preview:
        if fight[self.target].has("shocked"):
            return Preview("A critical, with no roll", f"{fight[self.target].name} is shocked.")
        needed, face = self.to_hit(fight, self.weapon_of(fight[self.actor])), rolls.critical_face(fight.options)
        return Preview(f"Needs {minus(needed.value)} or less", f"{arithmetic(needed.terms)}. A {face} is a critical.")

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        weapon = self.weapon_of(fight[self.actor])
        needed = self.to_hit(fight, weapon)

        def play(step: Step) -> tuple[bool, int]:
            blow = self._blow(step, weapon, needed)
            return blow.outcome != "miss", blow.damage

        return [OddsQuery("to hit", self.target, play, harms=True)]


class Shock(ActorAction, frozen=True):
    verb: ClassVar[str] = "makes a shock attack"
    target: str

    def run(self, step: Step) -> None:
        step.emit(Fact("shock", self.actor, self.target))
        activities.mark_fought(step, self.actor)
        conditions.add(step, self.target, Condition("shocked"))

    def objections(self, fight: Encounter) -> list[str]:
        actor, target = fight[self.actor], fight[self.target]
        found = objections.to_striking(fight, actor.id, target.id) + activities.if_immobilized(fight, actor.id)
        if target.sheet.rank >= actor.sheet.rank:
            found.append(f"{target.name}'s Rank of {target.sheet.rank} is not below {actor.name}'s.")
        return found + activities.unless_assassin(fight, actor.id)
