"""The commands that run the fight: turns, the ruleset's forms, undo, and the end."""

from collections.abc import Callable, Sequence
from functools import partial

from gmtracker import rulesets
from gmtracker.core.actions.edits import Restart
from gmtracker.core.actions.turn_order import EndFight, EndRound, NextTurn, Start
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.late_correction import amend_form
from gmtracker.core.model.entry import Entry
from gmtracker.core.model.limits import Refused
from gmtracker.core.shared_forms import forms_of
from gmtracker.session import turn_flow
from gmtracker.ui.command import Command, always
from gmtracker.ui.commands.context import CommandContext
from gmtracker.ui.dialogs.question import Question

_MENUS = {
    "act": "Act",
    "effect": "Act",
    "hazard": "Act/Hazards and checks",
    "combatant": "Combatant",
    "aftermath": "Fight/After the fight",
    "encounter": "Fight",
}


def _last_title(entries: Sequence[Entry]) -> str:
    return entries[-1].title if entries else ""


class FightCommands:
    def __init__(self, context: CommandContext, print_aftermath: Callable[[], None]) -> None:
        self._session, self._dialogs = context.session, context.dialogs
        self._selection, self._runner = context.selection, context.runner
        self._print_aftermath = print_aftermath

    def _pass_turn(self, action: Action) -> None:
        if self._session.fight.phase != "ended":
            self._runner.perform(action)
            return
        message = "This fight has been ended. Passing the turn takes it up again."
        answers = [("Go on fighting", partial(self._runner.perform, action))]
        self._dialogs.open(Question("Go on with the fight?", message, answers, safe=True))

    def amend(self) -> None:
        entry = self._selection.log_entry()
        if entry is None:
            self._selection.focus_log()
            raise Refused("Select the blow in the log first, with the arrow keys or the mouse.")
        self._runner.open_form(amend_form(self._session.history, entry))

    def end_fight(self) -> None:
        if turn_flow.is_undecided(self._session.fight):
            message = "Both sides are still standing. Ending the fight writes the party, as it is now, to its record."
            self._dialogs.open(Question("End the fight?", message, [("End it", self._open_aftermath)]))
        else:
            self._open_aftermath()

    def _open_aftermath(self) -> None:
        from gmtracker.ui.dialogs.actions.aftermath import Aftermath

        if self._session.fight.phase != "ended":
            self._runner.perform(EndFight())
        else:
            self._session.update_record()
        self._dialogs.open(
            Aftermath(self._session, self._runner.open_form, self._print_aftermath, self.overwrite_record)
        )

    def overwrite_record(self) -> None:
        message = "The record's version may be from a later fight. What it holds of these characters will be lost."
        overwrite = partial(self._session.update_record, force=True)
        self._dialogs.open(Question("Overwrite the party's record?", message, [("Overwrite", overwrite)], safe=True))

    def _form_commands(self) -> list[Command]:
        forms = sorted(forms_of(rulesets.of(self._session.fight.rules)), key=lambda form: list(_MENUS).index(form.menu))
        commands = []
        previous_menu = ""
        for form in forms:
            menu = _MENUS[form.menu]
            commands.append(
                Command(
                    form.key,
                    f"{form.title}…",
                    menu,
                    partial(self._runner.open_form, form),
                    form.shortcut,
                    always if form.key in ("note", "rename", "options") else self._session.has_combatants,
                    toolbar=form.toolbar,
                    starts_group=form.menu != previous_menu and "/" not in menu,
                )
            )
            previous_menu = form.menu
        return commands

    def commands(self) -> list[Command]:
        session, has_combatants = self._session, self._session.has_combatants
        return [
            Command(
                "undo",
                "Undo",
                "Edit",
                session.undo,
                "Ctrl+Z",
                lambda: session.history.done,
                repeats=True,
                detail=lambda: _last_title(session.history.done),
            ),
            Command(
                "redo",
                "Redo",
                "Edit",
                session.redo,
                "Ctrl+Shift+Z | Ctrl+Y",
                lambda: session.history.undone,
                repeats=True,
                detail=lambda: _last_title(session.history.undone),
            ),
            Command(
                "amend", "Give back or move a logged blow…", "Edit", self.amend, "M", has_combatants, starts_group=True
            ),
            Command(
                "next_turn",
                "Next turn",
                "Fight",
                partial(self._pass_turn, NextTurn()),
                "N",
                has_combatants,
                toolbar=True,
            ),
            Command(
                "end_round", "End the round", "Fight", partial(self._pass_turn, EndRound()), "Shift+N", has_combatants
            ),
            *self._form_commands(),
            Command(
                "roll_for_others",
                "Roll for others than the party at a round's end",
                "Fight",
                lambda: session.update_settings(roll_for_others=not session.settings.roll_for_others),
                checked=lambda: session.settings.roll_for_others,
            ),
            Command(
                "start",
                "Start the fight",
                "Fight",
                partial(self._runner.perform, Start()),
                "",
                lambda: has_combatants() and session.fight.phase == "setup",
                starts_group=True,
            ),
            Command("end_fight", "End fight, and aftermath…", "Fight", self.end_fight, "Ctrl+E", has_combatants),
            Command(
                "restart",
                "Restart from the set-up",
                "Fight",
                lambda: self._runner.perform(Restart(session.history.setup())),
                "",
                lambda: session.fight.phase != "setup",
            ),
        ]
