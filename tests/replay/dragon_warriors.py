"""The vocabulary of the Dragon Warriors cases."""

from gmtracker.core.actions import downtime
from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.rulesets.dragon_warriors import scores, sheet, wounds
from gmtracker.rulesets.dragon_warriors.actions import (
    activities,
    aftermath,
    attack,
    checks,
    defence,
    hazards,
    magic,
    manoeuvres,
    nights,
)
from gmtracker.rulesets.dragon_warriors.facts import blows as blows_facts
from gmtracker.rulesets.dragon_warriors.facts import hazards as hazards_facts
from gmtracker.rulesets.dragon_warriors.facts import magic as magic_facts
from tests.replay.values import effect, tags_of, total

DICE_FIELDS = ["bypass"]
STATUSES = {"unconscious": "incapacitated"}


def read_sheet(values):
    return {key: value for key, value in values.items() if (key, value) != ("profession", "none")}


def _cast(actor, level, boost=0, target=None, damage="", amount="", tags=(), inflicts=None, **spell):
    amount = str(amount if damage == "" else damage)
    spell = sheet.Spell("a spell", level, amount=amount, tags=tags_of(tags), inflicts=effect(inflicts), **spell)
    return magic.Cast(actor, spell, (target,) if target else (), boost)


def _evade(tags=(), inflicts=None, **rest):
    return magic.Evade(tags=tags_of(tags), inflicts=effect(inflicts), **rest)


ACTIONS = {
    "attack": attack.Attack,
    "shock": manoeuvres.Shock,
    "berserk": manoeuvres.Berserk,
    "guard": defence.Guard,
    "cast": _cast,
    "evade": _evade,
    "rest": activities.Rest,
    "stop": activities.Stop,
    "bandage": activities.Bandage,
    "pick_lock": activities.PickLock,
    "free_weapon": activities.FreeWeapon,
    "poison": hazards.GivePoison,
    "fall": hazards.Fall,
    "check": checks.Check,
    "fright": checks.Fright,
    "night": lambda rested=False: downtime.Night(rested, odds=nights.infection_odds),
    "tend": aftermath.Tend,
    "rank_up": aftermath.RankUp,
}
OUTCOMES = {
    blows_facts.Missed: "miss",
    blows_facts.Blocked: "blocked",
    blows_facts.GlancedOff: "stopped",
    blows_facts.Bruised: "bruise",
    blows_facts.Wounded: "wound",
    blows_facts.CriticalLanded: "critical",
    magic_facts.TookEffect: "hit",
    magic_facts.EffectDamaged: "hit",
    magic_facts.Evaded: "miss",
    magic_facts.Resisted: "miss",
}


def reading(fight, who):
    status = fight.status(who).value
    return {
        **{key: scores.characteristic(who, fight.options, key).value for key in sheet.CHARACTERISTICS},
        **{f"full_{key}": getattr(who.sheet, key) for key in sheet.CHARACTERISTICS},
        **{key: scores.score(who, fight.options, key).value for key in sheet.SCORES},
        "exhaustion": scores.exhaustion(who, fight.options).value,
        "wounds": wounds.kind_of(who, fight.options),
        "magic_points": scores.magic_points(who).value,
        "status": STATUSES.get(status, status),
        "activity": who.state.activity or "none",
        "rank": who.sheet.rank,
        "experience": who.sheet.experience,
        "qualifies": not scores.shortfalls(who.sheet),
    }


def report(fact, result):
    match fact:
        case blows_facts.HitRolled() | blows_facts.HitWithoutRoll():
            result["to_hit"] = total(fact.terms)
        case blows_facts.StruckInVain():
            result["outcome"] = "wound" if fact.through else "bruise"
        case WasImmune(spared="frightened") | hazards_facts.WithstoodFright():
            result["success"] = True
        case blows_facts.KnockedBack():
            result["knockback"] = fact.metres
        case magic_facts.SpellCast():
            result["cost"] = fact.cost
        case hazards_facts.CheckMade():
            result["success"] = isinstance(fact, hazards_facts.CheckPassed | hazards_facts.CheckRolledUnder)
        case hazards_facts.DiedOfFright():
            result["success"] = False
