"""Turn order: sorting a round, passing the turn, and joining or leaving in mid-round."""

from collections.abc import Container

from gmtracker.core import conditions
from gmtracker.core.encounter import Encounter
from gmtracker.core.explained import explain
from gmtracker.core.facts import PARAGRAPH, Fact
from gmtracker.core.step import Step


def sorted_order(fight: Encounter) -> tuple[str, ...]:
    initiative, combatants = fight.rules.initiative, fight.combatants
    present = [who for who in fight.roster if combatants[who].presence == "present"]
    return tuple(sorted(present, key=lambda who: -initiative(combatants[who])))


def line_up(step: Step) -> None:
    """While a fight is being set up, the order follows every change and nobody's turn is spent."""
    order = sorted_order(step.fight)
    step.set(order=order, turn=next((who for who in order if step.fight.rules.takes_turn(step[who])), None))


def start(step: Step) -> None:
    step.set(phase="fighting")
    if step.fight.turn:
        give_turn(step, step.fight.turn)


def give_turn(step: Step, who: str) -> None:
    step.set(turn=who)
    step.change(who, last_turn=step.fight.round)


def up_next(fight: Encounter, among: Container[str]) -> str | None:
    """Who would get the turn next, if nothing changed before then."""
    later = fight.order[fight.order.index(fight.turn) + 1 :] if fight.turn else ()
    waiting = [who for who in later if who not in fight.sitting_out]
    return next(
        (who for who in (*waiting, *sorted_order(fight)) if who in among and fight.rules.takes_turn(fight[who])), None
    )


def move_on(step: Step, place: int) -> None:
    """Give the turn to the first who can take one from `place` on, ending the round if there is none."""
    if not _offer_turn(step, place):
        end_round(step)


def _offer_turn(step: Step, place: int) -> bool:
    fight = step.fight
    ending = conditions.due(fight)
    for who in fight.order[place:]:
        for bearer, held in ending:
            if held.anchor == who:
                conditions.take_off(step, bearer, held.name)
        if who not in fight.sitting_out and fight.rules.takes_turn(step.combatants[who]):
            give_turn(step, who)
            return True
    return False


def end_round(step: Step) -> None:
    step.tell(PARAGRAPH)
    step.tell(Fact("round_ends", amount=step.fight.round))
    for bearer, held in conditions.due(step.fight):
        conditions.take_off(step, bearer, held.name)
    step.fight.rules.end_round(step)
    conditions.roll_to_end(step)
    step.set(round=step.fight.round + 1, order=sorted_order(step.fight), turn=None, sitting_out=())
    step.tell(PARAGRAPH)
    for bearer, held in conditions.due(step.fight):
        if held.anchor not in step.fight.order:
            conditions.take_off(step, bearer, held.name)
    _offer_turn(step, 0)


def roll_initiative(step: Step, group: tuple[str, ...]) -> None:
    """One roll, to which each of the group adds their own bonus."""
    rule = step.fight.rules.initiative_roll
    if rule:
        roll = step.roll("initiative", rule.dice, group[0])
        for who in group:
            total = explain("Initiative", ("rolled", roll.total)).plus(rule.bonus(step[who]))
            step.change(who, initiative=total.value)
            step.tell(Fact("initiative", who, terms=total.terms, rolls=(roll,)))


def join(step: Step, who: str) -> None:
    step.change(who, presence="present")
    if step[who].initiative is None:
        roll_initiative(step, (who,))
    fight = step.fight
    initiative, order = fight.rules.initiative, fight.order
    mine = initiative(step[who])
    place = next((index for index, other in enumerate(order) if initiative(step[other]) < mine), len(order))
    step.set(order=(*order[:place], who, *order[place:]))
    if step[who].last_turn == fight.round and who not in fight.sitting_out:
        step.set(sitting_out=(*fight.sitting_out, who))


def leave(step: Step, who: str) -> int | None:
    """Take someone out of the order. If the turn was theirs, return the place that it moves on from."""
    fight = step.fight
    for other in fight.everyone():
        if other.foe == who or other.last_target == who:
            foe, last_target = (None if pointer == who else pointer for pointer in (other.foe, other.last_target))
            step.change(other.id, foe=foe, last_target=last_target)
    fight.rules.let_go(step, who)
    step.set(
        order=tuple(other for other in fight.order if other != who),
        sitting_out=tuple(other for other in fight.sitting_out if other != who),
        turn=None if fight.turn == who else fight.turn,
    )
    return fight.order.index(who) if fight.turn == who else None


def move_on_after_leaving(step: Step, place: int | None) -> None:
    if place is None or step.fight.phase == "setup":
        return
    if step.fight.phase == "fighting":
        move_on(step, place)
    else:
        _offer_turn(step, place)  # tidying up after the fight must not end a round
