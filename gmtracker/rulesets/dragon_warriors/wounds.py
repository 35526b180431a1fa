"""Losing and regaining Strength, and poison."""

from msgspec.structs import replace

from gmtracker.core.engine.damage import Damage, deal
from gmtracker.core.model.dice import D6, Dice
from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.core.model.shared_facts import RemnantLeft
from gmtracker.core.model.status import DEAD
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.facts import Poisoned, PoisonTakenBack, PoisonWorked
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Dose, Poison, Step, update_state

POISON_DICE: dict[Poison, tuple[Dice | None, ...]] = {
    "weak": (None, D6, D6),
    "normal": (D6, D6, D6),
    "strong": (Dice(2, 6), Dice(2, 6)),
}


def is_open(who: Combatant) -> bool:
    return who.state.wounds in ("unstabilized", "infected")


def lose_strength(step: Step, who: str, amount: int) -> None:
    state = step.combatants[who].state
    update_state(
        step, who, lost=state.lost + amount, wounds="infected" if state.wounds == "infected" else "unstabilized"
    )


def regain_strength(step: Step, who: str, amount: int, stabilizes: bool) -> None:
    state = step[who].state
    lost = max(0, state.lost - amount)
    if not lost:
        update_state(step, who, lost=0, wounds="none")
    else:
        update_state(step, who, lost=lost, wounds="stabilized" if stabilizes else state.wounds)


def _label(dose: Dose) -> str:
    return f"{dose.poison} poison, dose {dose.number}"


def _add_dose(step: Step, who: str, dose: Dose, by: str = "") -> None:
    if reason := step[who].immunity("poison"):
        step.emit(WasImmune(who, "poisoned", reason))
        return
    doses = step[who].state.doses
    dose = replace(dose, number=max((held.number for held in doses), default=0) + 1)
    update_state(step, who, doses=(*doses, dose))
    step.emit(Poisoned(source=by, target=who, poison=dose.poison))
    step.emit(RemnantLeft(source=by, target=who, remnant=_label(dose)))


def give_dose(step: Step, who: str, poison: Poison, by: str = "") -> None:
    _add_dose(step, who, Dose(poison), by)


def move_dose(step: Step, label: str, victim: str, other: str | None) -> None:
    doses = step[victim].state.doses
    place = next((place for place, dose in enumerate(doses) if _label(dose) == label), None)
    if place is not None:
        update_state(step, victim, doses=(*doses[:place], *doses[place + 1 :]))
        step.emit(PoisonTakenBack(victim))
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
    update_state(step, who, doses=(*doses[:place], *left, *doses[place + 1 :]))
    if dice and scores.status(step[who]) is not DEAD:
        roll = step.roll("poison", dice, who)
        step.emit(PoisonWorked(who=who, poison=dose.poison, amount=roll.total, rolls=(roll,)))
        deal(step, who, Damage(roll.total, tags=("poison",), remnant=_label(dose)))
    return bool(left)


def work_poison(step: Step, who: str) -> None:
    place = 0
    for _ in step[who].state.doses:
        if work_dose(step, who, place):
            place += 1
