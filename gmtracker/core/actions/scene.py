"""Actions that change who is on the scene."""

from typing import ClassVar

from gmtracker.core.actions.health import roll_health
from gmtracker.core.engine import objections, turns
from gmtracker.core.engine.action import Action, ActionKind
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.encounter import Combatant, Presence
from gmtracker.core.model.facts import AboutOne
from gmtracker.core.model.limits import MAX_COMBATANTS, Refused
from gmtracker.core.model.shared_facts import (
    Entered,
    Fled,
    Joined,
    JoinedReserve,
    Removed,
    Surrendered,
    WentIntoReserve,
)

_LEAVING: dict[Presence, type[AboutOne]] = {"reserve": WentIntoReserve, "fled": Fled, "surrendered": Surrendered}


class Add(Action, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    combatants: tuple[Combatant, ...]

    def run(self, step: Step) -> None:
        if len(step.combatants) + len(self.combatants) > MAX_COMBATANTS:
            raise Refused(f"An encounter holds {MAX_COMBATANTS:,} combatants at most.")
        for newcomer in self.combatants:
            if newcomer.id in step.combatants:
                raise Refused(f"{newcomer.name} is already in this encounter.")
            step.combatants[newcomer.id] = newcomer
            kind = Joined if newcomer.presence == "present" else JoinedReserve
            step.emit(kind(newcomer.id))
            if newcomer.health_dice:
                roll_health(step, newcomer.id)
        step.update_fight(roster=(*step.fight.roster, *(who.id for who in self.combatants)))
        turns.join(step, [who.id for who in self.combatants if who.presence == "present"])

    def title(self, fight: Encounter) -> str:
        return f"Add {self.combatants[0].name if len(self.combatants) == 1 else f'{len(self.combatants)} combatants'}"


class _OnSeveral(Action, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    targets: tuple[str, ...]

    def named(self, fight: Encounter) -> str:
        return fight[self.targets[0]].name if len(self.targets) == 1 else f"{len(self.targets)} combatants"


class Remove(_OnSeveral, frozen=True):
    def run(self, step: Step) -> None:
        leavers = set(self.targets)
        place = turns.leave(step, leavers)
        for who in self.targets:
            del step.combatants[who]
            step.emit(Removed(who))
        step.update_fight(roster=tuple(who for who in step.fight.roster if who not in leavers))
        turns.move_on_after_leaving(step, place)

    def title(self, fight: Encounter) -> str:
        return f"Remove {self.named(fight)}"


class Withdraw(_OnSeveral, frozen=True):
    presence: Presence = "reserve"

    def run(self, step: Step) -> None:
        place = turns.leave(step, set(self.targets))
        for who in self.targets:
            step.update_combatant(who, presence=self.presence, foe=None)
            step.emit(_LEAVING[self.presence](who))
        turns.move_on_after_leaving(step, place)

    def title(self, fight: Encounter) -> str:
        return f"{self.named(fight)}: {self.presence}"


class Enter(_OnSeveral, frozen=True):
    def run(self, step: Step) -> None:
        away = [who for who in self.targets if step[who].presence != "present"]
        for who in away:
            step.emit(Entered(who))
        turns.join(step, away)

    def title(self, fight: Encounter) -> str:
        return f"Bring in {self.named(fight)}"

    def objections(self, fight: Encounter) -> list[str]:
        return [reason for who in self.targets for reason in objections.if_dead(fight, who)]
