"""The forms for who acts, when, and against whom."""

from msgspec.structs import replace

from gmtracker.core.actions import edits
from gmtracker.core.actions.attacks import AttackAction, Engage, GroupAttack
from gmtracker.core.actions.scene import Enter, TimeReserves
from gmtracker.core.actions.turn_order import Delay, SetInitiative
from gmtracker.core.engine import targeting, turns
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.targets import ask_target, for_each
from gmtracker.core.model.encounter import SIDES, Combatant
from gmtracker.core.model.limits import MAX_COUNT, MAX_INITIATIVE, Refused
from gmtracker.core.model.naming import split_number


def _usual_attack(fight: Encounter, attack: Form, actor: str, target: str | None) -> AttackAction:
    strike = attack.fill(Asker(fight, subject=actor, answers={("target", actor): target}))
    assert isinstance(strike, AttackAction)
    return strike


def _can_attack(fight: Encounter, attack: Form, who: Combatant) -> bool:
    target = targeting.usual_target(fight, who)
    try:
        return target is None or not _usual_attack(fight, attack, who.id, target).objections(fight)
    except Refused:
        return False


def group_attack_form(ask: Asker, attack: Form) -> Action:
    """Those who cannot act are not offered, and those to whose attack the rules would object start unticked."""
    fight = ask.fight
    able = [who for who in targeting.standing(fight) if not fight.hindrance(who)]
    side = fight[fight.turn].side if fight.turn else "foes"
    to_come = fight.order[fight.order.index(fight.turn) :] if fight.turn else fight.order
    if len(ask.selected) > 1:
        likely = [who for who in able if who.id in ask.selected]
    else:
        likely = [who for who in able if who.side == side and who.id in to_come]
    default = [who.id for who in likely if _can_attack(fight, attack, who)]
    attacks: list[AttackAction] = []
    for actor in ask.targets("Attackers, each with their last weapon", able, default):
        target = ask_target(ask, actor, f"target {actor.id}", f"{actor.name} attacks", span=2)
        try:
            attacks.append(_usual_attack(fight, attack, actor.id, target.id))
        except Refused as refusal:
            ask.problems.append(str(refusal))
    return GroupAttack(tuple(attacks))


def delay_form(ask: Asker) -> Action:
    fight = ask.fight
    later = fight.order[fight.order.index(fight.turn) + 1 :] if fight.turn else ()
    if not fight.turn or not later:
        raise Refused("Nobody is still to come this round, so there is nobody to wait for.")
    label = f"{fight[fight.turn].name} waits until after"
    return Delay(ask.who("after", label, None, map(fight.__getitem__, later), span=6).id)


def engage_form(ask: Asker) -> Action:
    actors = ask.targets(among=ask.fight.present())
    foes = ask.labels(who for who in ask.fight.present() if who not in actors)
    usual = targeting.usual_target(ask.fight, actors[0]) if actors else None
    foe = ask.choice("foe", "Fights", {**foes, "": "Nobody"}, usual if usual in foes else "", span=6)
    return for_each("Set the foe of", actors, lambda who: Engage(who, foe or None))


def side_form(ask: Asker) -> Action:
    first = ask.selected[0] if ask.selected else ask.fight.turn
    opposite = "foes" if first and ask.fight[first].side == "party" else "party"
    side = ask.choice("side", "New side", SIDES, opposite, kind="buttons", span=6)
    return for_each("Change the side of", ask.targets(), lambda who: edits.ChangeSide(who, side))


def enter_form(ask: Asker) -> Action:
    away = [who for who in ask.fight.everyone() if who.presence != "present"]
    if not away:
        raise Refused("Nobody is off the scene.")
    selected = [who.id for who in away if who.id in ask.selected]
    default = selected or turns.reserves_due(ask.fight) or [who.id for who in away if who.presence == "reserve"]
    return Enter(tuple(who.id for who in ask.targets(among=away, default=default)))


def time_reserves_form(ask: Asker) -> Action:
    fight = ask.fight
    due = ask.number("round", "Due in round", fight.round + 1, 1, MAX_COUNT, hint="You are told as it begins.", span=3)
    default = ask.selected or [who.id for who in fight.everyone() if who.presence == "reserve"]
    return TimeReserves(tuple(who.id for who in ask.targets("Who waits in reserve", default=default)), due)


def initiative_form(ask: Asker) -> Action:
    fight = ask.fight
    assert fight.rules.initiative_dice
    fresh = fight.phase == "setup"
    modes = {"roll": "Roll for everyone", "correct": "Correct the totals"}
    mode = ask.choice("mode", "Initiative", modes, "roll" if fresh else "correct", kind="buttons", span=4)
    shared = mode == "roll" and ask.flag("shared", "Groups share one roll", hint="Goblin 1, Goblin 2 and so on.")
    ask.heading(
        "Type each total as it is called out. "
        + ("Empty ones are rolled." if fresh else "It counts from the next round.")
    )
    groups: dict[str, list[Combatant]] = {}
    for who in sorted(fight.present(), key=lambda who: (who.side != "party", fight.roster.index(who.id))):
        groups.setdefault(f"{who.side} {split_number(who.name)[0]}" if shared else who.id, []).append(who)
    typed: dict[str, int] = {}
    rolled = []
    for group in groups.values():
        first = group[0]
        label = first.name if len(group) == 1 else f"{split_number(first.name)[0]} × {len(group)}"
        blank = str(replace(fight.rules.initiative_dice, flat=fight.rules.initiative_bonus(first, fight.options)[1]))
        default = first.initiative if mode == "correct" else None
        total = ask.optional_number(
            first.id, label, -MAX_INITIATIVE, MAX_INITIATIVE, default=default, blank=blank, scope=mode
        )
        if total is None:
            rolled.append(tuple(who.id for who in group))
        else:
            typed |= {who.id: total for who in group}
    return SetInitiative(typed, tuple(rolled))
