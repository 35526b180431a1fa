"""Losing and regaining Strength, and poison."""

from msgspec.structs import replace

from gmtracker.core.model.dice import D6, Dice
from gmtracker.core.model.facts import Fact
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Dose, Poison, State, Step

POISON_DICE: dict[Poison, tuple[Dice | None, ...]] = {
    "weak": (None, D6, D6),
    "normal": (D6, D6, D6),
    "strong": (Dice(2, 6), Dice(2, 6)),
}


def is_open(who: Combatant) -> bool:
    return who.state.wounds in ("unstabilized", "infected")


def harm(step: Step, who: str, amount: int) -> None:
    state = step.combatants[who].state
    step.track(who, lost=state.lost + amount, wounds="infected" if state.wounds == "infected" else "unstabilized")


def mend(step: Step, who: str, amount: int, stabilizes: bool) -> None:
    state = step[who].state
    lost = max(0, state.lost - amount)
    step.track(who, lost=lost, wounds="none" if not lost else "stabilized" if stabilizes else state.wounds)


def unharm(step: Step, who: str, earlier: State) -> None:
    """A blow that never landed cannot have reopened bandaged wounds."""
    if earlier.wounds == "stabilized" and step[who].state.wounds == "unstabilized":
        step.track(who, wounds="stabilized")


def barely_alive(who: Combatant) -> State:
    state = who.state
    return replace(state, lost=min(state.lost, who.sheet.strength), spent=min(state.spent, who.sheet.psychic_talent))


def _label(dose: Dose) -> str:
    return f"{dose.poison} poison, dose {dose.number}"


def _add_dose(step: Step, who: str, dose: Dose, by: str = "") -> None:
    doses = step[who].state.doses
    dose = replace(dose, number=max((held.number for held in doses), default=0) + 1)
    step.track(who, doses=(*doses, dose))
    step.emit(Fact("poisoned", by, who, dose.poison))
    step.emit(Fact("remnant", by, who, _label(dose)))


def give_dose(step: Step, who: str, poison: Poison, by: str = "") -> None:
    _add_dose(step, who, Dose(poison), by)


def move_dose(step: Step, label: str, victim: str, other: str | None) -> None:
    doses = step[victim].state.doses
    place = next((place for place, dose in enumerate(doses) if _label(dose) == label), None)
    if place is not None:
        step.track(victim, doses=(*doses[:place], *doses[place + 1 :]))
        step.emit(Fact("unpoisoned", whom=victim))
        if other:
            _add_dose(step, other, doses[place])


def still_to_come(dose: Dose) -> tuple[Dice | None, ...]:
    return POISON_DICE[dose.poison][dose.rounds_run :]


def work_dose(step: Step, who: str, place: int) -> bool:
    """One round of one dose. Returns whether any of it is left."""
    doses = step[who].state.doses
    dose = doses[place]
    dice, *later = still_to_come(dose) or (None,)
    left = (replace(dose, rounds_run=dose.rounds_run + 1),) if later else ()
    step.track(who, doses=(*doses[:place], *left, *doses[place + 1 :]))
    if dice and scores.status(step[who]) != "dead":
        roll = step.roll("poison", dice, who)
        step.emit(Fact("poison_works", who, name=dose.poison, amount=roll.total, rolls=(roll,)))
        step.harm(who, roll.total, remnant=_label(dose))
    return bool(left)


def work_poison(step: Step, who: str) -> None:
    place = 0
    for _ in step[who].state.doses:
        place += work_dose(step, who, place)
