"""The d100 test, with its degrees, Advantage and Disadvantage."""

from collections.abc import Callable, Hashable
from typing import ClassVar, Literal, NamedTuple

from gmtracker.core.actions.base import FreeAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.model.dice import D100, Roll, RollRequest
from gmtracker.core.model.explained import Explained, Term, arithmetic, explain
from gmtracker.core.model.formatting import minus
from gmtracker.rulesets.degrees_of_success.degrees import grade
from gmtracker.rulesets.degrees_of_success.facts import RollFailed, RollSucceeded, SkillFailed, SkillPassed
from gmtracker.rulesets.degrees_of_success.sheet import SCORES, Combatant, Encounter, Step, score

Edge = Literal["none", "advantage", "disadvantage"]
MODIFIER_LIMIT = 60
TESTABLE = (*SCORES, "strength", "toughness", "agility")


class Result(NamedTuple):
    success: bool
    degrees: int
    kept: int
    rolls: tuple[Roll, ...]


def modified(score: Term, *modifiers: Term) -> Explained:
    total = explain("Needed", score).plus(*modifiers)
    held = max(-MODIFIER_LIMIT, min(MODIFIER_LIMIT, total.value - score[1]))
    return total.adjusted_to(score[1] + held, f"held to ±{MODIFIER_LIMIT} by")


def roll_test(
    step: Step,
    purpose: str,
    who: str,
    score: int,
    edge: Edge = "none",
    outcome_of: Callable[[int], Hashable] | None = None,
) -> Result:
    request = RollRequest(purpose, D100, who, outcome_of=outcome_of, at_most=score)
    rolls = (
        (step.dice.roll(request),) if edge == "none" else step.dice.roll_twice(request, keep_lower=edge == "advantage")
    )
    totals = [roll.total for roll in rolls]
    kept = min(totals) if edge == "advantage" else max(totals)
    return Result(*grade(kept, score), kept, rolls)


def tested_score(who: Combatant, key: str) -> int:
    return score(who, key).value if key in SCORES else int(getattr(who.sheet, key))


class SkillTest(FreeAction, frozen=True):
    verb: ClassVar[str] = "makes a test"
    score: int
    modifier: int = 0
    edge: Edge = "none"
    skill: str = ""

    def needed(self) -> Explained:
        return modified((self.skill or "score", self.score), ("modifier", self.modifier))

    def _roll(self, step: Step) -> tuple[bool, int]:
        needed = self.needed()
        result = roll_test(step, "test", self.actor, needed.value, self.edge)
        kind = SkillPassed if result.success else SkillFailed
        step.emit(kind(who=self.actor, skill=self.skill or "skill"))
        roll_kind = RollSucceeded if result.success else RollFailed
        step.emit(roll_kind(self.actor, "", result.kept, needed.terms, result.rolls))

        return result.success, 0

    def run(self, step: Step) -> None:
        self._roll(step)

    def preview(self, fight: Encounter) -> Preview:
        return Preview(f"Needs {minus(self.needed().value)} or less", f"{arithmetic(self.needed().terms)}.")

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to pass", self.actor, self._roll)]
