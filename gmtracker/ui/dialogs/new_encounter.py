"""A new encounter: its title, its ruleset and the party that comes into it."""

from collections.abc import Callable
from typing import Any

from gmtracker import rulesets
from gmtracker.core.actions.scene import Add
from gmtracker.core.engine.resolution import resolve
from gmtracker.core.engine.step import Encounter, new_encounter
from gmtracker.core.forms.asker import Answers, Asker
from gmtracker.core.model.encounter import DEFAULT_PARTY, DEFAULT_TITLE
from gmtracker.core.model.fields import Field
from gmtracker.core.model.limits import Refused
from gmtracker.session.session import Session
from gmtracker.storage import parties
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.forms.field_grid import FieldGrid


def _usual_party(current: str, known: list[str]) -> str:
    if current in known:
        return current
    return known[0] if known else DEFAULT_PARTY


class NewEncounter(Dialog):
    def __init__(self, session: Session, begin: Callable[[Encounter], None]) -> None:
        super().__init__("New encounter")
        self._session, self._begin = session, begin
        self._answers: Answers = {}
        self.grid = FieldGrid(self._answered)
        self.body.addWidget(self.grid)
        self.add_button("Create", self._finish, "Enter")
        self._fill()

    def _answered(self, field: Field, value: Any) -> None:
        self._answers[field.name, field.scope] = value
        self._fill()

    def _fill(self) -> tuple[Encounter, list[str]]:
        session, ask = self._session, Asker(self._session.fight, answers=self._answers)
        title = ask.text("title", "Title", optional=True, blank=DEFAULT_TITLE, span=6) or DEFAULT_TITLE
        titles = {rules.id: rules.title for rules in rulesets.all_rules()}
        rules = rulesets.find(ask.choice("ruleset", "Ruleset", titles, session.fight.rules.id, span=3))
        known, members = [], []
        try:
            known = parties.names(rules)
            usual = _usual_party(session.fight.party, known)
            hint = "Type a new name to start another party." if known else "Ending a fight starts its record."
            party = ask.text(
                "party",
                "Party",
                usual,
                choices=tuple(zip(known, known, strict=True)),
                hint=hint,
                scope=rules.id,
                span=3,
            )
            members = parties.living(rules, party)
        except Refused as refusal:  # a fight can still be run without the library
            party = DEFAULT_PARTY
            ask.remark("library", str(refusal))
        fight = new_encounter(rules, title=title, party=party, options=session.settings.options_for(rules))
        names = ", ".join(who.name for who in members)
        if members and ask.flag("bring", "Bring them in from the record", True, hint=names, span=6):
            rest_question = rulesets.of(rules).forms.rest_question
            rested = ask.flag("rested", rest_question, True, span=6) if rest_question else False
            joining = tuple(parties.for_next_fight(rules, who, rested) for who in members)
            fight = resolve(fight, Add(joining), session.random).fight

        self.grid.show_fields(ask.fields)
        return fight, ask.problems

    def _finish(self) -> None:
        fight, problems = self._fill()
        if problems:
            raise Refused(problems[0])
        self.accept()
        self._begin(fight)
