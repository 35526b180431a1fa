"""Decides how play goes on after an action, and whether ending the fight needs a second thought."""

from gmtracker.core.actions.attacks import GroupAttack
from gmtracker.core.actions.turn_order import EndFight, NextTurn
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.resolution import resolve
from gmtracker.core.engine.step import Encounter
from gmtracker.core.engine.table_dice import TableDice
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.shared.downtime_forms import with_dropped_gear


def can_pass_turn_after(fight: Encounter, form: Form) -> bool:
    return form.takes_turn and (fight.is_unfinished() or not form.in_aftermath)


def next_turn_after(applied: Action) -> Action:
    """All who took part in a group attack have had their turn."""
    attackers = [attack.actor for attack in applied.attacks] if isinstance(applied, GroupAttack) else []
    return NextTurn(tuple(attackers))


def ending_needs_the_gm(fight: Encounter, dice: TableDice) -> bool:
    """For the dice of poison that runs out, or to ask about dropped gear."""
    return bool(with_dropped_gear(fight)) or not resolve(fight, EndFight(), dice).complete


def is_undecided(fight: Encounter) -> bool:
    return fight.phase != "ended" and {who.side for who in targeting.standing(fight)} >= {"party", "foes"}
