"""The kinds of action that rulesets build on."""

from typing import ClassVar

from gmtracker.core.engine import objections
from gmtracker.core.engine.action import Action, ActionKind
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.values.formatting import isolated


class TargetedAction(Action, frozen=True):
    """Something that happens to a target, with no actor."""

    kind: ClassVar[ActionKind] = ActionKind.EVENT
    verb: ClassVar[str]
    target: str

    def title(self, fight: Encounter) -> str:
        return f"{self.verb} {fight[self.target].name}"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.target)


class ActorAction(Action, frozen=True):
    """Something that an actor does."""

    verb: ClassVar[str]
    actor: str

    def title(self, fight: Encounter) -> str:
        return f"{isolated(fight[self.actor].name)} {self.verb}"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.to_acting(fight, self.actor)


class FreeAction(ActorAction, frozen=True):
    """A deed that does not count as acting: only the dead cannot do it."""

    kind: ClassVar[ActionKind] = ActionKind.EVENT

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.actor)


class TargetedEdit(TargetedAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT

    def objections(self, fight: Encounter) -> list[str]:
        return []
