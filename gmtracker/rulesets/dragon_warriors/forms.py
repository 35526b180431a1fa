"""What the GM fills in for each Dragon Warriors action."""

from typing import Any

from msgspec.structs import replace

from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.targets import ask_attack, ask_target, for_each, threatened
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.limits import MAX_COUNT, MAX_SCORE, Refused
from gmtracker.rulesets.dragon_warriors import (
    activities,
    attack,
    defence,
    equipment,
    hazards,
    knockback,
    magic,
    scores,
    wounds,
)
from gmtracker.rulesets.dragon_warriors.display import is_caster
from gmtracker.rulesets.dragon_warriors.sheet import CHARACTERISTICS, EFFECTS, POISONS, Combatant, Spell, State, Wounds


def _attack(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask, equipment.unarmed())
    options = ask.fight.options
    if weapon.missile:
        ranges: dict[Any, str] = {name: f"{name.capitalize()}  +{bonus}" for name, bonus in attack.RANGES.items()}
        reach = ask.choice(
            "range",
            "Range",
            ranges,
            attack.last_range(actor, target.id),
            kind="buttons",
            scope=f"{actor.id} {target.id}",
            span=6,
        )
        ticked = tuple(
            name for name, by in attack.SHOT_MODIFIERS.items() if ask.flag(name, f"{name.capitalize()} −{-by}", span=3)
        )
        return attack.Attack(actor.id, target.id, weapon.name, modifier, reach, circumstances=ticked)
    label, share = (
        "DEFENCE share" if options.split_defence else "DEFENCE",
        defence.meeting_blow(ask.fight, actor.id, target, None),
    )
    typed = ask.optional_number("defence", label, 0, MAX_SCORE, blank=str(share[1]), scope=target.id)
    obstacle = None
    if knockback.is_possible(options, weapon):
        obstacle = ask.optional_number(
            "obstacle", "Metres to an obstacle behind them", 1, MAX_SCORE, blank="none", span=3
        )
    return attack.Attack(actor.id, target.id, weapon.name, modifier, defence=typed, obstacle=obstacle)


def _other_spell(ask: Asker) -> Spell:
    level = ask.number("level", "Level", 1, 1, 99)
    effects: dict[Any, str] = {None: "No roll", **EFFECTS}
    effect = ask.choice("effect", "Effect", effects)
    values: dict[str, Any] = {}
    if effect:
        label = "Healing" if effect == "heal" else "Damage"
        values["amount"] = ask.dice("amount", label, optional=True, blank="none")
    wanted = ["speed", "less_armour"] * (effect == "evade") + ["condition"]
    for field in fields_of(Spell):
        if field.name in wanted or (
            values.get("condition") and field.name in ("rounds", "ends_on", "lasting", "changes")
        ):
            values[field.name] = (
                ask.text(field.name, field.label, optional=True, blank="none")
                if field.kind == "text"
                else ask.ask(field)
            )
        elif field.name == "ends_dice" and values.get("condition"):
            values[field.name] = ask.dice(field.name, field.label, optional=True, blank=field.blank, span=2)
    return Spell(f"a level {level} spell", level, effect, **values)


def _cast(ask: Asker) -> Action:
    fight = ask.fight
    casters = [who for who in targeting.standing(fight) if is_caster(who)]
    likeliest = min(casters, key=lambda who: (who.id != ask.turn, who.side != "party"), default=None)
    usual = likeliest.id if likeliest else ask.turn
    actor = ask.who("actor", "Caster", ask.subject or usual, span=2)
    spells = {spell.name: spell for spell in actor.sheet.spells}
    labels = {**{name: str(spell) for name, spell in spells.items()}, "": "Another spell"}
    name = ask.choice("spell", "Spell", labels, actor.habits.get("spell"), scope=actor.id, span=3)
    boost = ask.number("boost", "Boost", 0, 0, 99)
    spell = spells[name] if name else _other_spell(ask)
    hostile = spell.effect in ("magical", "evade")
    enemy = targeting.usual_target(fight, actor) if hostile else None
    aimed = [who for who in ask.selected if who != actor.id and not (hostile and fight[who].side == actor.side)]
    default = aimed or ([enemy] if enemy else [])
    needs_target = bool(spell.effect or spell.condition)
    targets = ask.targets("Targets, for one cost", default=default, optional=not needs_target, scope=str(hostile))
    return magic.Cast(actor.id, spell, tuple(who.id for who in targets), boost)


def likely_patients(ask: Asker, healer: Combatant) -> list[Combatant]:
    """Those whom this healer would help first: the selected, their own side, the worst hurt."""
    wounded = [w for w in ask.fight.everyone() if wounds.is_open(w) and scores.status(w) != "dead" and w is not healer]
    return sorted(wounded, key=lambda who: (who.id not in ask.selected, who.side != healer.side, -who.state.lost))


def _bandage(ask: Asker) -> Action:
    actor = ask.actor()
    likely = [who.id for who in likely_patients(ask, actor) if who.side == actor.side or who.id in ask.selected]
    no_default = f"None of {actor.name}'s friends has open wounds. Pick a patient, or cancel."
    patient = ask.who("target", "Patient", next(iter(likely), None), None, no_default, scope=actor.id)
    return activities.Bandage(actor.id, patient.id)


def _shock(ask: Asker) -> Action:
    actor = ask.actor("Assassin")
    return attack.Shock(actor.id, ask_target(ask, actor).id)


def _stop(ask: Asker) -> Action:
    busy = [who for who in ask.fight.everyone() if who.state.activity]
    if not busy:
        raise Refused("Nobody is resting, bandaging or otherwise busy.")
    return activities.Stop(ask.chosen(among=busy).id)


