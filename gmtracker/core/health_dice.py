"""Full health that is given as dice, and rolled for each copy of a creature."""

from msgspec.structs import replace

from gmtracker.core.dice import parse_dice
from gmtracker.core.facts import Fact
from gmtracker.core.limits import MAX_SCORE, Refused
from gmtracker.core.step import Step


def read_health_dice(text: str) -> str:
    """The dice in their usual spelling, if a sheet can hold all that they can roll."""
    dice = parse_dice(text)
    if dice.count * dice.sides + dice.flat > MAX_SCORE:
        raise Refused(f"“{text}” can roll more than {MAX_SCORE}, the most that health can be")
    return str(dice)


def average_health(dice_text: str) -> int:
    """Stands on the sheet until the dice are rolled."""
    dice = parse_dice(dice_text)
    return max(1, dice.count * (dice.sides + 1) // 2 + dice.flat)


def roll_health(step: Step, who: str) -> None:
    combatant = step[who]
    roll = step.roll("health", parse_dice(combatant.health_dice), who)
    full = max(1, min(MAX_SCORE, roll.total))
    step.change(who, sheet=replace(combatant.sheet, **{step.fight.rules.health_field: full}))
    step.tell(Fact("health_rolled", who, name=roll.dice, amount=full, rolls=(roll,)))
