"""Being thrown by a blow."""

from gmtracker.core.engine import conditions
from gmtracker.core.model.dice import Dice
from gmtracker.core.model.encounter import Condition
from gmtracker.core.model.facts import Fact
from gmtracker.rulesets.dragon_warriors import rolls, scores
from gmtracker.rulesets.dragon_warriors.sheet import SIZES, Combatant, Options, Step, Weapon

# Damage for each metre when the size that is compared is smaller, the same, or bigger.
_ORDINARY = {"bludgeoning": (4, 6, 8), "slashing": (6, 8, 10)}
_CRUSHING = (2, 4, 6)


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
    gap = SIZES.index(target.sheet.size) - SIZES.index(actor.sheet.size)
    row = 1 + (gap > 0) - (gap < 0)
    if confirmed and weapon.type == "bludgeoning":
        return max(1, damage // _CRUSHING[row]), _CRUSHING[row]
    each = _ORDINARY["bludgeoning" if confirmed else weapon.type][
        2 - row if options.knockback == "by_attacker_size" else row
    ]
    return damage // each, each


def throw(step: Step, actor: str, target: str, metres: int, each: int, obstacle: int | None) -> int:
    """Returns the metres travelled."""
    struck = obstacle is not None and metres >= obstacle
    metres = min(metres, obstacle or metres)
    step.emit(Fact("thrown_into" if struck else "thrown", actor, target, amount=metres, limit=each))
    if scores.status(step[target]) == "dead":
        return metres
    fell = not all(rolls.reflexes_roll(step, target) for _ in range(metres))
    if fell:
        conditions.add(step, target, Condition("prone"))
    if dice := metres if struck else metres // 2 if fell else 0:
        roll = step.roll("impact", Dice(dice, 6), target)
        step.emit(Fact("impact", actor, target, amount=roll.total, rolls=(roll,)))
        step.harm(target, roll.total, actor)
    return metres
