"""The tags beside names in the list: who fights whom, and whom a dialog is aimed at."""

from typing import NamedTuple

from gmtracker.core.engine import targeting
from gmtracker.core.engine.step import Encounter


class Mark(NamedTuple):
    text: str
    tone: str
    strong: bool = False


TARGET = Mark("Target", "info", strong=True)
TICKED = Mark("Ticked", "info", strong=True)
CHOSEN = Mark("Chosen", "info", strong=True)
FOE = Mark("their foe", "warn")
ATTACKER = Mark("attacker", "bad")
FOE_AND_ATTACKER = Mark("foe, attacker", "bad")


def who_fights(fight: Encounter, who: str | None) -> dict[str, Mark]:
    """Their foe, and those who are attacking them."""
    if who is None or not fight.is_unfinished():
        return {}
    fighting = targeting.opponents(fight)
    marks = {other: ATTACKER for other, target in fighting.items() if target == who}
    if foe := fighting.get(who):
        marks[foe] = FOE_AND_ATTACKER if foe in marks else FOE
    return marks
