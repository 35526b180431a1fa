"""The objections that every ruleset makes."""

from gmtracker.core.engine.step import Encounter

_AWAY = {"reserve": "is in reserve", "fled": "has fled", "surrendered": "has surrendered"}
_AWAY |= {"absent": "is not in this fight", "retired": "has retired"}


def if_away(fight: Encounter, who: str) -> list[str]:
    away = _AWAY.get(fight[who].presence)
    return [f"{fight[who].name} {away}."] if away else []


def if_dead(fight: Encounter, who: str) -> list[str]:
    return [f"{fight[who].name} is dead."] if fight.is_dead(fight[who]) else []


def to_acting(fight: Encounter, actor: str) -> list[str]:
    hindrance = fight.hindrance(fight[actor])
    return if_away(fight, actor) + ([f"{fight[actor].name} is {hindrance}."] if hindrance else [])


def to_striking(fight: Encounter, actor: str, target: str) -> list[str]:
    if actor == target:
        return [*to_acting(fight, actor), f"{fight[actor].name} cannot be their own target."]
    return to_acting(fight, actor) + if_away(fight, target) + if_dead(fight, target)
