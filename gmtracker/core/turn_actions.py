"""Actions that move the turn or change who is on the scene."""

from typing import ClassVar

from gmtracker.core import objections, turns
from gmtracker.core.encounter import Combatant, Encounter, Presence
from gmtracker.core.facts import PARAGRAPH, Fact
from gmtracker.core.health_dice import roll_health
from gmtracker.core.limits import MAX_COMBATANTS, Refused
from gmtracker.core.step import Action, Step


class Start(Action, frozen=True):
    nature: ClassVar[str] = "event"

    def run(self, step: Step) -> None:
        step.tell(Fact("started"))

    def title(self, fight: Encounter) -> str:
        return "Start the fight"


class EndFight(Action, frozen=True):
    nature: ClassVar[str] = "event"

    def run(self, step: Step) -> None:
        step.set(phase="ended")
        step.tell(Fact("ended"))

    def title(self, fight: Encounter) -> str:
        return "End the fight"


class NextTurn(Action, frozen=True):
    past: tuple[str, ...] = ()  # who have just attacked together, and need no stop at their turns in this round

    def run(self, step: Step) -> None:
        this_round = step.fight.round
        while True:
            fight = step.fight
            turns.move_on(step, fight.order.index(fight.turn) + 1 if fight.turn else len(fight.order))
            if step.fight.turn not in self.past or step.fight.round != this_round:
                return

    def title(self, fight: Encounter) -> str:
        return "Next turn"


class EndRound(Action, frozen=True):
    def run(self, step: Step) -> None:
        turns.end_round(step)

    def title(self, fight: Encounter) -> str:
        return f"End round {fight.round}"


class Delay(Action, frozen=True):
    after: str

    def run(self, step: Step) -> None:
        who, order = step.fight.turn, list(step.fight.order)
        if who is None or self.after not in order[order.index(who) + 1 :]:
            raise Refused("A turn can only be delayed until after someone who is still to come.")
        place = order.index(who)
        order.remove(who)
        order.insert(order.index(self.after) + 1, who)
        step.set(order=tuple(order))
        step.tell(Fact("delayed", who, self.after))
        turns.move_on(step, place)

    def title(self, fight: Encounter) -> str:
        return f"{fight[fight.turn].name} delays" if fight.turn else "Delay"


class GiveTurn(Action, frozen=True):
    target: str

    def run(self, step: Step) -> None:
        if self.target not in step.fight.order:
            raise Refused(f"{step[self.target].name} is not on the scene.")
        turns.give_turn(step, self.target)
        step.tell(Fact("turn_given", self.target))

    def title(self, fight: Encounter) -> str:
        return f"Give {fight[self.target].name} the turn"


class Add(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    combatants: tuple[Combatant, ...]

    def run(self, step: Step) -> None:
        if len(step.combatants) + len(self.combatants) > MAX_COMBATANTS:
            raise Refused(f"An encounter holds {MAX_COMBATANTS:,} combatants at most.")
        for newcomer in self.combatants:
            if newcomer.id in step.combatants:
                raise Refused(f"{newcomer.name} is already in this encounter.")
            step.combatants[newcomer.id] = newcomer
            step.tell(Fact("joined" if newcomer.presence == "present" else "reserved", newcomer.id))
            if newcomer.health_dice:
                roll_health(step, newcomer.id)
        step.set(roster=(*step.fight.roster, *(who.id for who in self.combatants)))
        turns.join(step, [who.id for who in self.combatants if who.presence == "present"])

    def title(self, fight: Encounter) -> str:
        return f"Add {self.combatants[0].name if len(self.combatants) == 1 else f'{len(self.combatants)} combatants'}"


class _OnSeveral(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    targets: tuple[str, ...]

    def named(self, fight: Encounter) -> str:
        return fight[self.targets[0]].name if len(self.targets) == 1 else f"{len(self.targets)} combatants"


class Remove(_OnSeveral, frozen=True):
    def run(self, step: Step) -> None:
        leavers = set(self.targets)
        place = turns.leave(step, leavers)
        for who in self.targets:
            del step.combatants[who]
            step.tell(Fact("removed", who))
        step.set(roster=tuple(who for who in step.fight.roster if who not in leavers))
        turns.move_on_after_leaving(step, place)

    def title(self, fight: Encounter) -> str:
        return f"Remove {self.named(fight)}"


class Withdraw(_OnSeveral, frozen=True):
    presence: Presence = "reserve"

    def run(self, step: Step) -> None:
        place = turns.leave(step, set(self.targets))
        for who in self.targets:
            step.change(who, presence=self.presence, foe=None)
            step.tell(Fact(self.presence, who))
        turns.move_on_after_leaving(step, place)

    def title(self, fight: Encounter) -> str:
        return f"{self.named(fight)}: {self.presence}"


class Enter(_OnSeveral, frozen=True):
    def run(self, step: Step) -> None:
        away = [who for who in self.targets if step[who].presence != "present"]
        for who in away:
            step.tell(Fact("entered", who))
        turns.join(step, away)

    def title(self, fight: Encounter) -> str:
        return f"Bring in {self.named(fight)}"

    def objections(self, fight: Encounter) -> list[str]:
        return [reason for who in self.targets for reason in objections.if_dead(fight, who)]


class SetInitiative(Action, frozen=True):
    """Typed totals, and one roll for each group. Once the fight has begun it moves nobody until the next round."""

    nature: ClassVar[str] = "edit"
    typed: dict[str, int]
    groups: tuple[tuple[str, ...], ...] = ()

    def run(self, step: Step) -> None:
        for who, total in self.typed.items():
            if total != step[who].initiative:
                step.change(who, initiative=total)
                step.tell(Fact("initiative_set", who, amount=total))
        for group in self.groups:
            step.tell(PARAGRAPH)
            turns.roll_initiative(step, group)

    def title(self, fight: Encounter) -> str:
        return "Initiative"


def tied_with(fight: Encounter, who: str, earlier: bool) -> str | None:
    """The neighbour with whom someone ties when the order is next sorted."""
    order = turns.sorted_order(fight)
    place = order.index(who) + (-1 if earlier else 1) if who in order else -1
    if 0 <= place < len(order) and fight.rules.initiative(fight[order[place]]) == fight.rules.initiative(fight[who]):
        return order[place]
    return None


class BreakTie(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    first: str
    second: str

    def run(self, step: Step) -> None:
        fight = step.fight
        roster = [who for who in fight.roster if who != self.first]
        roster.insert(roster.index(self.second), self.first)
        step.set(roster=tuple(roster))
        order = list(fight.order)
        first, second = order.index(self.first), order.index(self.second)
        turn = order.index(fight.turn) if fight.turn and fight.phase != "setup" else -1
        # A swap across the turn would give one of them two turns and the other none.
        at_once = not second <= turn <= first
        if at_once and second < first:
            order[first], order[second] = order[second], order[first]
            step.set(order=tuple(order))
        step.tell(Fact("tie" if at_once else "tie_later", self.first, self.second))

    def title(self, fight: Encounter) -> str:
        return f"{fight[self.first].name} before {fight[self.second].name}"
