"""Putting a condition on, and clearing one."""

from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import TargetedAction, TargetedEdit
from gmtracker.core.engine.action import ActionKind
from gmtracker.core.engine.effects import conditions
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.effects import Condition


class AddCondition(TargetedAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    condition: Condition
    rounds: int | None = None

    def run(self, step: Step) -> None:
        conditions.add(step, self.target, replace(self.condition, rounds=self.rounds or self.condition.rounds))

    def objections(self, fight: Encounter) -> list[str]:
        target, found = fight[self.target], TargetedAction.objections(self, fight)
        if reason := conditions.immunity_to(fight, target, self.condition.name):
            found.append(f"{target.name} cannot be {self.condition.name} ({reason}).")
        return found

    def title(self, fight: Encounter) -> str:
        return f"{fight[self.target].name}: {self.condition.name}"


class ClearCondition(TargetedEdit, frozen=True):
    name: str

    def run(self, step: Step) -> None:
        conditions.remove(step, self.target, self.name)

    def title(self, fight: Encounter) -> str:
        return f"Clear {self.name}"
