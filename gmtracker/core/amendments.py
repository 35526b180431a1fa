"""Late corrections: giving back an earlier entry's damage, or moving it, with all that followed kept."""

from collections import Counter
from typing import Any, ClassVar

from gmtracker.core import objections
from gmtracker.core.encounter import Encounter
from gmtracker.core.facts import Fact
from gmtracker.core.forms import Asker, Form
from gmtracker.core.history import History
from gmtracker.core.limits import MAX_COUNT, Refused
from gmtracker.core.step import Action, Step


class Amend(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    entry: int
    round: int
    dealt_by: str
    target: str
    amount: int
    earlier_state: Any  # the target's, from before the blow, unless they have been harmed since
    moved_to: str | None = None
    moved_amount: int = 0

    def run(self, step: Step) -> None:
        rules = step.fight.rules
        current, full = rules.health(step[self.target])
        step.tell(Fact("given_back", self.dealt_by, self.target, f"round {self.round}", self.amount, self.entry))
        rules.mend(step, self.target, min(self.amount, full - current), False)
        if self.earlier_state is not None:
            rules.unharm(step, self.target, self.earlier_state)
        if self.moved_to:
            step.tell(Fact("moved", self.dealt_by, self.moved_to, amount=self.moved_amount, limit=self.entry))
            step.harm(self.moved_to, self.moved_amount, self.dealt_by)

    def title(self, fight: Encounter) -> str:
        return "Move earlier damage" if self.moved_to else "Give back earlier damage"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.moved_to) if self.moved_to else []


def outstanding(history: History, index: int) -> dict[tuple[str, str], int]:
    """The damage of an entry that has not been given back yet, by who dealt it and who took it."""
    damage: Counter[tuple[str, str]] = Counter()
    for fact in history.done[index].facts:
        if fact.kind == "harm" and fact.whom in history.fight.combatants:
            damage[fact.who, fact.whom] += fact.amount
    for later in history.done[index + 1 :] if damage else ():
        for fact in later.facts:
            if fact.kind == "given_back" and fact.limit == index:
                damage[fact.who, fact.whom] -= fact.amount
    return +damage


def _state_before(history: History, index: int, who: str) -> Any:
    harms = [fact for entry in history.done[index:] for fact in entry.facts if fact.kind == "harm" and fact.whom == who]
    states = [patch.state for patch in history.done[index].before.changed if patch.id == who and patch.state]
    return states[0] if states and len(harms) == 1 else None


def amend_form(history: History, index: int) -> Form:
    def fill(ask: Asker) -> Action:
        damage, names = outstanding(history, index), history.names()
        if not damage:
            raise Refused("That entry did no damage that could still be given back.")
        blows = list(damage)
        labels = {
            place: f"{damage[by, whom]} to {names[whom]}" + (f" from {names[by]}" if by in names else "")
            for place, (by, whom) in enumerate(blows)
        }
        by, target = blows[ask.choice("blow", f"Damage in round {history.done[index].round}", labels, span=6)]
        others = ask.labels(who for who in ask.fight.everyone() if who.id != target)
        moved_to = ask.choice("to", "It was meant for", {"": "Nobody: give it back", **others}, span=4)
        amount = damage[by, target]
        hint = "Change it if their armour differs."
        moved = ask.number("amount", "Damage they take", amount, 0, MAX_COUNT, hint=hint, span=2) if moved_to else 0
        earlier = _state_before(history, index, target)
        return Amend(index, history.done[index].round, by, target, amount, earlier, moved_to or None, moved)

    return Form("amend", "Give back or move damage", fill, "encounter", starts_in="to")
