"""The forms for damage, healing, death and corrections."""

from collections.abc import Callable
from typing import Any

from gmtracker.core.actions import edits
from gmtracker.core.actions.health import DealDamage, Heal, Kill, Revive
from gmtracker.core.engine.action import Action, Batch
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.shared.condition_forms import ask_tags
from gmtracker.core.forms.targets import for_each
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.values.limits import MAX_INITIATIVE, Refused


def damage_form(ask: Asker) -> Action:
    amount = ask.dice("amount", "Damage", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    tags = ask_tags(ask)
    return for_each("Damage", ask.targets(), lambda who: DealDamage(who, amount, tags))


def _can_be_healed(fight: Encounter, who: Combatant) -> bool:
    current, full = fight.health(who)
    return current < full and not fight.is_dead(who)


def heal_form(ask: Asker, spell_healing: Callable[[Any], str]) -> Action:
    amount = ask.dice("amount", "Healing", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    spell_label = spell_healing(ask.fight.options)
    spell = bool(spell_label) and ask.flag("spell", spell_label, span=3)
    wounded = None
    if not ask.fight.is_unfinished() and not ask.selected:
        wounded = [who.id for who in ask.fight.everyone() if who.side == "party" and _can_be_healed(ask.fight, who)]
    return for_each("Heal", ask.targets(default=wounded), lambda who: Heal(who, amount, spell))


def correct_form(ask: Asker, correct_state: Callable[[Asker, Combatant], Any]) -> Action:
    who = ask.chosen()
    kept = {"killed": ask.flag("killed", "Declared dead", who.killed, scope=who.id, span=3)}
    state = correct_state(ask, who)
    if ask.fight.rules.initiative_dice and who.initiative is not None:
        initiative = ask.number(
            "initiative", "Initiative", who.initiative, -MAX_INITIATIVE, MAX_INITIATIVE, scope=who.id, span=2
        )
        return edits.Correct(who.id, {**kept, "state": state, "initiative": initiative})
    return edits.Correct(who.id, {**kept, "state": state})


def revive_form(ask: Asker) -> Action:
    dead = [who for who in ask.fight.everyone() if ask.fight.is_dead(who)]
    if not dead:
        raise Refused("Nobody is dead.")
    who = ask.chosen(among=dead)
    return Batch(
        f"Revive {who.name}",
        (edits.Correct(who.id, {"state": ask.fight.rules.revived_state(who, ask.fight.options)}), Revive(who.id)),
    )


def kill_form(ask: Asker) -> Action:
    return for_each("Kill", ask.targets(), Kill)
