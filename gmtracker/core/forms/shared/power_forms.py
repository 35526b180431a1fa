"""The forms for powers, counters and free dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from gmtracker.core.actions.powers import PowerActions, RollDice, Spend, use_power
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.effects import counters
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.powers import HealPower, Power
from gmtracker.core.model.sheets import find_named
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.formatting import capital, isolated
from gmtracker.core.model.values.limits import MAX_COUNT, Refused

# For a kind of power whose action needs more than targets and dice: it asks, and returns the action completed.
PowerQuestions = Mapping[type[Power], Callable[[Asker, Any], Action]]


def _likeliest(ask: Asker, among: Sequence[Combatant], preferred: Sequence[str | None]) -> str:
    ids = [who.id for who in sorted(among, key=lambda who: (bool(ask.fight.hindrance(who)), who.side != "party"))]
    return next((who for who in preferred if who and who in ids), ids[0])


def _power_label(who: Combatant, power: Power) -> str:
    counter = find_named(who.sheet.counters, power.uses)
    name = isolated(power.name)
    return f"{name} ({counters.level(who, counter).left} left)" if counter else name


def _usual_targets(ask: Asker, actor: Combatant, power: Power) -> list[str]:
    fight = ask.fight
    if power.is_for_friends():
        if selected := [who for who in ask.selected if fight[who].side == actor.side]:
            return selected
        friends = [who for who in fight.present() if who.side == actor.side and not fight.is_dead(who)]
        friends.sort(key=lambda who: (not fight.is_down(who), who.id != actor.id))
        if isinstance(power, HealPower):
            friends.sort(key=lambda who: fight.health(who)[0] >= fight.health(who)[1])
        return [who.id for who in friends[: power.targets]]
    if selected := [who for who in ask.aimed_at if fight[who].side != actor.side]:
        return selected
    usual = targeting.usual_target(fight, actor)
    enemies = targeting.enemies_of(fight, actor)
    enemies.sort(key=lambda who: (who != usual, bool(fight[who].kept_from_acting())))
    return enemies[: power.targets]


def use_power_form(ask: Asker, actions: PowerActions, questions: PowerQuestions) -> Action:
    owners = [who for who in ask.fight.everyone() if who.sheet.powers]
    if not owners:
        raise Refused("Nobody here has a power or a potion. Edit a sheet to add one.")
    actor = ask.who("actor", "Who", _likeliest(ask, owners, (ask.subject, ask.turn, *ask.selected)), owners, span=2)
    powers: dict[str, Power] = {power.name: power for power in actor.sheet.powers}
    in_a_fight = ask.fight.is_unfinished()
    usual = min(
        powers.values(),
        key=lambda power: (bool(counters.if_too_few(actor, power.uses)), not in_a_fight and not power.is_for_friends()),
    )
    labels = {name: _power_label(actor, power) for name, power in powers.items()}
    power = powers[ask.choice("power", "Uses", labels, usual.name, scope=actor.id, span=4)]
    ask.remark("about the power", f"{capital(power.summary())}.")
    targets = ask.targets("On", default=_usual_targets(ask, actor, power), scope=f"{actor.id} {power.name}")
    use = use_power(actions, actor.id, power, [who.id for who in targets])
    if type(power) in questions:
        return replace(use, action=questions[type(power)](ask, use.action))
    return use


def counter_form(ask: Asker) -> Action:
    owners = [who for who in ask.fight.everyone() if who.sheet.counters]
    if not owners:
        raise Refused("Nobody here has a counter. Edit a sheet to add one.")
    who = ask.who("actor", "Who", _likeliest(ask, owners, (ask.subject, *ask.selected, ask.turn)), owners, span=2)
    labels = {each.name: f"{each.name} ({counters.level(who, each).left} / {each.full})" for each in who.sheet.counters}
    name = ask.choice("counter", "Counter", labels, scope=who.id)
    hint = "A negative number gives some back."
    return Spend(who.id, name, ask.number("amount", "Spend", 1, -MAX_COUNT, MAX_COUNT, hint=hint, span=2))


def free_dice_form(ask: Asker) -> Action:
    usual = tuple((text, text) for text in ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "2d6", "3d6"))
    dice = ask.dice("dice", "Dice", "d20", choices=usual, hint="Such as 2d6+1.", span=2)
    if dice and not parse_dice(dice).count:
        ask.problems.append(f"“{dice}” has no dice in it: write them like d6 or 2d6+1.")
    purpose = ask.text("purpose", "What for", optional=True)
    return RollDice(dice, ask.flag("secret", "In secret", hint="Players never see it."), purpose)
