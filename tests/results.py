"""Reads a case's `result` from the facts that the log shows. It holds no rule."""

from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.core.model.shared_facts import HealthLost
from gmtracker.rulesets.degrees_of_success import facts as dos
from gmtracker.rulesets.dragon_warriors import facts as dw
from gmtracker.rulesets.strike_number import facts as sn

OUTCOMES = {
    dw.Missed: "miss",
    dw.Bruised: "bruise",
    dw.Wounded: "wound",
    dw.CriticalLanded: "critical",
    dw.TookEffect: "hit",
    dw.EffectDamaged: "hit",
    dw.Evaded: "miss",
    dw.Resisted: "miss",
    sn.DidDamage: "hit",
    sn.DidNoDamage: "miss",
    dos.Hit: "hit",
    dos.HitSeveralTimes: "hit",
    dos.Missed: "miss",
    dos.Jammed: "jam",
    dos.Evaded: "evaded",
}
EDGES = {dos.HadAdvantage: "advantage", dos.HadDisadvantage: "disadvantage", dos.HadNoEdge: "none"}


def _total(terms):
    return sum(amount for _, amount in terms)


def read(facts):
    result = {"damage": 0, "knockback": 0, "edge": "none", "locations": []}
    for fact in facts:
        if type(fact) in OUTCOMES:
            result["outcome"] = OUTCOMES[type(fact)]
        match fact:
            case HealthLost() if not result["knockback"]:  # a blow's damage leaves out the impact
                result["damage"] += fact.amount
            case dw.HitRolled() | dw.HitWithoutRoll() | sn.HitRolled() | sn.HitWithoutRoll():
                result["to_hit"] = _total(fact.terms)
            case dw.StruckInVain():
                result["outcome"] = "wound" if fact.through else "bruise"
            case WasImmune(spared="frightened"):
                result["success"] = True
            case dw.KnockedBack():
                result["knockback"] = fact.metres
            case dw.SpellCast():
                result["cost"] = fact.cost
            case dw.CheckMade():
                result["success"] = isinstance(fact, dw.CheckPassed)
            case dos.D100Rolled():
                result["to_hit"] = _total(fact.terms)
                result["success"], result["degrees"] = fact.grade()
            case dos.EdgeGiven():
                result["edge"] = EDGES[type(fact)]
            case dos.HitLanded():
                result["locations"].append(fact.location)
    return result
