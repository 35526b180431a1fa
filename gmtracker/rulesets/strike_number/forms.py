"""What the GM fills in for each Strike Number action."""

from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.targets import ask_attack
from gmtracker.core.model.limits import MAX_COUNT
from gmtracker.core.ruleset import Forms
from gmtracker.rulesets.strike_number.attack import Attack
from gmtracker.rulesets.strike_number.sheet import Combatant, State, health


def attack_form(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask)
    return Attack(actor.id, target.id, weapon.name, modifier)


def correct_state(ask: Asker, who: Combatant) -> State:
    current, full = health(who)
    return State(full - ask.number("lost", "Current hit points", current, full - MAX_COUNT, full, scope=who.id, span=2))


FORMS = Forms(Form("attack", "Attack", attack_form, "act", "A", toolbar=True, takes_turn=True), correct_state)
