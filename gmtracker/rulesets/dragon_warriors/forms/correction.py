"""Correcting what the tracker keeps about a Dragon Warriors combatant."""

from msgspec.structs import replace

from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.limits import MAX_COUNT, MAX_SCORE
from gmtracker.rulesets.dragon_warriors.actions import activities
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, State, Wounds


def correct(ask: Asker, who: Combatant) -> State:
    sheet, state = who.sheet, who.state

    def number(name: str, label: str, value: int, low: int, high: int) -> int:
        return ask.number(name, label, value, min(low, value), high, scope=who.id, span=2)

    lost = sheet.strength - number("lost", "Current Strength", sheet.strength - state.lost, -MAX_SCORE, sheet.strength)
    talent = sheet.psychic_talent
    spent = talent - number("spent", "Current Psychic Talent", talent - state.spent, -MAX_SCORE, talent)
    kinds: dict[Wounds, str] = {"unstabilized": "Unstabilized", "stabilized": "Stabilized", "infected": "Infected"}
    unhurt: dict[Wounds, str] = {"none": "None"}
    wound = ask.choice("wounds", "Wounds", kinds if lost else unhurt, state.wounds, scope=who.id)
    fought = number("rounds_fought", "Rounds fought", state.rounds_fought, 0, MAX_COUNT)
    rested = number("rounds_rested", "Rounds of rest in a row", state.rounds_rested, 0, activities.RESTING_ROUNDS)
    state = replace(state, lost=lost, spent=spent, wounds=wound, rounds_fought=fought, rounds_rested=rested)
    if state.activity in ("bandaging", "picking"):
        state = replace(
            state,
            activity_rounds=number("activity", f"Rounds of {state.activity}", state.activity_rounds, 0, MAX_COUNT),
        )
    state = replace(state, fought=ask.flag("fought", "Has fought this round", state.fought, scope=who.id))
    doses = [
        d
        for n, d in enumerate(state.doses)
        if ask.flag(f"dose {n}", f"Dose {n + 1}: {d.poison} poison", True, scope=who.id)
    ]
    if state.shares and not ask.flag("shares", "DEFENCE shares given", True, scope=who.id):
        state = replace(state, shares={})
    return replace(state, doses=tuple(doses))
