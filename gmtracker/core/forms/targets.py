"""Asking for the attacker and the target."""

from collections.abc import Callable, Sequence
from typing import Any

from gmtracker.core.engine.action import Action, as_one_action
from gmtracker.core.engine.targeting import enemies_of, usual_target
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.limits import MAX_SCORE, Refused


def threatened(ask: Asker, on_the_partys_turn: Sequence[str]) -> Sequence[str]:
    """Whom a monster's breath or fright goes for: those selected, or else its enemies, but never itself."""
    source = ask.fight[ask.turn] if ask.turn else None
    if source is None or source.side == "party":
        return ask.selected or on_the_partys_turn
    return [who for who in ask.selected if who != source.id] or enemies_of(ask.fight, source)


def ask_target(ask: Asker, actor: Combatant, name: str = "target", label: str = "Target", **details: Any) -> Combatant:
    others = [who for who in ask.fight.everyone() if who is not actor]
    others.sort(key=lambda who: (who.presence != "present", who.side == actor.side))
    if not others:
        raise Refused(f"{actor.name} is alone here, with nobody to attack.")
    no_default = f"{actor.name} has no enemy left standing. Pick a target, or cancel."
    return ask.who(name, label, usual_target(ask.fight, actor), others, no_default, scope=actor.id, **details)


def ask_attack(ask: Asker, spare_weapon: Any = None) -> tuple[Combatant, Combatant, Any, int]:
    """The attacker, target, weapon and modifier with which every attack form begins."""
    actor = ask.actor("Attacker")
    target = ask_target(ask, actor)
    if ask.fight.is_down(target) and not ask.problems:
        ask.remark("down", f"{target.name} is already down.")
    weapons = {weapon.name: weapon for weapon in actor.sheet.weapons}
    if spare_weapon:
        weapons.setdefault(spare_weapon.name, spare_weapon)
    if not weapons:
        raise Refused(f"{actor.name} has no weapon. Edit their sheet to add one.")
    labels = {name: str(weapon) for name, weapon in weapons.items()}
    weapon = ask.choice("weapon", "Weapon", labels, actor.habits.get("weapon"), scope=actor.id, span=4)
    return actor, target, weapons[weapon], ask.number("modifier", "Modifier", 0, -MAX_SCORE, MAX_SCORE)


def for_each(verb: str, targets: Sequence[Combatant], make: Callable[[str], Action]) -> Action:
    return as_one_action(f"{verb} {len(targets)} combatants", [make(who.id) for who in targets])
