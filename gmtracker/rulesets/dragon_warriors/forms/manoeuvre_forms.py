"""What the GM fills in for a declared split of DEFENCE, fury, darkness and flight."""

from gmtracker.core.actions.condition_actions import AddCondition, ClearCondition
from gmtracker.core.actions.scene import Withdraw
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action, as_one_action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.values.explained import arithmetic
from gmtracker.core.model.values.formatting import isolated, minus
from gmtracker.core.model.values.limits import MAX_SCORE, Refused
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions import defence, manoeuvres
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter


def _even_split(fight: Encounter, who: Combatant) -> dict[str, int]:
    """Among those who are fighting them, or else all for their usual target."""
    attackers = [other.id for other in targeting.standing(fight) if other.foe == who.id][: defence.PLACES]
    if not attackers and (usual := targeting.usual_target(fight, who)):
        attackers = [usual]
    each, over = divmod(scores.score(who, fight.options, "defence").value, len(attackers) or 1)
    return {attacker: each + 1 if place < over else each for place, attacker in enumerate(attackers)}


def _guard(ask: Asker) -> Action:
    fight = ask.fight
    if not fight.options.split_defence:
        raise Refused("DEFENCE meets every attacker in full. To share it out, set it to Split in Rule options.")
    who = ask.who("actor", "Who", ask.subject or next(iter(ask.selected), ask.turn), span=6)
    others = sorted((other for other in fight.present() if other is not who), key=lambda other: other.side == who.side)
    choices = {"": "Nobody", **ask.labels(others)}
    declared = {attacker: share for attacker, share in who.state.guard.items() if attacker in choices}
    usual = list((declared or _even_split(fight, who)).items())
    shares: dict[str, int] = {}
    for place in range(max(defence.PLACES, len(usual))):
        attacker, share = usual[place] if place < len(usual) else ("", 0)
        attacker = ask.choice(f"attacker {place}", "Against", choices, attacker, scope=who.id, new_row=True, span=4)
        if attacker in shares:
            ask.problems.append(f"{fight[attacker].name} is there twice.")
        if attacker:
            shares[attacker] = ask.number(f"share {place}", "Share", share, 0, MAX_SCORE, scope=who.id, span=2)
    total = scores.score(who, fight.options, "defence").value
    ask.remark("left", f"{sum(shares.values())} of DEFENCE {total} declared. It holds from round to round.")
    return defence.Guard(who.id, shares)


def _berserk(ask: Asker) -> Action:
    barbarians = [who.id for who in targeting.standing(ask.fight) if who.sheet.profession == "barbarian"]
    likely = [who for who in (ask.turn, *ask.selected) if who in barbarians] + [*barbarians, ask.turn]
    who = ask.who("actor", "Barbarian", ask.subject or likely[0])
    most = MAX_SCORE // manoeuvres.DEFENCE_FOR_A_POINT
    points = ask.number("points", "ATTACK gained", 1, 1, most, hint="Each point takes 3 DEFENCE.", span=3)
    return manoeuvres.Berserk(who.id, points)


def _darkness(ask: Asker) -> Action:
    present = list(ask.fight.present())
    blind = [who.id for who in present if who.has("blind")]
    sighted = [who.id for who in present if not who.immunity("blind")]
    party = [who for who in sighted if ask.fight[who].side == "party"]
    default = blind or (ask.selected if len(ask.selected) > 1 else party)
    ask.heading("Whoever cannot see their foe has ATTACK −4 and DEFENCE −8. Untick them when they can see again.")
    ticked = [who.id for who in ask.targets("Cannot see", present, default, optional=True)]
    changes: list[Action] = [AddCondition(who, Condition("blind")) for who in ticked if who not in blind]
    return as_one_action("Darkness", changes + [ClearCondition(who, "blind") for who in blind if who not in ticked])


def _flee(ask: Asker) -> Action:
    fight = ask.fight
    fleeing = tuple(who.id for who in ask.targets("Who flees", fight.present()))
    offered = manoeuvres.parting_blows(fight, fleeing) if fight.phase == "fighting" else []
    if offered:
        ask.heading("Parting blows, from behind. Backing away gives none: untick them.")
    blows = []
    for blow in offered:
        weapon = blow.weapon_of(fight[blow.actor])
        needed = blow.to_hit(fight, weapon)
        label = f"{isolated(fight[blow.actor].name)} strikes {isolated(fight[blow.target].name)}"
        hint = f"{isolated(str(weapon))}. Needs {minus(needed.value)}: {arithmetic(needed.terms)}."
        if ask.flag(f"blow {blow.actor}", label, True, hint=hint, span=3):
            blows.append(blow)
    return manoeuvres.Flee(fleeing, tuple(blows)) if blows else Withdraw(fleeing, "fled")


MANOEUVRE_FORMS = (
    Form("guard", "Guard: split DEFENCE", _guard, "act", "Shift+G", starts_in="share 0"),
    Form("berserk", "Go berserk", _berserk, "act", "Shift+B", starts_in="points"),
    Form("darkness", "Darkness", _darkness, "hazard", "Shift+K", starts_in="targets"),
)
FLEE_FORM = Form("flee", "Flee", _flee, "combatant")
