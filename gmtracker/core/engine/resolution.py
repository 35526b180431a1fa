"""Resolving an action, whole or as far as the dice on the table go."""

from typing import Any

from msgspec import Struct

from gmtracker.core.engine import turns
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Step, StepOf
from gmtracker.core.engine.table_dice import DiceNeeded
from gmtracker.core.model.dice import DiceSource
from gmtracker.core.model.encounter import Encounter
from gmtracker.core.model.facts import PARAGRAPH, Fact


class Resolution(Struct, frozen=True):
    fight: Encounter
    facts: list[Fact]
    report: dict[str, Any]
    complete: bool = True  # False when dice are still needed: only the facts so far mean anything


def resolve(fight: Encounter, action: Action, dice: DiceSource) -> Resolution:
    step = StepOf(fight, dice)
    try:
        if fight.phase != "fighting":
            _take_up(step, {part.nature for part in action.parts()})
        action.run(step)
    except DiceNeeded:
        return Resolution(fight, step.facts, step.report, complete=False)
    fight.rules.settle(step)
    if step.fight.phase == "setup":
        turns.line_up(step)
    return Resolution(step.fight, step.facts, step.report)


def _take_up(step: Step, natures: set[str]) -> None:
    if step.fight.phase == "setup" and natures != {"edit"}:
        turns.start(step)
    elif step.fight.phase == "ended" and "play" in natures:
        step.update_fight(phase="fighting")
        step.emit(Fact("resumed"))
        step.emit(PARAGRAPH)
