"""What the GM fills in for each Dragon Warriors action."""

from typing import Any

from msgspec.structs import replace

from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.shared.condition_forms import ask_inflicts, ask_tags
from gmtracker.core.forms.targets import ask_attack, ask_target
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.status import DEAD
from gmtracker.core.model.values.formatting import signed
from gmtracker.core.model.values.limits import MAX_SCORE, Refused
from gmtracker.rulesets.dragon_warriors import equipment, scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import (
    activities,
    attack,
    defence,
    hazards,
    knockback,
    magic,
    manoeuvres,
    missiles,
    spell_costs,
)
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.scores import is_caster
from gmtracker.rulesets.dragon_warriors.sheet import EFFECTS, Combatant, Spell


def anyone_tires(options: Options) -> bool:
    return options.tiring != "nobody"


def wounds_need_care(options: Options) -> bool:
    return options.recovery == "bandaging"


def _attack(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask, equipment.unarmed())
    options = ask.fight.options
    if weapon.missile:
        ranges: dict[Any, str] = {
            name: f"{name.capitalize()}  {signed(by)}" for name, by in missiles.RANGES[options.missiles].items()
        }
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
            name
            for name, by in missiles.SHOT_MODIFIERS.items()
            if ask.flag(name, f"{name.capitalize()} −{-by}", span=3)
        )
        rear = target.sheet.shield != "none" and ask.flag("rear", "From behind: no shield", span=3)
        return attack.Attack(actor.id, target.id, weapon.name, modifier, reach, circumstances=ticked, rear=rear)
    label, share = (
        "DEFENCE share" if options.split_defence else "DEFENCE",
        defence.meeting_blow(ask.fight, actor.id, target, None),
    )
    typed = ask.optional_number(
        "defence", label, 0, MAX_SCORE, blank="0" if ask.answer("rear") else str(share[1]), scope=target.id
    )
    rear = ask.flag("rear", "From behind: no DEFENCE or shield", span=3)
    obstacle = None
    if knockback.is_possible(options, weapon):
        obstacle = ask.optional_number(
            "obstacle", "Metres to an obstacle behind them", 1, MAX_SCORE, blank="none", span=3
        )
    return attack.Attack(actor.id, target.id, weapon.name, modifier, defence=typed, obstacle=obstacle, rear=rear)


def _other_spell(ask: Asker) -> Spell:
    level = ask.number("level", "Level", 1, 1, 99)
    effects: dict[Any, str] = {None: "No roll", **EFFECTS}
    effect = ask.choice("effect", "Effect", effects)
    values: dict[str, Any] = {}
    if effect:
        label = "Healing" if effect == "heal" else "Damage"
        values["amount"] = ask.dice("amount", label, optional=True, blank="none")
    if effect == "evade":
        values |= {field.name: ask.ask(field) for field in fields_of(Spell) if field.name in ("speed", "less_armour")}
    if effect in ("magical", "evade"):
        values["tags"] = ask_tags(ask)
    values["inflicts"] = ask_inflicts(ask)

    return Spell(f"a level {level} spell", level, effect, **values)


def _with_an_effect(ask: Asker, spell: Spell) -> Spell:
    """Without one its amount, which may be damage or healing, would do nothing."""
    effects: dict[Any, str] = {"": "Pick one", **EFFECTS, "none": "No roll"}
    usual, hint = "evade" if spell.speed else "", "The sheet gives it none."
    effect = ask.choice("spell_effect", "Effect", effects, usual, scope=spell.name, hint=hint, span=3)
    if not effect:
        ask.problems.append(f"Pick an Effect, to say what the {spell.amount} of {spell.name} does")
    return replace(spell, effect=effect) if effect in EFFECTS else spell


def _left_to_spend(caster: Combatant, options: Options) -> str:
    if options.magic == "magic_points" and caster.has("fatigued"):
        return "fatigued"
    if spell_costs.risks_fatigue(caster, options):
        return "rolls for fatigue"
    left = spell_costs.pool(caster, options)
    return f"{left.label} {left.value}"


