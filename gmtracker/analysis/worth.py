"""How much harm an action promises, found by trying it, so that the tactics need know no rule."""

from random import Random

from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Encounter, Step, StepOf
from gmtracker.core.model.shared_facts import ConditionAdded, HealthLost, RemnantLeft
from gmtracker.core.model.values.dice import RandomDice

_TRIES = 60
_LINGERING_HARM = 3  # what a dose, or a condition that costs no turn, counts as


def _damage(step: Step, target: str, full: int) -> int:
    lost = sum(fact.amount for fact in step.facts if isinstance(fact, HealthLost) and fact.target == target)
    return full if step[target].killed else min(lost, full)  # fright and deadly poison kill outright


def _hampering(step: Step, target: str, full: int) -> float:
    added = {fact.condition for fact in step.facts if isinstance(fact, ConditionAdded) and fact.who == target}
    if any(held.name in added and (held.no_turn or held.helpless) for held in step[target].conditions):
        return full / 2
    lingers = added or any(isinstance(fact, RemnantLeft) and fact.target == target for fact in step.facts)
    return _LINGERING_HARM if lingers else 0


def expected_harm(fight: Encounter, action: Action, target: str) -> tuple[float, float]:
    """The mean damage, and what the conditions and doses that it leaves count as.

    The dice are always the same, so that every process of a forecast comes to the same choices.
    """
    dice, full = RandomDice(Random(0)), fight.health(fight[target])[1]
    damage = hampering = 0.0
    for _ in range(_TRIES):
        step = StepOf(fight, dice)
        action.run(step)
        damage += _damage(step, target, full)
        hampering += _hampering(step, target, full)
    return damage / _TRIES, hampering / _TRIES
