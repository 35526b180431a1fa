"""All loss of health goes through `deal`."""

from msgspec import Struct

from gmtracker.core.engine.step import Step
from gmtracker.core.model.shared_facts import HealthLost


class Damage(Struct, frozen=True, gc=False):
    amount: int  # after armour and multipliers
    source: str = ""  # the id of whoever dealt it
    tags: tuple[str, ...] = ()  # in lower case, such as "slashing", "magic" or "poison"
    remnant: str = ""  # what an earlier blow left, such as a dose of poison, if it comes from that


def deal(step: Step, target: str, damage: Damage) -> int:
    """Returns the health that was lost."""
    if damage.amount <= 0:
        return 0
    step.emit(HealthLost(damage.source, target, damage.amount, damage.tags, damage.remnant))
    step.fight.rules.lose_health(step, target, damage.amount)
    return damage.amount
