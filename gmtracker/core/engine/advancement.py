"""Experience, Ranks, and who is due for the next."""

from collections.abc import Mapping

from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.encounter import Combatant


def experience_of(who: Combatant) -> int:
    return getattr(who.sheet, "experience", 0)


def rank_of(fight: Encounter, who: Combatant) -> int:
    return getattr(who.sheet, fight.rules.rank_field, 1)


def thresholds(fight: Encounter) -> Mapping[int, int]:
    return fight.rules.thresholds if fight.thresholds is None else fight.thresholds


def needed_for_next_rank(fight: Encounter, who: Combatant) -> int | None:
    return thresholds(fight).get(rank_of(fight, who) + 1)


def is_due(fight: Encounter, who: Combatant) -> bool:
    needed = needed_for_next_rank(fight, who) if who.member else None
    return needed is not None and experience_of(who) >= needed and not fight.is_dead(who)
