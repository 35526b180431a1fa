"""Losing and regaining health, and coming round."""

from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.status import UNCONSCIOUS
from gmtracker.core.model.values.dice import D6
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.facts.recovery import CameRound, StayedUnconscious
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import HEALTH, Combatant, Step, Wounds, update_state

WAKING_ROUNDS = 10


def unit_of(amount: int, options: Options) -> str:
    """As in "1 Health Point" and "3 Strength"."""
    return HEALTH[options.health].removesuffix("s") if amount == 1 else HEALTH[options.health]


def kind_of(who: Combatant, options: Options) -> Wounds:
    return who.state.wounds if options.recovery == "bandaging" else "none"


def is_open(who: Combatant, options: Options) -> bool:
    return kind_of(who, options) in ("unstabilized", "infected")


def lose_health(step: Step, who: str, amount: int) -> None:
    state = step.combatants[who].state
    kind: Wounds = "infected" if state.wounds == "infected" else "unstabilized"
    update_state(step, who, lost=state.lost + amount, wounds=kind, nights_hurt=0)


def regain_health(step: Step, who: str, amount: int, stabilizes: bool) -> None:
    state = step[who].state
    lost = max(0, state.lost - amount)
    if not lost:
        update_state(step, who, lost=0, wounds="none")
    else:
        update_state(step, who, lost=lost, wounds="stabilized" if stabilizes else state.wounds)


def come_round(step: Step, who: str) -> None:
    regain_health(step, who, 1 - scores.health(step[who], step.fight.options)[0], stabilizes=False)


def count_round_unconscious(step: Step, who: Combatant) -> None:
    if scores.status(who, step.fight.options) is not UNCONSCIOUS:
        if who.state.rounds_unconscious:
            update_state(step, who.id, rounds_unconscious=0)
        return
    rounds = who.state.rounds_unconscious + 1
    update_state(step, who.id, rounds_unconscious=rounds)
    if rounds % WAKING_ROUNDS == 0:
        roll = step.roll("wake", D6, who.id, at_most=1)
        kind = CameRound if roll.total == 1 else StayedUnconscious
        step.emit(PARAGRAPH)
        step.emit(kind(who.id, (roll,)))
        if kind is CameRound:
            come_round(step, who.id)