def _cast(ask: Asker) -> Action:
    fight = ask.fight
    casters = [who for who in targeting.standing(fight) if is_caster(who)]
    likeliest = min(casters, key=lambda who: (who.id != ask.turn, who.side != "party"), default=None)
    usual = likeliest.id if likeliest else ask.turn
    left = {who.id: _left_to_spend(who, fight.options) for who in casters}
    actor = ask.who("actor", "Caster", ask.subject or usual, remarks=left, span=2)
    spells = {spell.name: spell for spell in actor.sheet.spells}
    labels = {**{name: str(spell) for name, spell in spells.items()}, "": "Another spell"}
    name = ask.choice("spell", "Spell", labels, actor.habits.get("spell"), scope=actor.id, span=3)
    boost = ask.number("boost", "Boost", 0, 0, 99)
    spell = spells[name] if name else _other_spell(ask)
    if spell.amount and not spell.effect:
        spell = _with_an_effect(ask, spell)
    hostile = spell.effect in ("magical", "evade")
    enemy = targeting.usual_target(fight, actor) if hostile else None
    selected = ask.aimed_at if hostile else ask.selected
    aimed = [who for who in selected if who != actor.id and not (hostile and fight[who].side == actor.side)]
    default = aimed or ([enemy] if enemy else [])
    needs_target = bool(spell.effect or spell.inflicts)
    targets = ask.targets("Targets, for one cost", default=default, optional=not needs_target, scope=str(hostile))
    return magic.Cast(actor.id, spell, tuple(who.id for who in targets), boost)


def likely_patients(ask: Asker, healer: Combatant) -> list[Combatant]:
    """Those whom this healer would help first: the selected, their own side, the worst hurt."""
    wounded = [
        w
        for w in ask.fight.everyone()
        if wounds.is_open(w, ask.fight.options) and scores.status(w, ask.fight.options) is not DEAD and w is not healer
    ]
    return sorted(wounded, key=lambda who: (who.id not in ask.selected, who.side != healer.side, -who.state.lost))


def _bandage(ask: Asker) -> Action:
    actor = ask.actor()
    likely = [who.id for who in likely_patients(ask, actor) if who.side == actor.side or who.id in ask.selected]
    no_default = f"None of {actor.name}'s friends has open wounds. Pick a patient, or cancel."
    patient = ask.who("target", "Patient", next(iter(likely), None), None, no_default, scope=actor.id)
    return activities.Bandage(actor.id, patient.id)


def _shock(ask: Asker) -> Action:
    actor = ask.actor("Assassin")
    return manoeuvres.Shock(actor.id, ask_target(ask, actor).id)


def _stop(ask: Asker) -> Action:
    busy = [who for who in ask.fight.everyone() if who.state.activity]
    if not busy:
        raise Refused("Nobody is in the middle of an activity.")
    return activities.Stop(ask.chosen(among=busy).id)


def _drop(ask: Asker) -> Action:
    who = ask.actor()
    items, load_counts = 0, anyone_tires(ask.fight.options)
    if load_counts:
        items = ask.number("items", f"Items, of {who.sheet.items}", who.sheet.items, 0, who.sheet.items, scope=who.id)
    elif who.sheet.shield == "none":
        ask.problems.append(f"{who.name} has no shield.")
    shield = who.sheet.shield != "none" and ask.flag("shield", f"The {who.sheet.shield} shield", not load_counts)
    return hazards.Drop(who.id, items, shield)


ATTACK_FORM = Form("attack", "Attack", _attack, "act", "A", toolbar=True, takes_turn=True, in_group=("range",))
COMBAT_FORMS = (
    Form("cast", "Cast", _cast, "act", "C", toolbar=True, in_aftermath=True, takes_turn=True),
    Form("bandage", "Bandage", _bandage, "act", "B", toolbar=True, takes_turn=True, offered=wounds_need_care),
    Form(
        "rest",
        "Rest",
        lambda ask: activities.Rest(ask.actor().id),
        "act",
        "R",
        toolbar=True,
        takes_turn=True,
        offered=anyone_tires,
    ),
    Form("drop", "Drop items or shield", _drop, "act", takes_turn=True, starts_in="items"),
    Form("shock", "Shock attack", _shock, "act", "S", takes_turn=True),
    Form("pick_lock", "Pick a lock", lambda ask: activities.PickLock(ask.actor().id), "act", takes_turn=True),
    Form(
        "free_weapon", "Free a stuck weapon", lambda ask: activities.FreeWeapon(ask.actor().id), "act", takes_turn=True
    ),
    Form("stop", "Stop an activity", _stop, "act"),
)
