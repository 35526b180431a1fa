"""The forms that every ruleset has."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from gmtracker.core import actions, edits, targeting, turn_actions
from gmtracker.core.encounter import LASTING, SIDES, Combatant, Condition, Encounter, Expiry
from gmtracker.core.fields import fields_of
from gmtracker.core.forms import Asker, Form
from gmtracker.core.limits import MAX_INITIATIVE, MAX_NOTES, MAX_SCORE, Refused
from gmtracker.core.naming import split_number
from gmtracker.core.ruleset import Ruleset
from gmtracker.core.step import Action, Batch, together


def for_each(verb: str, targets: Sequence[Combatant], make: Callable[[str], Action]) -> Action:
    return together(f"{verb} {len(targets)} combatants", [make(who.id) for who in targets])


def _damage(ask: Asker) -> Action:
    amount = ask.dice("amount", "Damage", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    return for_each("Damage", ask.targets(), lambda who: actions.Damage(who, amount))


def _can_be_healed(fight: Encounter, who: Combatant) -> bool:
    current, full = fight.rules.health(who)
    return current < full and fight.rules.status(who) != "dead"


def _heal(ask: Asker) -> Action:
    amount = ask.dice("amount", "Healing", hint="A number, or dice such as 2d6, rolled for each.", span=3)
    spell = bool(ask.fight.rules.spell_healing) and ask.flag("spell", ask.fight.rules.spell_healing, span=3)
    wounded = None
    if ask.fight.phase == "ended" and not ask.selected:
        wounded = [who.id for who in ask.fight.everyone() if who.side == "party" and _can_be_healed(ask.fight, who)]
    return for_each("Heal", ask.targets(default=wounded), lambda who: actions.Heal(who, amount, spell))


def _condition(ask: Asker) -> Action:
    rules = ask.fight.rules
    held = [condition.name for who in ask.fight.everyone() for condition in who.conditions]
    suggestions = tuple((name, name) for name in dict.fromkeys([*rules.conditions, *held]))
    name = ask.text("name", "Condition", choices=suggestions, meanings=dict(rules.conditions), span=3)
    lengths = {"cleared": "Until cleared", "rounds": "For some rounds", "roll": "Until a roll at a round's end"}
    length = ask.choice("length", "Lasts", lengths, span=3)
    rounds = ask.number("rounds", "Rounds", 1, 1, MAX_SCORE) if length == "rounds" else None
    until = None
    if length == "roll":
        dice = ask.dice("dice", "Dice", "2d6")
        number = ask.number("number", "Ends on", 12, -MAX_SCORE, MAX_SCORE)
        or_more = ask.choice("or_more", "Or", {True: "or more", False: "or less"})
        until = Expiry(dice, number, or_more) if dice else None
    lasting = ask.flag("lasting", LASTING, span=6)
    ask.heading("Score changes while it lasts")
    changes = {key: ask.number(key, label, 0, -MAX_SCORE, MAX_SCORE, span=2) for key, label in rules.scores.items()}
    condition = Condition(name, {key: by for key, by in changes.items() if by}, until=until, lasting=lasting)
    return for_each("Condition on", ask.targets(), lambda who: actions.AddCondition(who, condition, rounds))


def _clear(ask: Asker) -> Action:
    bearers = [who for who in ask.fight.everyone() if who.conditions]
    if not bearers:
        raise Refused("Nobody has a condition.")
    bearers.sort(key=lambda who: who.id not in (ask.selected or (ask.fight.turn,)))
    name = ask.choice("name", "Condition", {held.name: held.name for who in bearers for held in who.conditions}, span=3)
    among = [who for who in bearers if who.has(name)]
    default = [who.id for who in among if who.id in ask.selected] or [among[0].id]
    return for_each(
        "Clear", ask.targets("From", among, default, scope=name), lambda who: actions.ClearCondition(who, name)
    )


def _group_attack(ask: Asker) -> Action:
    fight = ask.fight
    able = [who for who in targeting.standing(fight) if not fight.rules.hindrance(who)]
    side = fight[fight.turn].side if fight.turn else "foes"
    to_come = fight.order[fight.order.index(fight.turn) :] if fight.turn else fight.order
    default = (
        ask.selected if len(ask.selected) > 1 else [who.id for who in able if who.side == side and who.id in to_come]
    )
    attack = next(form for form in fight.rules.forms if form.key == "attack")
    attacks: list[actions.Strike] = []
    for actor in ask.targets("Attackers, each with their last weapon", able, default):
        target = targeting.ask_target(ask, actor, f"target {actor.id}", f"{actor.name} attacks", span=2)
        try:
            strike = attack.fill(Asker(fight, subject=actor.id, answers={("target", actor.id): target.id}))
        except Refused as refusal:
            ask.problems.append(str(refusal))
        else:
            assert isinstance(strike, actions.Strike)
            attacks.append(strike)
    return actions.GroupAttack(tuple(attacks))


def _delay(ask: Asker) -> Action:
    fight = ask.fight
    later = fight.order[fight.order.index(fight.turn) + 1 :] if fight.turn else ()
    if not fight.turn or not later:
        raise Refused("Nobody is still to come this round, so there is nobody to wait for.")
    label = f"{fight[fight.turn].name} waits until after"
    return turn_actions.Delay(ask.who("after", label, None, map(fight.__getitem__, later), span=6).id)


def _engage(ask: Asker) -> Action:
    actors = ask.targets(among=ask.fight.present())
    foes = ask.labels(who for who in ask.fight.present() if who not in actors)
    usual = targeting.usual_target(ask.fight, actors[0]) if actors else None
    foe = ask.choice("foe", "Fights", {**foes, "": "Nobody"}, usual if usual in foes else "", span=6)
    return for_each("Set the foe of", actors, lambda who: actions.Engage(who, foe or None))


def _side(ask: Asker) -> Action:
    first = ask.selected[0] if ask.selected else ask.fight.turn
    opposite = "foes" if first and ask.fight[first].side == "party" else "party"
    side = ask.choice("side", "New side", SIDES, opposite, kind="buttons", span=6)
    return for_each("Change the side of", ask.targets(), lambda who: edits.ChangeSide(who, side))


def _enter(ask: Asker) -> Action:
    away = [who for who in ask.fight.everyone() if who.presence != "present"]
    if not away:
        raise Refused("Nobody is off the scene.")
    selected = [who.id for who in away if who.id in ask.selected]
    default = selected or [who.id for who in away if who.presence == "reserve"]
    return turn_actions.Enter(tuple(who.id for who in ask.targets(among=away, default=default)))


def _correct(ask: Asker) -> Action:
    who = ask.chosen()
    kept = {"killed": ask.flag("killed", "Declared dead", who.killed, scope=who.id, span=3)}
    state = ask.fight.rules.correct(ask, who)
    if ask.fight.rules.initiative_roll and who.initiative is not None:
        initiative = ask.number(
            "initiative", "Initiative", who.initiative, -MAX_INITIATIVE, MAX_INITIATIVE, scope=who.id, span=2
        )
        return edits.Correct(who.id, {**kept, "state": state, "initiative": initiative})
    return edits.Correct(who.id, {**kept, "state": state})


def _revive(ask: Asker) -> Action:
    rules = ask.fight.rules
    dead = [who for who in ask.fight.everyone() if rules.status(who) == "dead"]
    if not dead:
        raise Refused("Nobody is dead.")
    who = ask.chosen(among=dead)
    return Batch(
        f"Revive {who.name}", (edits.Correct(who.id, {"state": rules.barely_alive(who)}), actions.Revive(who.id))
    )


def _initiative(ask: Asker) -> Action:
    fight = ask.fight
    assert fight.rules.initiative_roll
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
        blank = str(replace(fight.rules.initiative_roll.dice, flat=fight.rules.initiative_roll.bonus(first)[1]))
        default = first.initiative if mode == "correct" else None
        total = ask.optional_number(
            first.id, label, -MAX_INITIATIVE, MAX_INITIATIVE, default=default, blank=blank, scope=mode
        )
        if total is None:
            rolled.append(tuple(who.id for who in group))
        else:
            typed |= {who.id: total for who in group}
    return turn_actions.SetInitiative(typed, tuple(rolled))


def _options(ask: Asker) -> Action:
    options = ask.fight.options
    chosen = {
        field.name: ask.ask(replace(field, default=getattr(options, field.name), span=3))
        for field in fields_of(type(options))
    }
    return edits.SetOptions(replace(options, **chosen))


def _note(ask: Asker) -> Action:
    return edits.Note(ask.text("text", "Your line", high=MAX_NOTES, span=6, hint="Players never see it."))


def _rename(ask: Asker) -> Action:
    title = ask.text("title", "Title", ask.fight.title, span=6)
    hint = "Ending the fight brings the record of this party up to date."
    return edits.Retitle(title, ask.text("party", "Party", ask.fight.party, hint=hint, span=6))


def _kill(ask: Asker) -> Action:
    return for_each("Kill", ask.targets(), actions.Kill)


def forms_of(rules: Ruleset) -> list[Form]:
    """The ruleset's own forms and the shared ones."""
    forms = [
        *rules.forms,
        Form("group_attack", "Attack with several", _group_attack, "act", "G", takes_turn=True),
        Form("delay", "Delay", _delay, "act", "W", asks_for="party dice", starts_in="after"),
        Form("engage", "Set foe", _engage, "act", "F", starts_in="foe"),
        Form("damage", "Damage", _damage, "effect", "D", toolbar=True, starts_in="amount"),
        Form("heal", "Heal", _heal, "effect", "H", in_aftermath=True, starts_in="amount"),
        Form("condition", "Condition", _condition, "effect", "O", starts_in="name"),
        Form("clear", "Clear a condition", _clear, "effect", "Shift+O", in_aftermath=True, starts_in="name"),
        Form("correct", "Correct", _correct, "combatant", "Shift+E", starts_in="lost"),
        Form("side", "Change sides", _side, "combatant"),
        Form("enter", "Bring in", _enter, "combatant", "Shift+V"),
        Form("kill", "Declare dead", _kill, "combatant"),
        Form("revive", "Take back a death", _revive, "combatant"),
        Form("note", "Write in the log", _note, "encounter", "L", starts_in="text"),
        Form("rename", "Title and party", _rename, "encounter", starts_in="title"),
    ]
    if rules.initiative_roll:
        forms.append(Form("initiative", "Initiative", _initiative, "encounter", "I", toolbar=True, asks_for="totals"))
    if fields_of(rules.options_type):
        first = fields_of(rules.options_type)[0].name
        forms.append(Form("options", "Rule options", _options, "encounter", "Ctrl+,", starts_in=first))
    return forms
