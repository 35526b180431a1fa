"""What the GM fills in for each Degrees of Success action but the attack."""

from msgspec.structs import replace

from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.shared.condition_forms import ask_inflicts, ask_tags
from gmtracker.core.forms.targets import ask_blaster
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.values.formatting import isolated
from gmtracker.core.model.values.limits import MAX_COUNT, MAX_SCORE, Refused
from gmtracker.core.ruleset import Forms
from gmtracker.core.text import notation
from gmtracker.rulesets.degrees_of_success.actions import guns
from gmtracker.rulesets.degrees_of_success.actions.awareness import cannot_dodge_blast
from gmtracker.rulesets.degrees_of_success.actions.blast import Blast
from gmtracker.rulesets.degrees_of_success.actions.d100 import TESTABLE, SkillTest, tested_score
from gmtracker.rulesets.degrees_of_success.attack_form import ATTACK_FORM, EDGES
from gmtracker.rulesets.degrees_of_success.damage_code import parse_code
from gmtracker.rulesets.degrees_of_success.sheet import (
    CHARACTERISTICS,
    DAMAGE_TYPES,
    BlastPower,
    Combatant,
    DamageType,
    Sheet,
    State,
    critical_damage,
    wounds,
)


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
    return SkillTest(who.id, score, modifier, ask.choice("edge", "Edge", EDGES, kind="buttons", span=4), skill)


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


def _reload(ask: Asker) -> Action:
    armed = [who for who in ask.fight.everyone() if guns.reloadable(who)]
    if not armed:
        raise Refused("No gun here has a clip. Edit a weapon to give it one.")
    who = ask.who("actor", "Who", ask.subject or ask.turn, armed)
    clips = {gun.name: guns.rounds_in(who, gun) for gun in guns.reloadable(who)}
    labels = {name: f"{name} ({left} / {full})" for name, (left, full) in clips.items()}
    usual = min(clips, key=lambda name: (clips[name][0] >= clips[name][1], name != who.habits.get("weapon")))
    return guns.Reload(who.id, ask.choice("weapon", "Gun", labels, usual, scope=who.id, span=3))


def _complete_blast(ask: Asker, blast: Blast) -> Action:
    """The test that gives its degrees, and who dodges. It serves a saved power too."""
    test, scope = None, str(ask.value("power"))
    if blast.actor:
        tests = {key: f"{label} {tested_score(ask.fight[blast.actor], key)}" for key, label in CHARACTERISTICS.items()}
        choices = {**{str(key): label for key, label in tests.items()}, "": "No test: type the degrees"}
        usual = blast.test.score if blast.test else ""
        if tested := ask.choice("test", "Test first", choices, usual, scope=scope, new_row=True, span=3):
            test = SkillTest(blast.actor, tested, ask.number("modifier", "Modifier", 0, -MAX_SCORE, MAX_SCORE))
    degrees = 0 if test else ask.number("degrees", "Degrees", 0, 0, 99)
    caught = {}
    for who in map(ask.fight.__getitem__, blast.targets):
        caught[who.id] = isolated(who.name) + (" (no reaction)" if cannot_dodge_blast(ask.fight, who) else "")

    picked = ()
    if caught:
        picked = ask.ask(
            Field("dodging", "Who dodges", "several", (), choices=tuple(caught.items()), optional=True, span=6)
        )
    return replace(blast, test=test, degrees=degrees, dodging=tuple(who for who in caught if who in picked))


def _blast(ask: Asker) -> Action:
    usual_codes = tuple((code, code) for code in ("2 DoS", "2 DoS+4", "4 DoS", "4 DoS+4", "0"))
    damage = ask.text("damage", "Damage", kind="code", choices=usual_codes, hint="4 DoS+2, or 2d10+2.")
    try:
        parse_code(damage or "0")
    except Refused as refusal:
        ask.problems.append(f"{refusal}.")
    penetration = ask.number("penetration", "Penetration", 0, 0, MAX_SCORE)
    actor, targets = ask_blaster(ask)
    types: dict[DamageType | None, str] = {None: "None"}
    damage_type = ask.choice("type", "Type", types | DAMAGE_TYPES, "explosive", span=3)
    tags = ((damage_type,) if damage_type else ()) + ask_tags(ask)
    test = SkillTest(actor, "ballistic_skill") if actor else None
    return _complete_blast(ask, Blast(targets, damage, actor, tags, ask_inflicts(ask), 0, penetration, test=test))


FORMS = Forms(
    attack=ATTACK_FORM,
    correct_state=correct,
    others=(
        Form("blast", "Blast", _blast, "act", "B", toolbar=True, takes_turn=True, starts_in="damage"),
        Form("test", "Skill test", _test, "act", "K", toolbar=True, starts_in="score"),
        Form("reload", "Reload", _reload, "act", "R", takes_turn=True),
        Form("clear_jam", "Clear a jam", lambda ask: guns.ClearJam(ask.actor().id), "act", "J", takes_turn=True),
    ),
    surprise="surprised",
    power_questions={BlastPower: _complete_blast},
)
