"""The vocabulary of the Degrees of Success cases."""

from gmtracker.rulesets.degrees_of_success import facts, sheet
from gmtracker.rulesets.degrees_of_success.actions import attack, d100
from tests.replay.values import total

DICE_FIELDS = ["damage"]
ACTIONS = {"attack": attack.Attack, "test": d100.SkillTest, "clear_jam": attack.ClearJam}
OUTCOMES = {
    facts.Hit: "hit",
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
            result["locations"].append(fact.location)
