"""Being thrown by a blow."""

from gmtracker.core.engine.effects import conditions
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.status import DEAD
from gmtracker.core.model.values.dice import Dice
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions import rolls
from gmtracker.rulesets.dragon_warriors.facts.blows import ImpactTaken, Thrown, ThrownIntoObstacle
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import SIZES, Combatant, Step, Weapon

# Damage for each metre, by how the size that is compared stands to the other.
_BLUDGEONING = {"smaller": 4, "same": 6, "bigger": 8}
_SLASHING = {"smaller": 6, "same": 8, "bigger": 10}
_CRUSHING = {"smaller": 2, "same": 4, "bigger": 6}


def _compared(one: Combatant, other: Combatant) -> str:
    if one.sheet.size == other.sheet.size:
        return "same"
    return "smaller" if SIZES.index(one.sheet.size) < SIZES.index(other.sheet.size) else "bigger"


def is_possible(options: Options, weapon: Weapon) -> bool:
    return (
        not weapon.missile
        and weapon.type != "piercing"
        and (options.knockback != "off" or options.critical == "by_weapon")
    )


def distance(
    options: Options, actor: Combatant, target: Combatant, weapon: Weapon, damage: int, confirmed: bool
) -> tuple[int, int]:
    """The metres thrown, and the damage that each metre takes. `confirmed` is a critical by weapon type."""
    if not is_possible(options, weapon) or (options.knockback == "off" and not confirmed):
        return 0, 0
    if confirmed and weapon.type == "bludgeoning":
        each = _CRUSHING[_compared(target, actor)]
        return max(1, damage // each), each
    table = _BLUDGEONING if confirmed or weapon.type == "bludgeoning" else _SLASHING
    row = _compared(actor, target) if options.knockback == "by_attacker_size" else _compared(target, actor)
    return damage // table[row], table[row]


def throw(step: Step, actor: str, target: str, metres: int, each: int, obstacle: int | None) -> None:
    struck = obstacle is not None and metres >= obstacle
    metres = min(metres, obstacle or metres)
    kind = ThrownIntoObstacle if struck else Thrown
    step.emit(kind(attacker=actor, target=target, metres=metres, damage_per_metre=each))
    if scores.status(step[target], step.fight.options) is DEAD:
        return
    fell = not all(rolls.reflexes_roll(step, target) for _ in range(metres))
    if fell:
        conditions.add(step, target, Condition("prone"))
    dice = metres if struck else metres // 2
    if dice and (struck or fell):
        roll = step.roll("impact", Dice(dice, 6), target)
        step.emit(ImpactTaken(attacker=actor, target=target, amount=roll.total, rolls=(roll,)))
        deal(step, target, Damage(roll.total, actor))
