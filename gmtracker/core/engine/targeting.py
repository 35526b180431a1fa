"""Whom an attack goes for unless the GM says otherwise, and when a fight is decided."""

from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.encounter import Combatant, Side


def standing(fight: Encounter) -> list[Combatant]:
    is_down, options = fight.rules.is_down, fight.options
    return [who for who in fight.present() if not is_down(who, options)]


def enemies_of(fight: Encounter, actor: Combatant) -> list[str]:
    return [who.id for who in standing(fight) if who.side not in (actor.side, "neutral")]


def usual_target(fight: Encounter, actor: Combatant) -> str | None:
    """Their last target if that one is still fighting, or else the first enemy who is. Never a friend."""
    for who in standing(fight):
        if who.id == actor.last_target and who.side != actor.side:
            return who.id
    return next(iter(enemies_of(fight, actor)), None)


def side_left(fight: Encounter) -> Side | None:
    """The only side still standing, once the other has been beaten, has fled or has surrendered."""
    opposed = {who.side for who in fight.everyone()} >= {"party", "foes"}
    sides: set[Side] = {who.side for who in standing(fight) if who.side != "neutral"}
    return sides.pop() if opposed and len(sides) == 1 and fight.phase == "fighting" else None
