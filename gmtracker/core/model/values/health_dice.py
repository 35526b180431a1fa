"""Full health that is given as dice, to be rolled for each copy of a creature."""

from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.limits import MAX_SCORE, Refused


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
