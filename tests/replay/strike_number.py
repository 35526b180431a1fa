"""The vocabulary of the Strike Number cases."""

from gmtracker.rulesets.strike_number import attack, facts, sheet
from tests.replay.values import total

DICE_FIELDS = ["damage"]
ACTIONS = {"attack": attack.Attack}
OUTCOMES = {facts.DidDamage: "hit", facts.DidNoDamage: "miss"}


def read_sheet(values):
    return values


def reading(fight, who):
    return {"hit_points": sheet.hit_points(who).value, **{key: sheet.score(who, key).value for key in sheet.SCORES}}


def report(fact, result):
    match fact:
        case facts.HitRolled() | facts.HitWithoutRoll():
            result["to_hit"] = total(fact.terms)
