"""Translates the vocabulary of the case files into actions and readings. It holds no rule."""

from collections import defaultdict

import msgspec
from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.core.actions import downtime, edits
from gmtracker.core.actions.attacks import Engage
from gmtracker.core.actions.condition_actions import AddCondition, ClearCondition
from gmtracker.core.actions.health import DealDamage, Heal, Kill, Revive
from gmtracker.core.actions.powers import Spend, use_power
from gmtracker.core.actions.routines import as_routine
from gmtracker.core.actions.scene import Add, Enter, Remove, Withdraw
from gmtracker.core.actions.turn_order import Delay, EndFight, EndRound, NextTurn
from gmtracker.core.engine import counters
from gmtracker.core.engine.step import new_combatant
from gmtracker.core.model.dice import DiceSource, roll_of
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.sheets import find_named, routine_of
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
    values["counters"] = [_counter(name, **given) for name, given in values.get("counters", {}).items()]
    values = _with_dice_as_text(values)
    return new_combatant(rules, name, msgspec.convert(values, rules.sheet_type), id=name, presence=presence, **rest)


DICE_FIELDS = {"dragon-warriors": ["bypass"], "strike-number": ["damage"], "degrees-of-success": ["damage"]}


def _counter(name, full, refills="never"):
    when = {"refills": "rounds", "rounds": refills} if isinstance(refills, int) else {"refills": refills}
    return {"name": name, "full": full, **when}


def _with_dice_as_text(given):
    """A case may give the dice of an effect as a plain number."""
    if isinstance(given, list):
        return [_with_dice_as_text(each) for each in given]
    if not isinstance(given, dict):
        return given
    dice = ("damage_each_round", "heal_each_round")
    return {key: str(value) if key in dice else _with_dice_as_text(value) for key, value in given.items()}


def effect(given):
    return given and msgspec.convert(_with_dice_as_text(given), Condition)


def tags_of(given):
    return tuple(tag.casefold() for tag in given)


def _cast(actor, level, boost=0, target=None, damage="", amount="", tags=(), inflicts=None, **spell):
    amount = str(amount if damage == "" else damage)
    spell = dw.Spell("a spell", level, amount=amount, tags=tags_of(tags), inflicts=effect(inflicts), **spell)
    return magic.Cast(actor, spell, (target,) if target else (), boost)


def _evade(tags=(), inflicts=None, **rest):
    return magic.Evade(tags=tags_of(tags), inflicts=effect(inflicts), **rest)


def _use(fight, actor, power, targets):
    return use_power(rulesets.of(fight.rules).powers, actor, find_named(fight[actor].sheet.powers, power), targets)


def _routine(fight, actor, targets, **rest):
    weapons, attack = routine_of(fight[actor].sheet), ACTIONS[fight.rules.id]["attack"]
    aimed = zip(weapons, targets, strict=True)
    return as_routine([attack(actor=actor, target=target, weapon=weapon.name, **rest) for weapon, target in aimed])


SHARED_ACTIONS = {
    "next_turn": NextTurn,
    "end_round": EndRound,
    "delay": Delay,
    "remove": lambda target: Remove((target,)),
    "withdraw": lambda target: Withdraw((target,)),
    "enter": lambda target: Enter((target,)),
    "condition": lambda target, **given: AddCondition(target, effect(given)),
    "clear": ClearCondition,
    "damage": lambda target, amount, tags=(): DealDamage(target, amount, tags_of(tags)),
    "spend": Spend,
    "end_fight": EndFight,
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
        "evade": _evade,
        "rest": activities.Rest,
        "stop": activities.Stop,
        "bandage": activities.Bandage,
        "pick_lock": activities.PickLock,
        "free_weapon": activities.FreeWeapon,
        "poison": hazards.GivePoison,
        "fall": hazards.Fall,
        "check": hazards.Check,
        "fright": hazards.Fright,
        "night": lambda rested=False: downtime.Night(rested, odds=aftermath.infection_odds),
        "tend": aftermath.Tend,
        "rank_up": aftermath.RankUp,
    },
    "strike-number": {"attack": sn_attack.Attack},
    "degrees-of-success": {"attack": dos_attack.Attack, "test": d100.SkillTest, "clear_jam": dos_attack.ClearJam},
}


def action(fight, name, arguments, sheets=None):
    if name == "add":
        return Add((combatant(fight.rules, arguments["name"], arguments.get("sheet", {}), sheets),))
    if name == "use":
        return _use(fight, **arguments)
    if name == "routine":
        return _routine(fight, **arguments)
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
    shared["counters"] = {counter.name: counters.level(who, counter).left for counter in who.sheet.counters}
    shared["health"] = fight.health(who)[0]
    return {**shared, "initiative": who.initiative, **READERS[fight.rules.id](who)}
