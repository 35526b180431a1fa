"""The vocabulary of the Degrees of Success cases."""

from gmtracker.rulesets.degrees_of_success import facts, sheet
from gmtracker.rulesets.degrees_of_success.actions import attack, blast, d100, guns
from tests.replay.values import blast_arguments, total

DICE_FIELDS = ["damage"]


def _attack(also=(), reaction=None, **rest):
    return attack.Attack(also=tuple(also), reaction=None if reaction == "none" else reaction, **rest)


def _blast(dodging=(), **rest):
    return blast.Blast(dodging=tuple(dodging), **blast_arguments(**rest))


ACTIONS = {
    "attack": _attack,
    "blast": _blast,
    "test": d100.SkillTest,
    "clear_jam": guns.ClearJam,
    "reload": guns.Reload,
}

OUTCOMES = {
    facts.Hit: "hit",
    facts.HitInPassing: "hit",
    facts.HitSeveralTimes: "hit",
    facts.Missed: "miss",
    facts.Jammed: "jam",
    facts.Evaded: "evaded",
}
EDGES = {facts.HadAdvantage: "advantage", facts.HadDisadvantage: "disadvantage", facts.HadNoEdge: "none"}


def read_sheet(values):
    return values


def reading(fight, who):
    current = {key: sheet.score(who, key).value for key in sheet.SCORES}
    return {"wounds": sheet.wounds(who).value, "critical_damage": sheet.critical_damage(who), **current}


def report(fact, result):
    match fact:
        case facts.D100Rolled():
            result["to_hit"] = total(fact.terms)
            result["success"], result["degrees"] = fact.grade()
        case facts.EdgeGiven():
            result["edge"] = EDGES[type(fact)]
        case facts.HitLanded():
            result.setdefault("hits", []).append(fact)
            result["locations"] = [hit.location for hit in sorted(result["hits"], key=lambda hit: hit.number)]
