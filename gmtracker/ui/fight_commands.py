"""The commands that run the fight: turns, the ruleset's forms, undo, and the end."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from gmtracker.core import amendments, targeting
from gmtracker.core.actions import GroupAttack
from gmtracker.core.edits import Restart
from gmtracker.core.forms import Form
from gmtracker.core.limits import Refused
from gmtracker.core.resolution import resolve
from gmtracker.core.shared_forms import forms_of
from gmtracker.core.step import Action
from gmtracker.core.turn_actions import EndFight, EndRound, NextTurn, Start
from gmtracker.ui.commands import Command, always
from gmtracker.ui.dialogs.question import Question

if TYPE_CHECKING:
    from gmtracker.ui.dialogs.action import Sequel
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
        self._window, self._desk = window, window.desk

    def perform(self, action: Action) -> None:
        """At once if it can be; through a dialog if it needs the party's dice or the rules object."""
        fight, dice = self._desk.fight, self._desk.dice("party dice")
        resolution = resolve(fight, action, dice)
        if resolution.complete and not action.objections(fight):
            self._desk.commit(action, resolution)
            return
        from gmtracker.ui.dialogs.action import ActionDialog

        ends_round = any(fact.kind == "round_ends" for fact in resolution.facts)
        form = Form("", f"End of round {fight.round}" if ends_round else action.title(fight), lambda ask: action, "act")
        sequels: list[Sequel] = [("Apply and begin the next round", "N", lambda _: None)] if ends_round else []
        self._window.dialogs.open(
            ActionDialog(self._window.dialogs.stage, self._desk, form, dice=dice, sequels=sequels)
        )

    def open_form(self, form: Form, selected: Sequence[str] | None = None, subject: str | None = None) -> None:
        from gmtracker.ui.dialogs.action import ActionDialog

        window = self._window
        sequels: list[Sequel] = []
        if form.key == "attack":
            sequels.append(
                (
                    "Apply and attack again",
                    "A",
                    lambda done: window.guard(partial(self.open_form, form, subject=getattr(done, "actor", None))),
                )
            )
        if form.takes_turn and not (form.in_aftermath and self._desk.fight.phase == "ended"):
            sequels.append(("Apply and next turn", "N", lambda done: window.guard(partial(self._pass_after, done))))
        chosen = window.list.selected() if selected is None else selected
        window.dialogs.open(
            ActionDialog(
                self._window.dialogs.stage, self._desk, form, chosen, subject or window.clicked, sequels=sequels
            )
        )

    def _pass_after(self, done: Action) -> None:
        attackers = [attack.actor for attack in done.attacks] if isinstance(done, GroupAttack) else []
        self.perform(NextTurn(tuple(attackers)))

    def _move_on(self, action: Action) -> None:
        if self._desk.fight.phase != "ended":
            self.perform(action)
            return
        message = "This fight has been ended. Passing the turn takes it up again."
        answers = [("Go on fighting", partial(self.perform, action))]
        self._window.dialogs.open(Question("Go on with the fight?", message, answers, safe=True))

    def amend(self) -> None:
        if (entry := self._window.log.selected_entry()) < 0:
            self._window.log.setFocus()
            raise Refused("Select the blow in the log first, with the arrow keys or the mouse.")
        self.open_form(amendments.amend_form(self._desk.history, entry))

    def end_fight(self) -> None:
        fight = self._desk.fight
        if fight.phase != "ended" and {who.side for who in targeting.standing(fight)} >= {"party", "foes"}:
            message = "Both sides are still standing. Ending the fight writes the party, as it is now, to its record."
            self._window.dialogs.open(Question("End the fight?", message, [("End it", self._open_aftermath)]))
        else:
            self._open_aftermath()

    def _open_aftermath(self) -> None:
        from gmtracker.ui.dialogs.aftermath import Aftermath

        if self._desk.fight.phase != "ended":
            self.perform(EndFight())
        else:
            self._desk.update_record()
        window = self._window
        window.dialogs.open(
            Aftermath(self._desk, self.open_form, partial(window.files.print_summary, "aftermath"), self.force_record)
        )

    def force_record(self) -> None:
        message = "The record's version may be from a later fight. What it holds of these characters will be lost."
        overwrite = partial(self._desk.update_record, force=True)
        self._window.dialogs.open(
            Question("Overwrite the party's record?", message, [("Overwrite", overwrite)], safe=True)
        )

    def commands(self) -> list[Command]:
        desk, peopled = self._desk, self._desk.peopled
        found = [
            Command(
                "undo",
                "Undo",
                "Edit",
                desk.undo,
                "Ctrl+Z",
                lambda: desk.history.done,
                repeats=True,
                detail=lambda: "".join(e.title for e in desk.history.done[-1:]),
            ),
            Command(
                "redo",
                "Redo",
                "Edit",
                desk.redo,
                "Ctrl+Shift+Z | Ctrl+Y",
                lambda: desk.history.undone,
                repeats=True,
                detail=lambda: "".join(e.title for e in desk.history.undone[-1:]),
            ),
            Command("amend", "Give back or move a logged blow…", "Edit", self.amend, "M", peopled, starts_group=True),
            Command("next_turn", "Next turn", "Fight", partial(self._move_on, NextTurn()), "N", peopled, toolbar=True),
            Command("end_round", "End the round", "Fight", partial(self._move_on, EndRound()), "Shift+N", peopled),
        ]
        group = ""
        forms = sorted(forms_of(desk.fight.rules), key=lambda form: list(_MENUS).index(form.menu))
        for form in forms:
            enabled = peopled if form.key not in ("note", "rename", "options") else always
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
                lambda: desk.prefer(roll_for_others=not desk.settings.roll_for_others),
                checked=lambda: desk.settings.roll_for_others,
            ),
            Command(
                "start",
                "Start the fight",
                "Fight",
                partial(self.perform, Start()),
                "",
                lambda: peopled() and desk.fight.phase == "setup",
                starts_group=True,
            ),
            Command("end_fight", "End fight, and aftermath…", "Fight", self.end_fight, "Ctrl+E", peopled),
            Command(
                "restart",
                "Restart from the set-up",
                "Fight",
                lambda: self.perform(Restart(desk.history.setup())),
                "",
                lambda: desk.fight.phase != "setup",
            ),
        ]
