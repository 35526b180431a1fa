"""Damage, healing and death, by the GM's word."""

from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import TargetedAction, TargetedEdit
from gmtracker.core.engine.action import ActionKind
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.engine.step import Step
from gmtracker.core.model.shared_facts import AmountRolled, Damaged, DeclaredDead, Healed, HealthRolled, Revived
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.limits import MAX_SCORE


def roll_health(step: Step, who: str) -> None:
    combatant = step[who]
    roll = step.roll("health", parse_dice(combatant.health_dice), who)
    full = max(1, min(MAX_SCORE, roll.total))
    rolled = dict.fromkeys(step.fight.rules.rolled_fields(combatant.sheet), full)
    step.update_combatant(who, sheet=replace(combatant.sheet, **rolled))
    step.emit(HealthRolled(who=who, dice=roll.dice, health=full, rolls=(roll,)))


def roll_amount(step: Step, purpose: str, amount: int | str, roller: str, about: str = "") -> int:
    """A plain number or the roll of some dice, and never below 0."""
    roll = step.roll(purpose, parse_dice(str(amount)), roller, about)
    total = max(0, roll.total)
    if roll.faces:
        step.emit(AmountRolled(roller=roller, target=about, amount=total, rolls=(roll,)))
    return total


class DealDamage(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Damage"
    amount: int | str
    tags: tuple[str, ...] = ()  # in lower case
    source: str = ""  # who gets the credit

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "damage", self.amount, self.target)
        step.emit(Damaged(target=self.target, amount=amount))
        deal(step, self.target, Damage(amount, self.source, self.tags))


class Heal(TargetedAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    verb: ClassVar[str] = "Heal"
    amount: int | str
    spell: bool = False

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "healing", self.amount, self.target)
        heal(step, self.target, amount, self.spell)


def heal(step: Step, who: str, amount: int, spell: bool) -> None:
    step.fight.rules.before_healing(step, who)
    current, full = step.fight.health(step[who])
    amount = min(amount, full - current)
    step.emit(Healed(target=who, amount=amount))
    step.fight.rules.restore_health(step, who, amount, spell)


class Kill(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Kill"

    def run(self, step: Step) -> None:
        step.update_combatant(self.target, killed=True)
        step.emit(DeclaredDead(self.target))


class Revive(TargetedEdit, frozen=True):
    verb: ClassVar[str] = "Revive"

    def run(self, step: Step) -> None:
        step.update_combatant(self.target, killed=False)
        step.emit(Revived(self.target))
