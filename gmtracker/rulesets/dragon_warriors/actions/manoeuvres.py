"""Shock attacks, going berserk, and fleeing a melee."""

from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import ActorAction
from gmtracker.core.actions.scene import Withdraw
from gmtracker.core.engine import objections
from gmtracker.core.engine.action import Action, ActionKind, OddsQuery, Preview
from gmtracker.core.engine.effects import conditions
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.shared_facts import PARAGRAPH, HeldBack
from gmtracker.core.model.status import UP
from gmtracker.rulesets.dragon_warriors import equipment, scores
from gmtracker.rulesets.dragon_warriors.actions import activities
from gmtracker.rulesets.dragon_warriors.actions.attack import Attack
from gmtracker.rulesets.dragon_warriors.facts.blows import Shocked, TurnedToFlee
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter, Step

DEFENCE_FOR_A_POINT = 3


class Shock(ActorAction, frozen=True):
    verb: ClassVar[str] = "makes a shock attack"
    target: str

    def run(self, step: Step) -> None:
        step.emit(Shocked(actor=self.actor, target=self.target))
        activities.mark_fought(step, self.actor)
        conditions.add(step, self.target, Condition("shocked"))

    def objections(self, fight: Encounter) -> list[str]:
        actor, target = fight[self.actor], fight[self.target]
        found = objections.to_striking(fight, actor.id, target.id) + activities.if_immobilized(fight, actor.id)
        if target.sheet.rank >= actor.sheet.rank:
            found.append(f"{target.name}'s Rank of {target.sheet.rank} is not below {actor.name}'s.")
        return found + activities.unless_assassin(fight, actor.id)


def calm_score(fight: Encounter, who: Combatant, key: str) -> int:
    """With an earlier `berserk` left aside."""
    calm = replace(who, conditions=tuple(held for held in who.conditions if held.name != "berserk"))
    return scores.score(calm, fight.options, key).value


class Berserk(ActorAction, frozen=True):
    verb: ClassVar[str] = "goes berserk"
    points: int

    def run(self, step: Step) -> None:
        changes = {"attack": self.points, "defence": -DEFENCE_FOR_A_POINT * self.points}
        conditions.add(step, self.actor, Condition("berserk", changes, rounds=1))

    def objections(self, fight: Encounter) -> list[str]:
        who = fight[self.actor]
        found = objections.to_acting(fight, who.id) + activities.if_immobilized(fight, who.id)
        if who.sheet.profession != "barbarian":
            found.append(f"{who.name} is not a Barbarian.")
        defence, price = calm_score(fight, who, "defence"), DEFENCE_FOR_A_POINT * self.points
        if defence < price:
            found.append(f"That takes {price} DEFENCE, and {who.name} has {defence}.")
        return found

    def preview(self, fight: Encounter) -> Preview:
        attack, defence = (calm_score(fight, fight[self.actor], key) for key in ("attack", "defence"))
        left = max(0, defence - DEFENCE_FOR_A_POINT * self.points)
        return Preview(f"ATTACK {attack} → {attack + self.points}, DEFENCE {defence} → {left}", "For one round.")


def parting_blows(fight: Encounter, fleeing: tuple[str, ...]) -> list[Attack]:
    """One for each enemy who may strike: with their last melee weapon, or else the first that is not stuck."""
    blows = []
    for who in fight.present():
        if who.foe is None or who.foe not in fleeing or who.id in fleeing or who.side == fight[who.foe].side:
            continue
        if fight.status(who) is UP and not fight.hindrance(who) and not fight.is_down(fight[who.foe]):
            usable = [each.name for each in who.sheet.weapons if not each.missile and each.name not in who.state.stuck]
            usable.append(equipment.unarmed().name)
            last = who.habits.get("weapon")
            blows.append(Attack(who.id, who.foe, last if last in usable else usable[0], rear=True))
    return blows


class Flee(Action, frozen=True):
    """Whoever is felled by a parting blow stays where they are."""

    kind: ClassVar[ActionKind] = ActionKind.EVENT
    fleeing: tuple[str, ...]
    blows: tuple[Attack, ...]

    def run(self, step: Step) -> None:
        struck = {blow.target: None for blow in self.blows}
        for who in struck:
            step.emit(TurnedToFlee(who))
        for blow in self.blows:
            step.emit(PARAGRAPH)
            if step.fight.is_down(step[blow.target]):
                step.emit(HeldBack(blow.actor, blow.target))
            else:
                blow.run(step)
                step.fight.rules.after_action(step)
        step.emit(PARAGRAPH)
        escaped = tuple(who for who in self.fleeing if who not in struck or not step.fight.is_down(step[who]))
        Withdraw(escaped, "fled").run(step)

    def title(self, fight: Encounter) -> str:
        return Withdraw(self.fleeing, "fled").title(fight)

    def objections(self, fight: Encounter) -> list[str]:
        return list(dict.fromkeys(reason for blow in self.blows for reason in blow.objections(fight)))

    def preview(self, fight: Encounter) -> Preview | None:
        return self.blows[0].preview(fight) if len(self.blows) == 1 else None

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return self.blows[0].odds_queries(fight) if len(self.blows) == 1 else []
