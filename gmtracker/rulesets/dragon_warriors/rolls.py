"""The d20 rolls that several rules share."""

from typing import NamedTuple

from gmtracker.core.model.dice import D20, RollRequest
from gmtracker.core.model.explained import Explained
from gmtracker.core.model.facts import Fact
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.sheet import Options, Step


class HitRoll(NamedTuple):
    hit: bool
    critical: bool
    margin: int


def critical_face(options: Options) -> int:
    return 20 if options.hit_die == "twenty_is_zero" else 1


def read_face(options: Options, face: int, to_hit: int) -> HitRoll:
    counts_as, always_misses = (face % 20, 19) if options.hit_die == "twenty_is_zero" else (face, 20)
    critical = face == critical_face(options)
    return HitRoll(critical or (face != always_misses and face <= to_hit), critical, max(0, to_hit - counts_as))


def roll_to_hit(
    step: Step, purpose: str, roller: str, target: str, needed: Explained, criticals: bool = True
) -> HitRoll:
    """A `hit` or `confirm` roll. A shocked target takes the critical face without the first."""
    options, to_hit = step.fight.options, needed.value
    if purpose == "hit" and step.combatants[target].has("shocked"):
        step.emit(Fact("no_roll", roller, target))
        return read_face(options, critical_face(options), to_hit)
    outcome_of = (lambda face: read_face(options, face, to_hit)[:2]) if purpose == "confirm" else None
    roll = step.dice.roll(
        RollRequest(purpose, D20, roller, target, outcome_of, to_hit, options.hit_die == "twenty_is_zero")
    )
    result = read_face(options, roll.total, to_hit)
    if result.critical:
        kind = "critical" if criticals else "always"
    else:
        kind = "made" if result.hit else "never" if roll.total <= to_hit else "failed"
    step.emit(Fact(f"{purpose}_{kind}", roller, target, "", 0, 0, needed.terms, (roll,)))
    return result


def reflexes_roll(step: Step, who: str) -> bool:
    if scores.is_down(step[who]):
        return False
    needed = scores.reflexes(step[who])
    roll = step.roll("reflexes", D20, who, at_most=needed)
    step.emit(Fact("reflexes_made" if roll.total <= needed else "reflexes_failed", who, limit=needed, rolls=(roll,)))
    return roll.total <= needed
