"""Saves and morale checks, which are read as an attack is."""

from typing import ClassVar, Literal

from gmtracker.core.actions.base import FreeAction
from gmtracker.core.engine import objections
from gmtracker.core.engine.action import Action, ActionKind, OddsQuery, Preview
from gmtracker.core.model.values.dice import D20, Roll
from gmtracker.core.model.values.explained import Explained, arithmetic, explain
from gmtracker.core.model.values.formatting import minus
from gmtracker.rulesets.strike_number.attack import succeeds
from gmtracker.rulesets.strike_number.facts import CouldNotSave, FailedToSave, MoraleBroke, MoraleHeld, Saved
from gmtracker.rulesets.strike_number.sheet import Combatant, Encounter, Step, score

Checked = Literal["save", "morale"]
EXTREMES = "A 20 always passes; a 1 never does."


def number_needed(who: Combatant, checked: Checked, modifier: int) -> Explained:
    current = score(who, checked)
    return explain("Needed", (current.label, current.value)).plus(("modifier", modifier))


def _read(step: Step, who: str, checked: Checked, needed: Explained, roll: Roll) -> bool:
    passed, failed = (Saved, FailedToSave) if checked == "save" else (MoraleHeld, MoraleBroke)
    success = succeeds(roll.total, needed.value)
    kind = passed if success else failed
    step.emit(kind(who, needed.terms, (roll,)))
    return success


def roll_check(step: Step, purpose: str, who: str, checked: Checked, modifier: int) -> bool:
    if checked == "save" and step[who].helpless():
        step.emit(CouldNotSave(who, "helpless"))
        return False
    needed = number_needed(step[who], checked, modifier)
    roll = step.roll(purpose, D20, who, "", lambda face: succeeds(face, needed.value), needed.value)
    return _read(step, who, checked, needed, roll)


class Check(FreeAction, frozen=True):
    verb: ClassVar[str] = "makes a check"
    score: Checked
    modifier: int = 0

    def _roll(self, step: Step) -> tuple[bool, int]:
        return roll_check(step, "check", self.actor, self.score, self.modifier), 0

    def run(self, step: Step) -> None:
        self._roll(step)

    def preview(self, fight: Encounter) -> Preview:
        who = fight[self.actor]
        if self.score == "save" and who.helpless():
            return Preview("Fails with no roll", f"{who.name} is helpless ({who.helpless()}).")
        needed = number_needed(who, self.score, self.modifier)
        return Preview(f"Needs {minus(needed.value)} or less", f"{arithmetic(needed.terms)}. {EXTREMES}")

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to save" if self.score == "save" else "to stand firm", self.actor, self._roll)]


class SharedMorale(Action, frozen=True):
    """One roll for several, which each of them reads against their own Morale."""

    kind: ClassVar[ActionKind] = ActionKind.EVENT
    actors: tuple[str, ...]
    modifier: int = 0

    def run(self, step: Step) -> None:
        roll = step.roll("check", D20, self.actors[0])
        for who in self.actors:
            _read(step, who, "morale", number_needed(step[who], "morale", self.modifier), roll)

    def title(self, fight: Encounter) -> str:
        return f"Morale of {len(self.actors)} combatants"

    def objections(self, fight: Encounter) -> list[str]:
        return [reason for who in self.actors for reason in objections.if_dead(fight, who)]

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [query for who in self.actors for query in Check(who, "morale", self.modifier).odds_queries(fight)]
