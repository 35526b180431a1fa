"""Translates the vocabulary of the case files into actions and readings. It holds no rule."""

from collections import defaultdict

import msgspec
from msgspec.structs import replace

from gmtracker.core.actions import downtime, edits
from gmtracker.core.actions.attacks import Engage
from gmtracker.core.actions.condition_actions import AddCondition, ClearCondition
from gmtracker.core.actions.health import DealDamage, Heal, Kill, Revive
from gmtracker.core.actions.scene import Add, Enter, Remove, Withdraw
from gmtracker.core.actions.turn_order import Delay, EndRound, NextTurn
from gmtracker.core.engine.step import new_combatant
from gmtracker.core.model.dice import DiceSource, roll_of
from gmtracker.core.model.encounter import Condition
from gmtracker.rulesets.degrees_of_success import sheet as dos
from gmtracker.rulesets.degrees_of_success.actions import attack as dos_attack
from gmtracker.rulesets.degrees_of_success.actions import d100
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors import sheet as dw
from gmtracker.rulesets.dragon_warriors.actions import activities, aftermath, hazards, magic
from gmtracker.rulesets.dragon_warriors.actions import attack as dw_attack
from gmtracker.rulesets.strike_number import attack as sn_attack
from gmtracker.rulesets.strike_number import sheet as sn


class ScriptedDice(DiceSource):
    """Faces by purpose, or by purpose and then by who rolls."""

    def __init__(self, script):
        self.faces = defaultdict(list)
        for purpose, given in script.items():
            for roller, faces in given.items() if isinstance(given, dict) else [(None, given)]:
                self.faces[purpose, roller] = list(faces)

    def roll(self, request):
        left = self.faces.get((request.purpose, request.roller)) or self.faces[request.purpose, None]
        assert len(left) >= request.dice.count, (
            f"the rules ask for {request.purpose} {request.dice} from {request.roller}"
        )
        faces = tuple(left.pop(0) for _ in range(request.dice.count))
        assert all(1 <= face <= request.dice.sides for face in faces), f"{faces} is not a roll of {request.dice}"
        return roll_of(request.dice, faces)

    def unused(self):
        return {key: faces for key, faces in self.faces.items() if faces}


def _flatten(sheet, sheets):
    own = {key: value for key, value in sheet.items() if key != "like"}
    return _flatten(sheets[sheet["like"]], sheets) | own if "like" in sheet else own


def combatant(rules, name, sheet, sheets=None):
    """Ids are names here, so that cases can use the names throughout."""
    values = _flatten(sheet, sheets or {})
    presence = "reserve" if values.pop("reserve", False) else "present"
    rest = {key: values.pop(key) for key in ("initiative", "side", "hidden", "notes") if key in values}
    if values.get("profession") == "none":
        del values["profession"]
    for weapon in values.get("weapons", ()):
        weapon |= {key: str(weapon[key]) for key in DICE_FIELDS[rules.id] if key in weapon}
    return new_combatant(rules, name, msgspec.convert(values, rules.sheet_type), id=name, presence=presence, **rest)


DICE_FIELDS = {"dragon-warriors": ["bypass"], "strike-number": ["damage"], "degrees-of-success": ["damage"]}


def _condition(target, name, changes=None, rounds=None, lasting=False):
    return AddCondition(target, Condition(name, changes or {}, lasting=lasting), rounds)


def _cast(actor, level, boost=0, target=None, damage="", amount="", **spell):
    spell = dw.Spell("a spell", level, amount=str(amount if damage == "" else damage), **spell)
    return magic.Cast(actor, spell, (target,) if target else (), boost)


SHARED_ACTIONS = {
    "next_turn": NextTurn,
    "end_round": EndRound,
    "delay": Delay,
    "remove": lambda target: Remove((target,)),
    "withdraw": lambda target: Withdraw((target,)),
    "enter": lambda target: Enter((target,)),
    "condition": _condition,
    "clear": ClearCondition,
    "damage": DealDamage,
    "heal": Heal,
    "kill": Kill,
    "revive": Revive,
    "engage": Engage,
    "night": downtime.Night,
    "experience": downtime.Experience,
    "rank_up": downtime.RankUp,
}
ACTIONS = {
    "dragon-warriors": {
        "attack": dw_attack.Attack,
        "shock": dw_attack.Shock,
        "cast": _cast,
        "evade": magic.Evade,
        "rest": activities.Rest,
        "stop": activities.Stop,
        "bandage": activities.Bandage,
        "pick_lock": activities.PickLock,
        "free_weapon": activities.FreeWeapon,
        "poison": hazards.GivePoison,
        "fall": hazards.Fall,
        "check": hazards.Check,
        "fright": hazards.Fright,
        "tend": aftermath.Tend,
        "rank_up": aftermath.RankUp,
    },
    "strike-number": {"attack": sn_attack.Attack},
    "degrees-of-success": {"attack": dos_attack.Attack, "test": d100.SkillTest, "clear_jam": dos_attack.ClearJam},
}


def action(fight, name, arguments, sheets=None):
    if name == "add":
        return Add((combatant(fight.rules, arguments["name"], arguments.get("sheet", {}), sheets),))
    if name == "options":
        return edits.SetOptions(replace(fight.options, **arguments))
    return (SHARED_ACTIONS | ACTIONS[fight.rules.id])[name](**arguments)


def _dragon_warriors(who):
    return {
        **{key: scores.characteristic(who, key).value for key in dw.CHARACTERISTICS},
        **{f"full_{key}": getattr(who.sheet, key) for key in dw.CHARACTERISTICS},
        **{key: scores.score(who, key).value for key in dw.SCORES},
        "exhaustion": scores.exhaustion(who).value,
        "wounds": who.state.wounds,
        "activity": who.state.activity or "none",
        "rank": who.sheet.rank,
        "experience": who.sheet.experience,
        "qualifies": not scores.shortfalls(who.sheet),
    }


def _strike_number(who):
    return {"hit_points": sn.hit_points(who).value, **{key: sn.score(who, key).value for key in sn.SCORES}}


def _degrees_of_success(who):
    current = {key: dos.score(who, key).value for key in dos.SCORES}
    return {"wounds": dos.wounds(who).value, "critical_damage": dos.critical_damage(who), **current}


READERS = {
    "dragon-warriors": _dragon_warriors,
    "strike-number": _strike_number,
    "degrees-of-success": _degrees_of_success,
}


def reading(fight, name):
    who = fight[name]
    shared = {"status": fight.status(who).value, "conditions": sorted(held.name for held in who.conditions)}
    return {**shared, "initiative": who.initiative, **READERS[fight.rules.id](who)}
