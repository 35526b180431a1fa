"""How someone is faring. Each ruleset uses some of these, and says what they mean in it."""

from enum import StrEnum


class Status(StrEnum):
    UP = "up"
    CRITICAL = "critical"
    IMMOBILIZED = "immobilized"
    INCAPACITATED = "incapacitated"
    UNCONSCIOUS = "unconscious"
    DOWN = "down"
    DEAD = "dead"


# The same members by their bare names, which Python finds several times as fast. The rules ask in every step.
UP, CRITICAL, IMMOBILIZED, INCAPACITATED, UNCONSCIOUS, DOWN, DEAD = Status
OUT_OF_THE_FIGHT = frozenset({INCAPACITATED, UNCONSCIOUS, DOWN, DEAD})
