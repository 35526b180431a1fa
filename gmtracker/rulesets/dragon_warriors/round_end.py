"""The end of a round: Exhaustion, poison, activities, and what wears off."""

from msgspec.structs import replace

from gmtracker.core.engine import conditions
from gmtracker.core.model.encounter import Condition
from gmtracker.core.model.facts import PARAGRAPH, Fact
from gmtracker.rulesets.dragon_warriors import activities, scores, wounds
from gmtracker.rulesets.dragon_warriors.activities import RESTING_ROUNDS
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Options, State, Step


def is_resting(who: Combatant) -> bool:
    return who.state.activity == "resting" or scores.status(who) in ("immobilized", "incapacitated")


def after_round(who: Combatant, options: Options) -> State:
    """Their state once this round has tired or rested them."""
    state = who.state
    fought, rested = state.rounds_fought, 0
    if who.presence != "present":
        pass
    elif is_resting(who):
        rested = min(RESTING_ROUNDS, state.rounds_rested + 1)
        fought = 0 if rested == RESTING_ROUNDS else fought
    elif scores.status(who) != "dead":
        fought += state.fought if options.tiring == "fighters" else state.activity not in ("bandaging", "picking")
    if fought == state.rounds_fought and rested == state.rounds_rested and not state.fought and not state.shares:
        return state
    return replace(state, rounds_fought=fought, rounds_rested=rested, fought=False, shares={})


def end_round(step: Step) -> None:
    everyone, combatants = step.fight.listed(), step.combatants
    for who in everyone:
        before = combatants[who]
        state = after_round(before, step.fight.options)
        if state is not before.state:
            combatants[who] = replace(before, state=state)
            if before.state.rounds_fought and not state.rounds_fought:
                step.emit(Fact("recovered", who))
    activities.settle(step)
    for who in everyone:
        if combatants[who].state.doses:
            step.emit(PARAGRAPH)
            wounds.work_poison(step, who)
            activities.settle(step)
    for who in everyone:
        if combatants[who].state.activity:
            activities.advance(step, who)
    step.emit(PARAGRAPH)
    for who in everyone:
        if combatants[who].conditions:
            conditions.remove(step, who, "surprised")
            if combatants[who].has("shocked"):
                conditions.remove(step, who, "shocked")
                conditions.add(step, who, Condition("surprised"))
