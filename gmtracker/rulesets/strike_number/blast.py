"""Blasts: one damage roll for all, and a save for each."""

from functools import partial

from gmtracker.core.actions.blasts import BlastAction
from gmtracker.core.engine.action import OddsQuery
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.rulesets.strike_number.checks import roll_check
from gmtracker.rulesets.strike_number.facts import Blasted, BlastMade, BlastRolled, CouldNotSave
from gmtracker.rulesets.strike_number.sheet import BlastPower, Encounter, Save, Step


class Blast(BlastAction, frozen=True):
    save: Save | None = None
    modifier: int = 0  # to the saves
    is_power: bool = False  # so the log has already said who made it

    def run(self, step: Step) -> None:
        if self.actor and not self.is_power:
            step.emit(BlastMade(self.actor))
        amount = self._roll_damage(step)
        for who in self.targets:
            step.emit(PARAGRAPH)
            self._catch(step, who, amount)

    def _roll_damage(self, step: Step) -> int:
        roll = step.roll("damage", parse_dice(self.damage), self.actor)
        amount = max(0, roll.total)
        if roll.faces:
            step.emit(BlastRolled(self.actor, amount, (roll,)))
        return amount

    def _saves(self, step: Step, who: str) -> bool:
        if not self.save:
            return False
        if step.fight.is_down(step[who]):
            step.emit(CouldNotSave(who, "down"))
            return False
        return roll_check(step, "save", who, "save", self.modifier)

    def _catch(self, step: Step, who: str, amount: int) -> tuple[bool, int]:
        """Whether they took all of it, and what they lost."""
        saved = self._saves(step, who)
        if saved:
            amount = amount // 2 if self.save == "half" else 0
        if amount:
            step.emit(Blasted(who, amount))
        lost = deal(step, who, Damage(amount, self.actor, self.tags))
        if not saved:
            self.inflict(step, who)
        return not saved, lost

    def _for_odds(self, step: Step, who: str) -> tuple[bool, int]:
        return self._catch(step, who, self._roll_damage(step))

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        label = "to fail the save" if self.save else "to be caught"
        return [OddsQuery(label, who, partial(self._for_odds, who=who), self.damage != "0") for who in self.targets]


def from_power(power: BlastPower, actor: str, targets: tuple[str, ...]) -> Blast:
    return Blast(targets, power.damage, actor, power.tags, power.inflicts, power.save, power.modifier, is_power=True)
