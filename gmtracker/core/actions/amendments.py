"""Late corrections: taking back an earlier blow, or moving it to someone else, with all that followed kept."""

from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any, ClassVar, NamedTuple

from gmtracker.core.engine import conditions, objections
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import Step
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.model.encounter import Combatant, Encounter
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.limits import MAX_COUNT, Refused
from gmtracker.core.text import narration


class LoggedDamage(NamedTuple):
    entry: int
    round: int
    dealt_by: str
    amount: int


class Blow(NamedTuple):
    """An earlier blow, with all that has come of it."""

    target: str
    damage: LoggedDamage
    later_damage: tuple[LoggedDamage, ...]  # done by its remnants
    remnants: tuple[str, ...]
    conditions: tuple[tuple[str, str], ...]  # bearer and name
    still_lost: int  # of all that damage, once the healing since is allowed for
    earlier_state: Any  # the target's, from before the blow, unless something else has harmed them since


class Amend(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    blow: Blow
    moved_to: str | None = None
    moved_amount: int = 0

    def run(self, step: Step) -> None:
        self._give_back(step)
        if self.moved_to:
            amount = self.moved_amount + sum(damage.amount for damage in self.blow.later_damage)
            step.emit(Fact("moved", self.blow.damage.dealt_by, self.moved_to, amount=amount))
            step.harm(self.moved_to, amount, self.blow.damage.dealt_by)
        for remnant in self.blow.remnants:
            step.fight.rules.move_remnant(step, remnant, self.blow.target, self.moved_to)
        self._move_conditions(step)

    def _give_back(self, step: Step) -> None:
        blow, rules = self.blow, step.fight.rules
        damages = (blow.damage, *blow.later_damage)
        for damage in damages:
            step.emit(
                Fact("given_back", damage.dealt_by, blow.target, f"round {damage.round}", damage.amount, damage.entry)
            )
        if healed := sum(damage.amount for damage in damages) - blow.still_lost:
            step.emit(Fact("healed_since", whom=blow.target, amount=healed))
        rules.mend(step, blow.target, blow.still_lost, False)
        if blow.earlier_state is not None:
            rules.unharm(step, blow.target, blow.earlier_state)

    def _move_conditions(self, step: Step) -> None:
        for bearer, name in self.blow.conditions:
            held = next((held for held in step[bearer].conditions if held.name == name), None)
            on_target = bearer == self.blow.target
            if held and (on_target or not self.moved_to):  # the attacker's weapon is stuck whoever it struck
                conditions.remove(step, bearer, name)
            if held and on_target and self.moved_to:
                conditions.add(step, self.moved_to, held)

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
    for _, fact in _facts_after(history, index):
        if fact.kind == "given_back" and fact.limit == index:
            damage[fact.who, fact.whom] -= fact.amount
    return +damage


def _facts_after(history: History, index: int) -> Iterator[tuple[int, Fact]]:
    for later in range(index + 1, len(history.done)):
        for fact in history.done[later].facts:
            yield later, fact


def _what_followed(history: History, index: int, dealt_by: str, target: str) -> list[Fact]:
    """The facts from the blow's damage to the end of its paragraph."""

    def is_another(fact: Fact) -> bool:
        return (fact.kind, fact.who, fact.whom) != ("harm", dealt_by, target)

    paragraphs = narration.paragraphs_of(history.done[index].facts)
    return [fact for paragraph in paragraphs for fact in dropwhile(is_another, paragraph)]


def _trace_remnant(history: History, index: int, target: str, name: str) -> tuple[list[LoggedDamage], bool]:
    """The damage that it has done since, and whether the name is still its own and not that of a later one."""
    done: list[LoggedDamage] = []
    for later, fact in _facts_after(history, index):
        if (fact.whom, fact.name) != (target, name):
            continue
        if fact.kind == "remnant":
            return done, False
        if fact.kind == "harm" and (amount := min(fact.amount, outstanding(history, later).get((fact.who, target), 0))):
            done.append(LoggedDamage(later, history.done[later].round, fact.who, amount))
    return done, True


def _loss(fight: Encounter, who: str) -> int:
    if who not in fight.combatants:
        return 0
    current, full = fight.rules.health(fight[who])
    return full - current


def _still_lost(history: History, target: str, taken_back: list[LoggedDamage]) -> int:
    """Plays the target's losses and healing again without that damage, and without any that was given back before."""
    changes: Counter[int] = Counter()
    lost = _loss(history.fight, target)
    for index, before, after in history.rewind():
        lost = _loss(before, target)
        facts = [fact for fact in history.done[index].facts if fact.whom == target]
        given_back = [fact for fact in facts if fact.kind == "given_back"]
        for fact in given_back:
            changes[fact.limit] -= fact.amount
        if not given_back:
            changes[index] += _loss(after, target) - lost
    for damage in taken_back:
        changes[damage.entry] -= damage.amount
    for index in sorted(changes):
        lost = max(0, lost + changes[index])
    return max(0, _loss(history.fight, target) - lost)


def _before(history: History, index: int) -> dict[str, Combatant]:
    for place, before, _ in history.rewind():
        if place == index:
            return before.combatants
    raise Refused("That blow is from before the restart, which has already taken it back.")


def trace_blow(history: History, index: int, dealt_by: str, target: str) -> Blow:
    before, followed = _before(history, index), _what_followed(history, index, dealt_by, target)
    damage = LoggedDamage(index, history.done[index].round, dealt_by, outstanding(history, index)[dealt_by, target])
    later_damage, remnants = [], []
    for fact in followed:
        if fact.kind == "remnant" and fact.whom == target:
            done, still_its_own = _trace_remnant(history, index, target, fact.name)
            later_damage += done
            if still_its_own:
                remnants.append(fact.name)
    put_on_again = {(fact.who, fact.name) for _, fact in _facts_after(history, index) if fact.kind == "condition"}
    left = [
        (fact.who, fact.name)
        for fact in followed
        if fact.kind == "condition"
        and fact.who in before.keys() & history.fight.combatants.keys()
        and not before[fact.who].has(fact.name)
        and (fact.who, fact.name) not in put_on_again
    ]
    harms_since = [fact for _, fact in _facts_after(history, index) if fact.kind == "harm" and fact.whom == target]
    earlier_state = before[target].state if target in before and len(harms_since) == len(later_damage) else None
    still_lost = _still_lost(history, target, [damage, *later_damage])
    return Blow(target, damage, tuple(later_damage), tuple(remnants), tuple(left), still_lost, earlier_state)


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
        blow = trace_blow(history, index, by, target)
        if not moved_to:
            return Amend(blow)
        hint = "Change it if their armour differs."
        amount = ask.number("amount", "Damage they take", blow.damage.amount, 0, MAX_COUNT, hint=hint, span=2)
        return Amend(blow, moved_to, amount)

    return Form("amend", "Give back or move damage", fill, "encounter", starts_in="to")
