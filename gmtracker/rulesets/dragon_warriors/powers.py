"""The action that each Dragon Warriors power stands for."""

from gmtracker.core.actions.powers import SHARED_POWERS, PowerActions
from gmtracker.core.engine.action import Action, as_one_action
from gmtracker.rulesets.dragon_warriors.actions.checks import Fright
from gmtracker.rulesets.dragon_warriors.actions.hazards import GivePoison
from gmtracker.rulesets.dragon_warriors.actions.magic import Evade
from gmtracker.rulesets.dragon_warriors.sheet import EvadePower, FrightPower, PoisonPower


def _evade(power: EvadePower, actor: str, targets: tuple[str, ...]) -> Action:
    arguments = power.speed, power.damage, power.less_armour, power.tags, power.inflicts
    return as_one_action(power.name, [Evade(who, *arguments, source=actor) for who in targets])


def _fright(power: FrightPower, actor: str, targets: tuple[str, ...]) -> Action:
    return as_one_action(power.name, [Fright(who, power.difficulty) for who in targets])


def _poison(power: PoisonPower, actor: str, targets: tuple[str, ...]) -> Action:
    return as_one_action(power.name, [GivePoison(who, power.poison) for who in targets])


POWERS: PowerActions = {**SHARED_POWERS, EvadePower: _evade, FrightPower: _fright, PoisonPower: _poison}
