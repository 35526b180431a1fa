"""Ability checks, and fright."""

from typing import ClassVar

from gmtracker.core.actions.base import FreeAction, TargetedAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.core.model.values.dice import D6, D20, Dice
from gmtracker.core.model.values.explained import explain
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions.rolls import TWO_D10
from gmtracker.rulesets.dragon_warriors.facts.hazards import (
    CheckFailed,
    CheckMade,
    CheckPassed,
    CheckRolledOver,
    CheckRolledUnder,
    DiedOfFright,
    FacedFright,
    FrightRolled,
    TerrorRolled,
    WithstoodFright,
)
from gmtracker.rulesets.dragon_warriors.sheet import Encounter, Step


def _check(step: Step, who: str, ability: str, difficulty: int) -> bool:
    score = scores.characteristic(step[who], step.fight.options, ability)
    total = explain("Check", (score.label, score.value))
    if score.value >= difficulty:
        step.emit(CheckPassed(who, score.label, difficulty, total.terms, ()))
        return True
    kind: type[CheckMade]
    if step.fight.options.checks == "d20":
        roll = step.roll("check", D20, who, at_most=score.value)
        success = roll.total <= score.value
        kind = CheckRolledUnder if success else CheckRolledOver
    else:
        roll = step.roll("check", D6, who)
        total = total.plus(("d6:", roll.total))
        success = total.value >= difficulty
        kind = CheckPassed if success else CheckFailed
    step.emit(kind(who, score.label, difficulty, total.terms, (roll,)))
    return success


def _check_preview(fight: Encounter, who: str, ability: str, difficulty: int) -> Preview:
    score = scores.characteristic(fight[who], fight.options, ability)
    reason = f"{score.label} {score.value} against difficulty {difficulty}."
    if score.value >= difficulty:
        return Preview("No roll needed", reason)
    if fight.options.checks == "d20":
        return Preview(f"Needs {score.value} or less on a d20", reason)
    return Preview(f"Needs {difficulty - score.value} or more on a d6", reason)


class Check(FreeAction, frozen=True):
    verb: ClassVar[str] = "makes a check"
    ability: str
    difficulty: int

    def run(self, step: Step) -> None:
        _check(step, self.actor, self.ability, self.difficulty)

    def preview(self, fight: Encounter) -> Preview:
        return _check_preview(fight, self.actor, self.ability, self.difficulty)

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [
            OddsQuery("to pass", self.actor, lambda step: (_check(step, self.actor, self.ability, self.difficulty), 0))
        ]


def _survives_fright_roll(step: Step, who: str, sides: int) -> bool:
    rank = step[who].sheet.rank
    roll = step.roll("fright", Dice(1, sides), who, outcome_of=lambda face: min(20, max(1, face - rank)))
    fright = explain("Fright", (f"{roll.dice}:", roll.total), ("Rank", -rank))
    step.emit(FrightRolled(who, fright.terms, (roll,)))
    if fright.value >= 2:
        terror = step.roll("terror", TWO_D10, who, outcome_of=lambda total: total <= fright.value)
        step.emit(TerrorRolled(who, fright.value, (terror,)))
        if terror.total <= fright.value:
            return False
    step.emit(WithstoodFright(who))
    return True


class Fright(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Fright for"
    difficulty: int

    def _withstands(self, step: Step) -> bool:
        if reason := step[self.target].immunity("fright"):
            step.emit(WasImmune(self.target, "frightened", reason))
            return True
        if step.fight.options.fright == "roll":
            return _survives_fright_roll(step, self.target, self.difficulty)
        return _check(step, self.target, "psychic_talent", self.difficulty)

    def run(self, step: Step) -> None:
        step.emit(FacedFright(self.target))
        if not self._withstands(step):
            step.update_combatant(self.target, killed=True)
            step.emit(DiedOfFright(self.target))

    def preview(self, fight: Encounter) -> Preview:
        victim = fight[self.target]
        if reason := victim.immunity("fright"):
            return Preview("No roll needed", f"{victim.name} cannot be frightened ({reason}).")
        if fight.options.fright == "roll":
            return Preview(f"d{self.difficulty} − Rank {victim.sheet.rank}", warning="2d10 at or under that is death.")
        check = _check_preview(fight, self.target, "psychic_talent", self.difficulty)
        return check._replace(warning="Failure is death.")

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to survive", self.target, lambda step: (self._withstands(step), 0))]
