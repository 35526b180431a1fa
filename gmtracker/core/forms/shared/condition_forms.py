"""Asking for tags and for a condition, and the forms that put one on and clear it."""

from collections.abc import Sequence
from typing import Any

from gmtracker.core.actions.condition_actions import AddCondition, ClearCondition
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.effects.catalogue import catalogue_of
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.targets import for_each
from gmtracker.core.model.effects import LASTING, Condition, Expiry
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.values.limits import MAX_SCORE, Refused

_LENGTHS = {"cleared": "Until cleared", "rounds": "For some rounds", "roll": "Until a roll at a round's end"}
_OR_MORE = {True: "or more", False: "or less"}
_NOT_LISTED = "Not a known condition: it does only what you set below. The arrow keys pick from the list."
_ASKED_FIRST = ("name", "changes", "rounds", "until", "lasting")


def ask_tags(ask: Asker) -> tuple[str, ...]:
    """The tags of some damage. They are asked for only where they matter to someone in the fight."""
    tags = {
        tag: None
        for who in ask.fight.everyone()
        for effect in who.effects()
        for tag in (*effect.resists, *effect.vulnerable, *effect.unless, *effect.immune)
    }
    if not tags:
        return ()
    return ask.words("tags", "Tags, such as fire", choices=tuple((tag, tag) for tag in tags), blank="none", span=3)


def _length_of(condition: Condition) -> str:
    if condition.rounds:
        return "rounds"
    return "roll" if condition.until else "cleared"


def _ask_length(ask: Asker, usual: Condition) -> dict[str, Any]:
    length = ask.choice("length", "Lasts", _LENGTHS, _length_of(usual), new_row=True)
    values: dict[str, Any] = {}
    if length == "rounds":
        values["rounds"] = ask.number("rounds", "Rounds", usual.rounds or 1, 1, MAX_SCORE)
    if length == "roll":
        until = usual.until or Expiry("2d6")
        dice = ask.dice("dice", "Dice", until.dice)
        number = ask.number("number", "Ends on", until.number, -MAX_SCORE, MAX_SCORE)
        or_more = ask.choice("or_more", "Or", _OR_MORE, until.or_more)
        values["until"] = Expiry(dice, number, or_more) if dice else None
    elif length == _length_of(usual):
        values["until"] = usual.until  # one that is timed may end sooner, by a roll
    values["lasting"] = ask.flag("lasting", LASTING, usual.lasting or ask.fight.phase == "camp", span=3)
    return values


def _ask_effects(ask: Asker, usual: Condition) -> dict[str, Any]:
    fields = [field for field in fields_of(Condition) if field.name not in _ASKED_FIRST]
    values = {field.name: getattr(usual, field.name) for field in fields}
    if not ask.flag("more", "Show all that it can do", new_row=True, span=3):
        return values
    for field in fields:
        name, label, default = f"effect {field.name}", field.label, values[field.name]
        if field.kind == "flag":
            values[field.name] = ask.flag(name, label, default)
        elif field.kind == "words":
            values[field.name] = ask.words(name, label, default, blank="none")
        elif field.kind == "code":
            values[field.name] = ask.dice(name, label, default, optional=True, blank="none", span=2)
        else:
            values[field.name] = ask.text(name, label, default, optional=True, high=field.high, span=field.span)
    return values


def listed_conditions(rules: AnyRules, own: Sequence[Condition]) -> list[Condition]:
    """The GM's own take the place of ready-made ones of the same name."""
    by_name = {each.name.casefold(): each for each in (*catalogue_of(rules).conditions, *own)}
    return [by_name[name] for name in sorted(by_name)]


def _ask_name(ask: Asker, field: str, label: str, optional: bool) -> tuple[str, Condition | None]:
    """The name, and the listed condition that has it."""
    listed = listed_conditions(ask.fight.rules, ask.library_conditions())
    meanings = {each.name: each.explained(ask.fight.rules.scores) for each in listed}
    names = dict.fromkeys([*meanings, *(held.name for who in ask.fight.everyone() for held in who.conditions)])
    typed = str(ask.answer(field) or "")
    usual = next((each for each in listed if each.name.casefold() == typed.strip().casefold()), None)
    hint = _NOT_LISTED if typed.strip() else ""
    name = ask.text(
        field,
        label,
        kind="search",
        choices=tuple((name, name) for name in names),
        meanings=meanings,
        hint=meanings[usual.name] if usual else hint,
        optional=optional,
        blank="none" if optional else "Search, and pick with Down; or type any name",
        span=6 if typed or not optional else 3,
    )
    return name, usual


def ask_condition(ask: Asker, field: str, label: str, optional: bool = False) -> Condition | None:
    """A listed name fills in what it does, all of which the GM can change."""
    name, usual = _ask_name(ask, field, label, optional)
    if optional and not name:
        return None
    usual = usual or Condition(name)
    values = _ask_length(ask, usual)
    prefix = "change " if optional else ""  # the form around it may have a `damage` of its own
    ask.heading("Score changes while it lasts")
    changes = {
        key: ask.number(prefix + key, title, usual.changes.get(key, 0), -MAX_SCORE, MAX_SCORE)
        for key, title in ask.fight.rules.scores.items()
    }
    values |= _ask_effects(ask, usual)
    if name.casefold() in ask.fight.rules.conditions and values["meaning"] == usual.meaning:
        values["meaning"] = ""  # the rules give it
    return Condition(name, {key: by for key, by in changes.items() if by}, **values)


def ask_inflicts(ask: Asker) -> Condition | None:
    return ask_condition(ask, "condition", "Leaves the condition", optional=True)


def condition_form(ask: Asker) -> Action:
    condition = ask_condition(ask, "name", "Condition")
    assert condition
    is_kept = any(own.name.casefold() == condition.name.casefold() for own in ask.library_conditions())
    if ask.flag("keep", "Replace it in my library" if is_kept else "Keep it in my library", span=3):
        ask.to_keep.append(condition)
    return for_each("Condition on", ask.targets(), lambda who: AddCondition(who, condition))


def clear_form(ask: Asker) -> Action:
    bearers = [who for who in ask.fight.everyone() if who.conditions]
    if not bearers:
        raise Refused("Nobody has a condition.")
    bearers.sort(key=lambda who: who.id not in (ask.selected or (ask.fight.turn,)))
    name = ask.choice("name", "Condition", {held.name: held.name for who in bearers for held in who.conditions}, span=3)
    among = [who for who in bearers if who.has(name)]
    default = [who.id for who in among if who.id in ask.selected] or [among[0].id]
    return for_each("Clear", ask.targets("From", among, default, scope=name), lambda who: ClearCondition(who, name))
