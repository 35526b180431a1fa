"""Correcting what the tracker keeps about a Dragon Warriors combatant."""

from msgspec.structs import replace

from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.values.limits import MAX_COUNT, MAX_SCORE
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions import activities
from gmtracker.rulesets.dragon_warriors.sheet import HEALTH, Combatant, State, Wounds


def correct(ask: Asker, who: Combatant) -> State:
    sheet, state, options = who.sheet, who.state, ask.fight.options

    def number(name: str, label: str, value: int, low: int, high: int) -> int:
        return ask.number(name, label, value, min(low, value), high, scope=who.id, span=2)

    current, full = scores.health(who, options)
    lost = full - number("lost", f"Current {HEALTH[options.health]}", current, -MAX_SCORE, full)
    kinds: dict[Wounds, str] = {"unstabilized": "Unstabilized", "stabilized": "Stabilized", "infected": "Infected"}
    if not lost:
        kinds = {"none": "None"}
    if options.recovery == "bandaging":
        state = replace(state, lost=lost, wounds=ask.choice("wounds", "Wounds", kinds, state.wounds, scope=who.id))
    else:
        nights = number("nights", "Nights since they were hurt", state.nights_hurt, 0, MAX_COUNT)
        wounds = state.wounds if state.wounds in kinds else next(iter(kinds))
        state = replace(state, lost=lost, wounds=wounds, nights_hurt=nights)
    if options.health == "health_points" and lost >= full:
        rounds = number("unconscious", "Rounds unconscious", state.rounds_unconscious, 0, MAX_COUNT)
        state = replace(state, rounds_unconscious=rounds)
    if options.magic == "psychic_talent" or state.spent:
        talent = sheet.psychic_talent
        left = number("spent", "Current Psychic Talent", talent - state.spent, -MAX_SCORE, talent)
        state = replace(state, spent=talent - left)
    if options.magic == "magic_points" and sheet.magic_points:
        left = number("magic", "Current Magic Points", scores.magic_points(who).value, 0, sheet.magic_points)
        state = replace(state, magic_spent=sheet.magic_points - left)
    if options.tiring != "nobody":
        state = replace(
            state,
            rounds_fought=number("rounds_fought", "Rounds fought", state.rounds_fought, 0, MAX_COUNT),
            rounds_rested=number(
                "rounds_rested", "Rounds of rest in a row", state.rounds_rested, 0, activities.RESTING_ROUNDS
            ),
            fought=ask.flag("fought", "Has fought this round", state.fought, scope=who.id),
        )

    if state.activity in ("bandaging", "picking"):
        state = replace(
            state,
            activity_rounds=number("activity", f"Rounds of {state.activity}", state.activity_rounds, 0, MAX_COUNT),
        )

    doses = [
        d
        for n, d in enumerate(state.doses)
        if ask.flag(f"dose {n}", f"Dose {n + 1}: {d.poison} poison", True, scope=who.id)
    ]
    if state.shares and not ask.flag("shares", "DEFENCE shares given", True, scope=who.id):
        state = replace(state, shares={})
    return replace(state, doses=tuple(doses))
