"""What the GM fills in for each Degrees of Success action."""

from typing import Any

from msgspec.structs import replace

from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.targets import ask_attack
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.limits import MAX_COUNT, MAX_SCORE
from gmtracker.core.ruleset import Forms
from gmtracker.core.text import notation
from gmtracker.rulesets.degrees_of_success.actions import attack, ranges
from gmtracker.rulesets.degrees_of_success.actions.awareness import Facing, suggest_edge
from gmtracker.rulesets.degrees_of_success.actions.d100 import TESTABLE, Edge, SkillTest, tested_score
from gmtracker.rulesets.degrees_of_success.sheet import Combatant, Sheet, State, Weapon, critical_damage, wounds

_EDGES: dict[Edge, str] = {"none": "Neither", "advantage": "Advantage", "disadvantage": "Disadvantage"}
_FACINGS: dict[Facing, str] = {"front": "Front", "left": "Left", "right": "Right", "rear": "Rear"}


def _distance(ask: Asker, actor: Combatant, target: Combatant, gun: Weapon) -> dict[str, Any]:
    unit = "boxes" if ask.fight.options.time == "structured" else "metres"
    last, pair = ranges.last_distance(actor, target, unit), f"{actor.id} {target.id}"
    distance = ask.optional_number(unit, unit.capitalize(), 1, MAX_COUNT, default=last, blank="any", scope=pair)

    if unit == "boxes":
        ask.remark("zone", ranges.describe_zone(gun, distance))
    return {unit: distance}


def _attack(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask)
    chosen = _distance(ask, actor, target, weapon) if weapon.ranged else {}
    rates: dict[attack.Mode, int | None] = {"single": 1, "semi": weapon.semi, "full": weapon.full}
    modes = {
        mode: attack.MODES[mode][0].capitalize() + ("" if mode == "single" else f", {rate}")
        for mode, rate in rates.items()
        if rate
    }
    if len(modes) > 1:
        chosen["mode"] = ask.choice("mode", "Fire", modes, kind="buttons", new_row=True, span=4)
    reactions = {None: "None", "dodge": "Dodge"} | ({} if weapon.ranged else {"parry": "Parry"})
    chosen["reaction"] = ask.choice(
        "reaction", "Their reaction", reactions, kind="buttons", scope=target.id, span=2 if len(modes) > 1 else 3
    )
    side = ask.choice("side", "From the", _FACINGS, span=1, new_row=True)
    chosen["aim"] = ask.choice("aim", "Aim", {0: "None", 10: "+10", 20: "+20"}, span=1)
    suggested = suggest_edge(ask.fight, actor, target, side)[0]
    edges: dict[Edge | None, str] = {None: f"Suggested: {_EDGES[suggested]}"}
    chosen["edge"] = ask.choice("edge", "Edge", edges | _EDGES)
    chosen["charge"] = not weapon.ranged and ask.flag("charge", "Charge +10")
    return attack.Attack(actor.id, target.id, weapon.name, modifier, side=side, **chosen)


def _test(ask: Asker) -> Action:
    who = ask.chosen()
    testable = {field.label: field for field in fields_of(Sheet) if field.name in TESTABLE}
    skill = ask.text(
        "skill", "Skill", optional=True, blank="any", choices=tuple(zip(testable, testable, strict=True)), span=3
    )
    named = [field.name for field in testable.values() if notation.key(skill) in notation.names_of(field)]
    on_sheet = tested_score(who, named[0]) if named else None
    typed = ask.optional_number(
        "score", "Score", -MAX_SCORE, MAX_SCORE, blank="" if on_sheet is None else str(on_sheet)
    )
    score = on_sheet if typed is None else typed
    if score is None:
        ask.problems.append("Type the score to roll under, or pick a skill that is on the sheet.")
        score = 0

    modifier = ask.number("modifier", "Modifier", 0, -MAX_SCORE, MAX_SCORE)
    return SkillTest(who.id, score, modifier, ask.choice("edge", "Edge", _EDGES, kind="buttons", span=4), skill)


def correct(ask: Asker, who: Combatant) -> State:
    full, state = who.sheet.wounds, who.state
    left = ask.number("lost", "Current Wounds", wounds(who).value, 0, full, scope=who.id, span=2)
    critical = (
        0
        if left
        else ask.number("critical", "Critical damage", critical_damage(who), 0, MAX_COUNT, scope=who.id, span=2)
    )
    reacted = ask.flag("reacted", "Has reacted this round", state.reacted, scope=who.id)
    guns = [weapon.name for weapon in who.sheet.weapons if weapon.ranged]
    jammed = tuple(gun for gun in guns if ask.flag(f"jam {gun}", f"Jammed: {gun}", gun in state.jammed, scope=who.id))
    sides = tuple(
        side for side in state.attacked_from if ask.flag(side, f"Attacked from the {side}", True, scope=who.id)
    )
    return replace(state, lost=full - left + critical, reacted=reacted, jammed=jammed, attacked_from=sides)


FORMS = Forms(
    attack=Form("attack", "Attack", _attack, "act", "A", toolbar=True, takes_turn=True),
    correct_state=correct,
    others=(
        Form("test", "Skill test", _test, "act", "K", toolbar=True, starts_in="score"),
        Form("clear_jam", "Clear a jam", lambda ask: attack.ClearJam(ask.actor().id), "act", "J", takes_turn=True),
    ),
    surprise="surprised",
)
