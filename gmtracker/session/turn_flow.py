"""Decides how play goes on after an action, and whether ending the fight needs a second thought."""

from gmtracker.core.actions.attacks import GroupAttack
from gmtracker.core.actions.turn_order import NextTurn
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.form import Form


def can_pass_turn_after(fight: Encounter, form: Form) -> bool:
    return form.takes_turn and not (form.in_aftermath and fight.phase == "ended")


def next_turn_after(applied: Action) -> Action:
    """All who took part in a group attack have had their turn."""
    attackers = [attack.actor for attack in applied.attacks] if isinstance(applied, GroupAttack) else []
    return NextTurn(tuple(attackers))


def is_undecided(fight: Encounter) -> bool:
    return fight.phase != "ended" and {who.side for who in targeting.standing(fight)} >= {"party", "foes"}
