"""What the GM fills in for an attack."""

from typing import Any

from gmtracker.core.actions.routines import ROUTINE
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.effects import counters
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.targets import ask_attack
from gmtracker.core.model.fields import Field
from gmtracker.core.model.values.limits import MAX_COUNT, MAX_SCORE
from gmtracker.rulesets.degrees_of_success.actions import guns, habits, ranges
from gmtracker.rulesets.degrees_of_success.actions.attack import MODES, Attack, Mode
from gmtracker.rulesets.degrees_of_success.actions.awareness import Facing, suggest_edge
from gmtracker.rulesets.degrees_of_success.actions.d100 import Edge
from gmtracker.rulesets.degrees_of_success.sheet import LOCATIONS, Combatant, Location, Weapon

EDGES: dict[Edge, str] = {"none": "Neither", "advantage": "Advantage", "disadvantage": "Disadvantage"}
_FACINGS: dict[Facing, str] = {"front": "Front", "left": "Left", "right": "Right", "rear": "Rear"}


def _ask_distance(ask: Asker, actor: Combatant, target: Combatant, gun: Weapon) -> dict[str, Any]:
    unit = "boxes" if ask.fight.options.time == "structured" else "metres"
    last, pair = habits.last_number(actor, target, unit), f"{actor.id} {target.id}"
    distance = ask.optional_number(unit, unit.capitalize(), 1, MAX_COUNT, default=last, blank="any", scope=pair)
    remarks = [ranges.describe_zone(gun, distance)] if unit == "boxes" else []
    if gun in guns.reloadable(actor):
        left, full = guns.rounds_in(actor, gun)
        remarks.append(f"Clip: {left} of {full}." if left else "The clip is empty, and needs reloading.")
    if remarks:
        ask.remark("zone", " ".join(remarks))
    return {unit: distance}


def _ask_mode(ask: Asker, actor: Combatant, gun: Weapon) -> Mode:
    """Their last mode is offered again, unless the rules would now object to it."""
    rates: dict[Mode, int | None] = {"semi": gun.semi, "full": gun.full}
    modes: dict[Mode, str] = {"single": "Single"}
    usual: Mode = "single"
    for mode, rate in rates.items():
        if rate:
            modes[mode] = f"{MODES[mode][0].capitalize()}, {rate}"
            allowed = not actor.has("dazed") and not counters.if_too_few(actor, gun.uses, rate)
            if allowed and mode == habits.last_mode(actor, gun):
                usual = mode
    return ask.choice("mode", "Fire", modes, usual, kind="buttons", new_row=True, scope=actor.id, span=4)


def _ask_spread(ask: Asker, actor: Combatant, target: Combatant) -> tuple[str, ...]:
    others = [who for who in targeting.standing(ask.fight) if who.id != target.id and who.side != actor.side]
    if not others or ask.value("weapon") == ROUTINE or not ask.flag("spread", "Spread", span=1):
        return ()
    labels = ask.labels(others)
    label = "The hits go round the target, and then these"
    picked = ask.ask(Field("also", label, "several", (), choices=tuple(labels.items()), optional=True, span=6))
    return tuple(who for who in labels if who in picked)


def _attack(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask)
    chosen = _ask_distance(ask, actor, target, weapon) if weapon.ranged else {}
    has_modes = bool(weapon.semi or weapon.full)
    mode = _ask_mode(ask, actor, weapon) if has_modes else "single"
    reactions = {None: "None", "dodge": "Dodge"} | ({} if weapon.ranged else {"parry": "Parry"})
    span = 2 if has_modes else 3
    chosen["reaction"] = ask.choice("reaction", "Their reaction", reactions, kind="buttons", scope=target.id, span=span)
    chosen["charge"] = not weapon.ranged and ask.flag("charge", "Charge +10")
    side = ask.choice("side", "From the", _FACINGS, span=1, new_row=True)
    chosen["aim"] = ask.choice("aim", "Aim", {0: "None", 10: "+10", 20: "+20"}, span=1)
    edges: dict[Edge | None, str] = {None: f"Suggested: {EDGES[suggest_edge(ask.fight, actor, target, side)[0]]}"}
    chosen["edge"] = ask.choice("edge", "Edge", edges | EDGES)
    last_cover = habits.last_number(actor, target, "cover") if weapon.ranged else None
    pair = f"{actor.id} {target.id}"
    cover = ask.optional_number("cover", "Cover", 0, MAX_SCORE, default=last_cover, blank="none", scope=pair)
    if mode == "single":
        anywhere: dict[Location | None, str] = {None: "No"}
        chosen["called"] = ask.choice("called", "Called, −20", anywhere | LOCATIONS, span=1)
    else:
        chosen["also"] = _ask_spread(ask, actor, target)
    if chosen["reaction"]:
        label = "Modifier to their reaction"
        chosen["reaction_modifier"] = ask.number("reaction_modifier", label, 0, -MAX_SCORE, MAX_SCORE, span=2)
    return Attack(actor.id, target.id, weapon.name, modifier, side=side, mode=mode, cover=cover or 0, **chosen)


ATTACK_FORM = Form(
    "attack",
    "Attack",
    _attack,
    "act",
    "A",
    toolbar=True,
    takes_turn=True,
    in_group=("boxes", "metres", "mode", "cover"),
)
