"""The forms for the encounter as a whole."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from gmtracker.core.actions import edits
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.presets import preset_of
from gmtracker.core.model.values.limits import MAX_NOTES
from gmtracker.core.text import rule_options
from gmtracker.core.text.display import AnyDisplay


def _as_answered(ask: Asker) -> tuple[Any, str]:
    """The options as the GM has set them so far, and the scope of their next answers.

    Each pick of a preset begins a new scope, so that it overrides the answers given before it.
    """
    rules, options = ask.fight.rules, ask.fight.options
    presets = {preset.key: preset for preset in rules.presets}
    for scope in map(str, count()):
        answers = {field.name: ask.answer(field.name, scope) for field in fields_of(rules.options_type)}
        options = replace(options, **{name: value for name, value in answers.items() if value is not None})
        picked = ask.answer("preset", scope)
        if picked is None:
            break
        if picked in presets:
            options = presets[picked].applied_to(options)
    return options, scope


def _ask_preset(ask: Asker, options: Any, scope: str) -> str:
    """Returns a line on what the options come to."""
    rules = ask.fight.rules
    titles, preset = {each.key: each.title for each in rules.presets}, preset_of(rules.presets, options)
    if preset:
        ask.choice("preset", "Preset", titles, preset.key, scope=scope)
        return preset.meaning
    ask.choice("preset", "Preset", {"": rule_options.CUSTOM, **titles}, scope=scope)
    nearest, *others = rule_options.options_in_brief(rules, options)
    return f"{nearest}, with these changes. {'; '.join(others)}."


def options_form(ask: Asker, display: AnyDisplay) -> Action:
    fight, chosen = ask.fight, {}
    options, scope = _as_answered(ask)
    summary = _ask_preset(ask, options, scope) if fight.rules.presets else ""
    warning = rule_options.whom_it_would_alter(fight, options, display)
    if warning or summary:  # beside the preset, so that the switches stay where they are
        ask.ask(Field("summary", warning or summary, "warning" if warning else "remark", span=4 if summary else 6))

    for heading, fields in rule_options.grouped_fields(fight.rules).items():
        if heading:
            ask.heading(heading)
        for field in fields:
            usual = getattr(options, field.name)
            chosen[field.name] = ask.ask(replace(field, default=usual, scope=scope, span=2 if heading else 3))
    return edits.SetOptions(replace(options, **chosen))


def note_form(ask: Asker) -> Action:
    return edits.Note(ask.text("text", "Text", high=MAX_NOTES, span=6, hint="Players never see it."))


def rename_form(ask: Asker) -> Action:
    fight = ask.fight
    if fight.phase == "camp":
        return edits.Retitle(fight.title, ask.text("party", "Party", fight.party, span=6))
    title = ask.text("title", "Title", fight.title, span=6)
    party = ask.text("party", "Party", fight.party, hint="In a campaign, this renames the campaign.", span=6)
    hint = "Players never see them."
    notes = ask.text("notes", "Notes", fight.notes, kind="notes", high=MAX_NOTES, optional=True, hint=hint, span=6)
    return edits.Retitle(title, party, notes)
