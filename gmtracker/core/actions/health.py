"""Damage, healing and death, by the GM's word."""

from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import TargetedAction, TargetedEdit
from gmtracker.core.engine.step import Step
from gmtracker.core.model.dice import parse_dice
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.limits import MAX_SCORE


def roll_health(step: Step, who: str) -> None:
    combatant = step[who]
    roll = step.roll("health", parse_dice(combatant.health_dice), who)
    full = max(1, min(MAX_SCORE, roll.total))
    step.update_combatant(who, sheet=replace(combatant.sheet, **{step.fight.rules.health_field: full}))
    step.emit(Fact("health_rolled", who, name=roll.dice, amount=full, rolls=(roll,)))


def roll_amount(step: Step, purpose: str, amount: int | str, roller: str, about: str = "") -> int:
    """A plain number or the roll of some dice, and never below 0."""
    roll = step.roll(purpose, parse_dice(str(amount)), roller, about)
    total = max(0, roll.total)
    if roll.faces:
        step.emit(Fact("amount_roll", roller, about, amount=total, rolls=(roll,)))
    return total


class DealDamage(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Damage"
    amount: int | str

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "damage", self.amount, self.target)
        step.emit(Fact("damaged", whom=self.target, amount=amount))
        step.harm(self.target, amount)


class Heal(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Heal"
    amount: int | str
    spell: bool = False

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "healing", self.amount, self.target)
        heal(step, self.target, amount, self.spell)


def heal(step: Step, who: str, amount: int, spell: bool) -> None:
    current, full = step.fight.rules.health(step[who])
    amount = min(amount, full - current)
    step.emit(Fact("healed", whom=who, amount=amount))
    step.fight.rules.mend(step, who, amount, spell)


class Kill(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Kill"

    def run(self, step: Step) -> None:
        step.update_combatant(self.target, killed=True)
        step.emit(Fact("killed", self.target))


class Revive(TargetedEdit, frozen=True):
    verb: ClassVar[str] = "Revive"

    def run(self, step: Step) -> None:
        step.update_combatant(self.target, killed=False)
        step.emit(Fact("revived", self.target))
