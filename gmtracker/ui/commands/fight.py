"""The commands that run the fight: turns, the ruleset's forms, undo, and the end."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from gmtracker import rulesets
from gmtracker.core.actions.attacks import GroupAttack
from gmtracker.core.actions.edits import Restart
from gmtracker.core.actions.turn_order import EndFight, EndRound, NextTurn, Start
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.resolution import resolve
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.late_correction import amend_form
from gmtracker.core.model.limits import Refused
from gmtracker.core.model.shared_facts import RoundEnded
from gmtracker.core.shared_forms import forms_of
from gmtracker.ui.commands.command import Command, always
from gmtracker.ui.dialogs.question import Question

if TYPE_CHECKING:
    from gmtracker.ui.dialogs.action import FollowUp
    from gmtracker.ui.window import MainWindow

_MENUS = {
    "act": "Act",
    "effect": "Act",
    "hazard": "Act/Hazards and checks",
    "combatant": "Combatant",
    "aftermath": "Fight/After the fight",
    "encounter": "Fight",
}


class FightCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session

    def perform(self, action: Action) -> None:
        """At once if it can be; through a dialog if it needs the party's dice or the rules object."""
        fight, dice = self._session.fight, self._session.dice("party dice")
        resolution = resolve(fight, action, dice)
        if resolution.complete and not action.objections(fight):
            self._session.commit(action, resolution)
            return
        from gmtracker.ui.dialogs.action import ActionDialog

        ends_round = any(isinstance(fact, RoundEnded) for fact in resolution.facts)
        form = Form("", f"End of round {fight.round}" if ends_round else action.title(fight), lambda ask: action, "act")
        follow_ups: list[FollowUp] = [("Apply and begin the next round", "N", lambda _: None)] if ends_round else []
        self._window.dialogs.open(
            ActionDialog(self._window.dialogs.stage, self._session, form, dice=dice, follow_ups=follow_ups)
        )

    def open_form(self, form: Form, selected: Sequence[str] | None = None, subject: str | None = None) -> None:
        from gmtracker.ui.dialogs.action import ActionDialog

        window = self._window
        follow_ups: list[FollowUp] = []
        if form.key == "attack":
            follow_ups.append(
                (
                    "Apply and attack again",
                    "A",
                    lambda done: window.guard(partial(self.open_form, form, subject=getattr(done, "actor", None))),
                )
            )
        if form.takes_turn and not (form.in_aftermath and self._session.fight.phase == "ended"):
            follow_ups.append(("Apply and next turn", "N", lambda done: window.guard(partial(self._pass_after, done))))
        chosen = window.list.selected() if selected is None else selected
        window.dialogs.open(
            ActionDialog(
                self._window.dialogs.stage,
                self._session,
                form,
                chosen,
                subject or window.clicked,
                follow_ups=follow_ups,
            )
        )

    def _pass_after(self, done: Action) -> None:
        attackers = [attack.actor for attack in done.attacks] if isinstance(done, GroupAttack) else []
        self.perform(NextTurn(tuple(attackers)))

    def _move_on(self, action: Action) -> None:
        if self._session.fight.phase != "ended":
            self.perform(action)
            return
        message = "This fight has been ended. Passing the turn takes it up again."
        answers = [("Go on fighting", partial(self.perform, action))]
        self._window.dialogs.open(Question("Go on with the fight?", message, answers, safe=True))

    def amend(self) -> None:
        if (entry := self._window.log.selected_entry()) < 0:
            self._window.log.setFocus()
            raise Refused("Select the blow in the log first, with the arrow keys or the mouse.")
        self.open_form(amend_form(self._session.history, entry))

    def end_fight(self) -> None:
        fight = self._session.fight
        if fight.phase != "ended" and {who.side for who in targeting.standing(fight)} >= {"party", "foes"}:
            message = "Both sides are still standing. Ending the fight writes the party, as it is now, to its record."
            self._window.dialogs.open(Question("End the fight?", message, [("End it", self._open_aftermath)]))
        else:
            self._open_aftermath()

    def _open_aftermath(self) -> None:
        from gmtracker.ui.dialogs.aftermath import Aftermath

        if self._session.fight.phase != "ended":
            self.perform(EndFight())
        else:
            self._session.update_record()
        window = self._window
        window.dialogs.open(
            Aftermath(
                self._session, self.open_form, partial(window.files.print_summary, "aftermath"), self.force_record
            )
        )

    def force_record(self) -> None:
        message = "The record's version may be from a later fight. What it holds of these characters will be lost."
        overwrite = partial(self._session.update_record, force=True)
        self._window.dialogs.open(
            Question("Overwrite the party's record?", message, [("Overwrite", overwrite)], safe=True)
        )

    def commands(self) -> list[Command]:
        session, has_combatants = self._session, self._session.has_combatants
        found = [
            Command(
                "undo",
                "Undo",
                "Edit",
                session.undo,
                "Ctrl+Z",
                lambda: session.history.done,
                repeats=True,
                detail=lambda: "".join(e.title for e in session.history.done[-1:]),
            ),
            Command(
                "redo",
                "Redo",
                "Edit",
                session.redo,
                "Ctrl+Shift+Z | Ctrl+Y",
                lambda: session.history.undone,
                repeats=True,
                detail=lambda: "".join(e.title for e in session.history.undone[-1:]),
            ),
            Command(
                "amend", "Give back or move a logged blow…", "Edit", self.amend, "M", has_combatants, starts_group=True
            ),
            Command(
                "next_turn", "Next turn", "Fight", partial(self._move_on, NextTurn()), "N", has_combatants, toolbar=True
            ),
            Command(
                "end_round", "End the round", "Fight", partial(self._move_on, EndRound()), "Shift+N", has_combatants
            ),
        ]
        group = ""
        forms = sorted(forms_of(rulesets.of(session.fight.rules)), key=lambda form: list(_MENUS).index(form.menu))
        for form in forms:
            enabled = has_combatants if form.key not in ("note", "rename", "options") else always
            new_group, group = form.menu != group and "/" not in _MENUS[form.menu], form.menu
            run = partial(self.open_form, form)
            found.append(
                Command(
                    form.key,
                    f"{form.title}…",
                    _MENUS[form.menu],
                    run,
                    form.shortcut,
                    enabled,
                    toolbar=form.toolbar,
                    starts_group=new_group,
                )
            )
        return [
            *found,
            Command(
                "roll_for_others",
                "Roll for others than the party at a round's end",
                "Fight",
                lambda: session.prefer(roll_for_others=not session.settings.roll_for_others),
                checked=lambda: session.settings.roll_for_others,
            ),
            Command(
                "start",
                "Start the fight",
                "Fight",
                partial(self.perform, Start()),
                "",
                lambda: has_combatants() and session.fight.phase == "setup",
                starts_group=True,
            ),
            Command("end_fight", "End fight, and aftermath…", "Fight", self.end_fight, "Ctrl+E", has_combatants),
            Command(
                "restart",
                "Restart from the set-up",
                "Fight",
                lambda: self.perform(Restart(session.history.setup())),
                "",
                lambda: session.fight.phase != "setup",
            ),
        ]
