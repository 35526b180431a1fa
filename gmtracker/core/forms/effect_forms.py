"""The forms for damage, healing, death and conditions."""

from collections.abc import Callable
from typing import Any

from gmtracker.core.actions import edits
from gmtracker.core.actions.condition_actions import AddCondition, ClearCondition
from gmtracker.core.actions.health import DealDamage, Heal, Kill, Revive
from gmtracker.core.engine.action import Action, Batch
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.targets import for_each
from gmtracker.core.model.encounter import LASTING, Combatant, Condition, Expiry
from gmtracker.core.model.limits import MAX_INITIATIVE, MAX_SCORE, Refused


def damage_form(ask: Asker) -> Action:
    amount = ask.dice("amount", "Damage", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    return for_each("Damage", ask.targets(), lambda who: DealDamage(who, amount))


def _can_be_healed(fight: Encounter, who: Combatant) -> bool:
    current, full = fight.health(who)
    return current < full and not fight.is_dead(who)


def heal_form(ask: Asker, spell_label: str) -> Action:
    amount = ask.dice("amount", "Healing", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    spell = bool(spell_label) and ask.flag("spell", spell_label, span=3)
    wounded = None
    if ask.fight.phase in ("ended", "camp") and not ask.selected:
        wounded = [who.id for who in ask.fight.everyone() if who.side == "party" and _can_be_healed(ask.fight, who)]
    return for_each("Heal", ask.targets(default=wounded), lambda who: Heal(who, amount, spell))


def condition_form(ask: Asker) -> Action:
    rules = ask.fight.rules
    held = [condition.name for who in ask.fight.everyone() for condition in who.conditions]
    suggestions = tuple((name, name) for name in dict.fromkeys([*rules.conditions, *held]))
    name = ask.text("name", "Condition", choices=suggestions, meanings=dict(rules.conditions), span=3)
    lengths = {"cleared": "Until cleared", "rounds": "For some rounds", "roll": "Until a roll at a round's end"}
    length = ask.choice("length", "Lasts", lengths, span=3)
    rounds = ask.number("rounds", "Rounds", 1, 1, MAX_SCORE) if length == "rounds" else None
    until = None
    if length == "roll":
        dice = ask.dice("dice", "Dice", "2d6")
        number = ask.number("number", "Ends on", 12, -MAX_SCORE, MAX_SCORE)
        or_more = ask.choice("or_more", "Or", {True: "or more", False: "or less"})
        until = Expiry(dice, number, or_more) if dice else None
    lasting = ask.flag("lasting", LASTING, ask.fight.phase == "camp", span=6)
    ask.heading("Score changes while it lasts")
    changes = {key: ask.number(key, label, 0, -MAX_SCORE, MAX_SCORE, span=2) for key, label in rules.scores.items()}
    condition = Condition(name, {key: by for key, by in changes.items() if by}, until=until, lasting=lasting)
    return for_each("Condition on", ask.targets(), lambda who: AddCondition(who, condition, rounds))


def clear_form(ask: Asker) -> Action:
    bearers = [who for who in ask.fight.everyone() if who.conditions]
    if not bearers:
        raise Refused("Nobody has a condition.")
    bearers.sort(key=lambda who: who.id not in (ask.selected or (ask.fight.turn,)))
    name = ask.choice("name", "Condition", {held.name: held.name for who in bearers for held in who.conditions}, span=3)
    among = [who for who in bearers if who.has(name)]
    default = [who.id for who in among if who.id in ask.selected] or [among[0].id]
    return for_each("Clear", ask.targets("From", among, default, scope=name), lambda who: ClearCondition(who, name))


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
