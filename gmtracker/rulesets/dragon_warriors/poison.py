"""Poison: doses that do damage, or one roll for life or death."""

from msgspec.structs import replace

from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.core.model.shared_facts import RemnantLeft
from gmtracker.core.model.status import DEAD
from gmtracker.core.model.values.dice import D6, Dice
from gmtracker.rulesets.dragon_warriors import scores, wounds
from gmtracker.rulesets.dragon_warriors.facts.hazards import DiedOfPoison, Poisoned, PoisonWorked, SurvivedPoison
from gmtracker.rulesets.dragon_warriors.facts.magic import PoisonTakenBack
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Dose, Poison, Step, update_state

POISON_DICE: dict[Poison, tuple[Dice | None, ...]] = {
    "weak": (None, D6, D6),
    "normal": (D6, D6, D6),
    "strong": (Dice(2, 6), Dice(2, 6)),
}


DEADLY_DICE: dict[Poison, Dice] = {"weak": Dice(2, 6), "normal": Dice(3, 6), "strong": Dice(4, 6)}


def _deadly_label(poison: Poison, fatal: bool) -> str:
    return f"{poison} poison, {'fatal' if fatal else 'survived'}"


def _is_immune(step: Step, who: str) -> bool:
    if reason := step[who].immunity("poison"):
        step.emit(WasImmune(who, "poisoned", reason))
    return bool(reason)


def survives(step: Step, who: str, poison: Poison, by: str = "") -> bool:
    """The roll against deadly poison."""
    if _is_immune(step, who):
        return True
    strength = scores.strength(step[who], step.fight.options)
    roll = step.roll("poison", DEADLY_DICE[poison], who, outcome_of=lambda total: total > strength, at_most=strength)
    fatal = roll.total > strength
    kind = DiedOfPoison if fatal else SurvivedPoison
    step.emit(kind(source=by, target=who, poison=poison, strength=strength, rolls=(roll,)))
    step.emit(RemnantLeft(source=by, target=who, remnant=_deadly_label(poison, fatal)))
    if fatal:
        step.update_combatant(who, killed=True)
    return not fatal


def _label(dose: Dose) -> str:
    return f"{dose.poison} poison, dose {dose.number}"


def _add_dose(step: Step, who: str, dose: Dose, by: str = "") -> None:
    if _is_immune(step, who):
        return
    doses = step[who].state.doses
    dose = replace(dose, number=max((held.number for held in doses), default=0) + 1)
    update_state(step, who, doses=(*doses, dose))
    step.emit(Poisoned(source=by, target=who, poison=dose.poison))
    step.emit(RemnantLeft(source=by, target=who, remnant=_label(dose)))


def give(step: Step, who: str, poison: Poison, by: str = "") -> None:
    if step.fight.options.poison == "deadly":
        survives(step, who, poison, by)
    else:
        _add_dose(step, who, Dose(poison), by)


def move(step: Step, label: str, victim: str, other: str | None) -> None:
    """The blow that gave it is taken back, or moved to the other."""
    for poison in DEADLY_DICE:
        if label == _deadly_label(poison, fatal=True):
            step.update_combatant(victim, killed=False)
            step.emit(PoisonTakenBack(victim))
        if other and label in (_deadly_label(poison, fatal=True), _deadly_label(poison, fatal=False)):
            survives(step, other, poison)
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
    if dice and scores.status(step[who], step.fight.options) is not DEAD:
        roll = step.roll("poison", dice, who)
        pool = wounds.unit_of(roll.total, step.fight.options)
        step.emit(PoisonWorked(who=who, poison=dose.poison, amount=roll.total, rolls=(roll,), pool=pool))
        deal(step, who, Damage(roll.total, tags=("poison",), remnant=_label(dose)))
    return bool(left)


def work_poison(step: Step, who: str) -> None:
    place = 0
    for _ in step[who].state.doses:
        if work_dose(step, who, place):
            place += 1


def work_oldest_dose(step: Step, who: str) -> None:
    if step[who].state.doses:
        work_dose(step, who, 0)


def rounds_left(who: Combatant) -> int:
    return sum(max(1, len(still_to_come(dose))) for dose in who.state.doses)


def run_out(step: Step, who: str) -> None:
    for _ in range(rounds_left(step[who])):
        work_oldest_dose(step, who)
