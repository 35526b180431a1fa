"""The GM's halving, doubling or cancelling of any damage in an action, before it is applied."""

from typing import Literal, NamedTuple

Adjustment = Literal["half", "double", "cancel"]


class DamageKey(NamedTuple):
    """Names an amount of damage, so that it is found again when the action is resolved anew."""

    target: str
    nth: int  # of the amounts that this target takes in the action


class Adjustments:
    """Handed to `resolve` beside the dice, and like them kept for as long as the GM is filling in one action."""

    def __init__(self) -> None:
        self.chosen: dict[DamageKey, Adjustment] = {}
        self.reached: dict[DamageKey, int] = {}  # each amount that the last resolving came to, before the GM's word

    def reach(self, target: str, amount: int) -> Adjustment | None:
        key = DamageKey(target, sum(earlier.target == target for earlier in self.reached))
        self.reached[key] = amount
        return self.chosen.get(key)