def _drop(ask: Asker) -> Action:
    who = ask.actor()
    items = ask.number("items", f"Items, of {who.sheet.items}", who.sheet.items, 0, who.sheet.items, scope=who.id)
    shield = who.sheet.shield != "none" and ask.flag("shield", f"The {who.sheet.shield} shield")
    return hazards.Drop(who.id, items, shield)


def _poison(ask: Asker) -> Action:
    meanings = {
        poison: f"At the next rounds' ends: {', then '.join(str(d or 'nothing') for d in dice)}."
        for poison, dice in wounds.POISON_DICE.items()
    }
    poison = ask.choice("poison", "Poison", POISONS, "normal", kind="buttons", meanings=meanings, span=6)
    return for_each("Poison", ask.targets(), lambda who: hazards.GivePoison(who, poison))


def _fall(ask: Asker) -> Action:
    metres = ask.number("metres", "Metres", 4, 0, MAX_SCORE, span=2)
    return for_each("A fall for", ask.targets(), lambda who: hazards.Fall(who, metres))


def _evade(ask: Asker) -> Action:
    speed = ask.number("speed", "SPEED", 12, 0, MAX_SCORE)
    damage = ask.dice("damage", "Damage", "d6", optional=True, blank="none", span=2)
    less_armour = ask.flag("less_armour", "Armour reduces it")
    victims = ask.targets(default=threatened(ask, [ask.turn] if ask.turn else []))
    return for_each("Trap or breath on", victims, lambda who: magic.Evade(who, speed, damage, less_armour))


def _check(ask: Asker) -> Action:
    difficulty = ask.number("difficulty", "Difficulty", 14, 0, MAX_SCORE)
    ability = ask.choice("ability", "Characteristic", CHARACTERISTICS)
    return for_each("A check for", ask.targets(), lambda who: hazards.Check(who, ability, difficulty))


def _fright(ask: Asker) -> Action:
    hint = "The highest face of the fright die: 12 for a ghost, 6 for a spectre."
    difficulty = ask.number("difficulty", "Difficulty", 12, 0, MAX_SCORE, hint=hint, span=4)
    party = [who.id for who in targeting.standing(ask.fight) if who.side == "party"]
    victims = ask.targets(default=threatened(ask, party))
    return for_each("Fright for", victims, lambda who: hazards.Fright(who, difficulty))


def correct(ask: Asker, who: Combatant) -> State:
    sheet, state = who.sheet, who.state

    def number(name: str, label: str, value: int, low: int, high: int) -> int:
        return ask.number(name, label, value, min(low, value), high, scope=who.id, span=2)

    lost = sheet.strength - number("lost", "Current Strength", sheet.strength - state.lost, -MAX_SCORE, sheet.strength)
    talent = sheet.psychic_talent
    spent = talent - number("spent", "Current Psychic Talent", talent - state.spent, -MAX_SCORE, talent)
    kinds: dict[Wounds, str] = {"unstabilized": "Unstabilized", "stabilized": "Stabilized", "infected": "Infected"}
    unhurt: dict[Wounds, str] = {"none": "None"}
    wound = ask.choice("wounds", "Wounds", kinds if lost else unhurt, state.wounds, scope=who.id)
    fought = number("rounds_fought", "Rounds fought", state.rounds_fought, 0, MAX_COUNT)
    rested = number("rounds_rested", "Rounds of rest in a row", state.rounds_rested, 0, activities.RESTING_ROUNDS)
    state = replace(state, lost=lost, spent=spent, wounds=wound, rounds_fought=fought, rounds_rested=rested)
    if state.activity in ("bandaging", "picking"):
        state = replace(
            state,
            activity_rounds=number("activity", f"Rounds of {state.activity}", state.activity_rounds, 0, MAX_COUNT),
        )
    state = replace(state, fought=ask.flag("fought", "Has fought this round", state.fought, scope=who.id))
    doses = [
        d
        for n, d in enumerate(state.doses)
        if ask.flag(f"dose {n}", f"Dose {n + 1}: {d.poison} poison", True, scope=who.id)
    ]
    if state.shares and not ask.flag("shares", "DEFENCE shares given", True, scope=who.id):
        state = replace(state, shares={})
    return replace(state, doses=tuple(doses))


FORMS = (
    Form("attack", "Attack", _attack, "act", "A", toolbar=True, takes_turn=True),
    Form("cast", "Cast", _cast, "act", "C", toolbar=True, in_aftermath=True, takes_turn=True),
    Form("bandage", "Bandage", _bandage, "act", "B", toolbar=True, takes_turn=True),
    Form("rest", "Rest", lambda ask: activities.Rest(ask.actor().id), "act", "R", toolbar=True, takes_turn=True),
    Form("drop", "Drop items or shield", _drop, "act", takes_turn=True, starts_in="items"),
    Form("shock", "Shock attack", _shock, "act", "S", takes_turn=True),
    Form("pick_lock", "Pick a lock", lambda ask: activities.PickLock(ask.actor().id), "act", takes_turn=True),
    Form(
        "free_weapon", "Free a stuck weapon", lambda ask: activities.FreeWeapon(ask.actor().id), "act", takes_turn=True
    ),
    Form("stop", "Stop an activity", _stop, "act"),
    Form("poison", "Poison", _poison, "hazard", "P"),
    Form("fall", "Fall", _fall, "hazard", starts_in="metres"),
    Form("evade", "Trap or breath", _evade, "hazard", starts_in="speed"),
    Form("check", "Ability check", _check, "hazard", "K", starts_in="difficulty"),
    Form("fright", "Fright", _fright, "hazard", starts_in="difficulty"),
)
