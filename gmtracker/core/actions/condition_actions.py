"""Putting a condition on, and clearing one."""

from typing import ClassVar

from gmtracker.core.actions.base import TargetedAction, TargetedEdit
from gmtracker.core.engine import conditions
from gmtracker.core.engine.action import ActionKind
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.encounter import Condition


class AddCondition(TargetedAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    condition: Condition
    rounds: int | None = None

    def run(self, step: Step) -> None:
        conditions.add(step, self.target, self.condition, self.rounds)

    def title(self, fight: Encounter) -> str:
        return f"{fight[self.target].name}: {self.condition.name}"


class ClearCondition(TargetedEdit, frozen=True):
    name: str

    def run(self, step: Step) -> None:
        conditions.remove(step, self.target, self.name)

    def title(self, fight: Encounter) -> str:
        return f"Clear {self.name}"
