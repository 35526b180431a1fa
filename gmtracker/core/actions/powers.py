"""Using a saved power, moving a counter by hand, and rolling any dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from gmtracker.core.actions.base import ActorAction, FreeAction
from gmtracker.core.actions.condition_actions import AddCondition
from gmtracker.core.actions.health import DealDamage, Heal
from gmtracker.core.engine import objections
from gmtracker.core.engine.action import Action, ActionKind, OddsQuery, Preview, as_one_action
from gmtracker.core.engine.effects import counters
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.effect_facts import CounterSet, PowerUsed, RolledInSecret, RolledOpenly
from gmtracker.core.model.powers import ConditionPower, DamagePower, HealPower, Power
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.formatting import isolated

# Makes the action that a power stands for, from the power, the id of its user and those of its targets.
PowerAction = Callable[[Any, str, tuple[str, ...]], Action]
PowerActions = Mapping[type[Power], PowerAction]


def _heal(power: HealPower, actor: str, targets: tuple[str, ...]) -> Action:
    return as_one_action(power.name, [Heal(who, power.amount, power.spell) for who in targets])


def _damage(power: DamagePower, actor: str, targets: tuple[str, ...]) -> Action:
    return as_one_action(power.name, [DealDamage(who, power.amount, power.tags, actor) for who in targets])


def _condition(power: ConditionPower, actor: str, targets: tuple[str, ...]) -> Action:
    return as_one_action(power.name, [AddCondition(who, power.inflicts) for who in targets])


SHARED_POWERS: PowerActions = {HealPower: _heal, DamagePower: _damage, ConditionPower: _condition}


class UsePower(ActorAction, frozen=True):
    power: Power
    action: Action  # what the power stands for, aimed at its targets

    def run(self, step: Step) -> None:
        step.emit(PowerUsed(self.actor, self.power.name))
        if self.power.uses:
            counters.spend(step, self.actor, self.power.uses)
        self.action.run(step)

    def title(self, fight: Encounter) -> str:
        return f"{isolated(fight[self.actor].name)} uses {isolated(self.power.name)}"

    def objections(self, fight: Encounter) -> list[str]:
        found = objections.to_acting(fight, self.actor) + counters.if_too_few(fight[self.actor], self.power.uses)
        return list(dict.fromkeys(found + self.action.objections(fight)))

    def preview(self, fight: Encounter) -> Preview | None:
        return self.action.preview(fight)

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return self.action.odds_queries(fight)

    def parts(self) -> Sequence[Action]:
        """So that a potion starts no fight, and a breath does."""
        return self.action.parts()


def use_power(actions: PowerActions, actor: str, power: Power, targets: Sequence[str]) -> UsePower:
    return UsePower(actor, power, actions[type(power)](power, actor, tuple(targets)))


class Spend(FreeAction, frozen=True):
    """A negative amount raises the counter."""

    kind: ClassVar[ActionKind] = ActionKind.EDIT
    counter: str
    amount: int = 1

    def run(self, step: Step) -> None:
        counters.spend(step, self.actor, self.counter, self.amount, CounterSet)

    def title(self, fight: Encounter) -> str:
        return f"{isolated(fight[self.actor].name)}: {isolated(self.counter)}"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.actor) + counters.if_too_few(fight[self.actor], self.counter, self.amount)


class RollDice(Action, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    dice: str
    secret: bool = False
    purpose: str = ""

    def run(self, step: Step) -> None:
        roll = step.roll("dice", parse_dice(self.dice), "")
        kind = RolledInSecret if self.secret else RolledOpenly
        step.emit(kind(self.purpose or "The GM rolls", roll.dice, (roll,)))

    def title(self, fight: Encounter) -> str:
        return f"Roll {self.dice}"
