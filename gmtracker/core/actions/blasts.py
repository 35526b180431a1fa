"""What a blast has under each ruleset that knows one."""

from gmtracker.core.engine import objections
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.effects import conditions
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.values.formatting import isolated


class BlastAction(Action, frozen=True):
    targets: tuple[str, ...]
    damage: str
    actor: str = ""  # nobody, for a trap
    tags: tuple[str, ...] = ()  # in lower case
    inflicts: Condition | None = None

    def title(self, fight: Encounter) -> str:
        return f"{isolated(fight[self.actor].name)}'s blast" if self.actor else "A blast"

    def objections(self, fight: Encounter) -> list[str]:
        to_acting = objections.to_acting(fight, self.actor) if self.actor else []
        return to_acting + [reason for who in self.targets for reason in objections.if_dead(fight, who)]

    def inflict(self, step: Step, who: str) -> None:
        """Last of all, on one who did not save or dodge."""
        if self.inflicts:
            conditions.inflict(step, who, self.inflicts, self.tags)
