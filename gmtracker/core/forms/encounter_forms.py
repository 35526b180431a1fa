"""The forms for the encounter as a whole."""

from msgspec.structs import replace

from gmtracker.core.actions import edits
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.limits import MAX_NOTES


def options_form(ask: Asker) -> Action:
    options = ask.fight.options
    chosen = {
        field.name: ask.ask(replace(field, default=getattr(options, field.name), span=3))
        for field in fields_of(type(options))
    }
    return edits.SetOptions(replace(options, **chosen))


def note_form(ask: Asker) -> Action:
    return edits.Note(ask.text("text", "Your line", high=MAX_NOTES, span=6, hint="Players never see it."))


def rename_form(ask: Asker) -> Action:
    fight = ask.fight
    if fight.phase == "camp":
        return edits.Retitle(fight.title, ask.text("party", "Party", fight.party, span=6))
    title = ask.text("title", "Title", fight.title, span=6)
    party = ask.text("party", "Party", fight.party, hint="In a campaign, this renames the campaign.", span=6)
    hint = "Players never see them."
    notes = ask.text("notes", "Notes", fight.notes, kind="notes", high=MAX_NOTES, optional=True, hint=hint, span=6)
    return edits.Retitle(title, party, notes)
