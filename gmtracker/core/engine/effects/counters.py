"""Spending and refilling counters."""

from collections.abc import Container

from gmtracker.core.engine.step import Step
from gmtracker.core.model.effect_facts import CounterMoved, CounterRefilled, CounterUsed
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.powers import Counter, CounterLevel, Refills
from gmtracker.core.model.sheets import find_named
from gmtracker.core.model.values.limits import MAX_COUNT

AFTER_A_FIGHT: tuple[Refills, ...] = ("rounds", "fight")
AFTER_A_NIGHT: tuple[Refills, ...] = ("rounds", "fight", "night")


def level(who: Combatant, counter: Counter) -> CounterLevel:
    return who.counters.get(counter.name) or CounterLevel(counter.full)


def if_too_few(who: Combatant, name: str, amount: int = 1) -> list[str]:
    """The objection to spending that much. With no name, nothing is spent."""
    if not name:
        return []
    counter = find_named(who.sheet.counters, name)
    if counter is None:
        return [f"{who.name} has no counter called “{name}”."]
    left = level(who, counter).left
    if left >= amount:
        return []
    if left:
        return [f"{who.name} has only {left} left of {counter.name}, and this takes {amount}."]
    return [f"{who.name} has no {counter.name} left."]


def _set_level(step: Step, who: str, counter: Counter, new: CounterLevel) -> None:
    levels = {name: held for name, held in step.combatants[who].counters.items() if name != counter.name}
    if new.left != counter.full:
        levels[counter.name] = new
    step.update_combatant(who, counters=levels)


def spend(step: Step, who: str, name: str, amount: int = 1, told_as: type[CounterMoved] = CounterUsed) -> None:
    """It stops at 0. A negative amount raises it."""
    counter = find_named(step.combatants[who].sheet.counters, name)
    if counter is None:
        return
    old = level(step.combatants[who], counter)
    left = max(0, min(MAX_COUNT, old.left - amount))
    if left != old.left:
        starts_waiting = left < old.left and counter.refills == "rounds"
        _set_level(step, who, counter, CounterLevel(left, counter.rounds if starts_waiting else old.rounds_to_refill))
        step.emit(told_as(who, counter.name, old.left, left))


def _refill(step: Step, who: str, counter: Counter) -> None:
    left = level(step.combatants[who], counter).left
    _set_level(step, who, counter, CounterLevel(max(left, counter.full)))
    if left < counter.full:
        step.emit(CounterRefilled(who, counter.name, left, counter.full))


def refill(step: Step, who: str, kinds: Container[Refills]) -> None:
    for counter in step[who].sheet.counters:
        if counter.refills in kinds and counter.name in step[who].counters:
            _refill(step, who, counter)


def count_round(step: Step, who: Combatant) -> None:
    for counter in who.sheet.counters:
        now = who.counters.get(counter.name)
        if now is None or counter.refills != "rounds":
            continue
        if now.rounds_to_refill > 1:
            _set_level(step, who.id, counter, CounterLevel(now.left, now.rounds_to_refill - 1))
        else:
            _refill(step, who.id, counter)
