"""The d100 test, with its degrees, Advantage and Disadvantage."""

from collections.abc import Callable, Hashable
from typing import ClassVar, Literal, NamedTuple

from gmtracker.core.actions.base import FreeAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.model.values.dice import D100, Roll, RollRequest
from gmtracker.core.model.values.explained import Explained, Term, arithmetic, explain
from gmtracker.core.model.values.formatting import minus
from gmtracker.rulesets.degrees_of_success.degrees import grade
from gmtracker.rulesets.degrees_of_success.facts import RollFailed, RollSucceeded, SkillFailed, SkillPassed
from gmtracker.rulesets.degrees_of_success.sheet import CHARACTERISTICS, SCORES, Combatant, Encounter, Step, score

Edge = Literal["none", "advantage", "disadvantage"]
MODIFIER_LIMIT = 60
TESTABLE = {**{str(key): label for key, label in CHARACTERISTICS.items()}, **SCORES}


class Result(NamedTuple):
    success: bool
    degrees: int
    kept: int
    rolls: tuple[Roll, ...]


def modified(score: Term, *modifiers: Term) -> Explained:
    total = explain("Needed", score).plus(*modifiers)
    held = max(-MODIFIER_LIMIT, min(MODIFIER_LIMIT, total.value - score[1]))
    return total.adjusted_to(score[1] + held, f"limited to ±{MODIFIER_LIMIT} by")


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
    score: int | str  # a number, or one of TESTABLE, which is read from the sheet
    modifier: int = 0
    edge: Edge = "none"
    skill: str = ""  # the GM's name for it

    def _name(self) -> str:
        return self.skill or TESTABLE.get(str(self.score), "")

    def needed(self, fight: Encounter) -> Explained:
        number = self.score if isinstance(self.score, int) else tested_score(fight[self.actor], self.score)
        return modified((self._name() or "score", number), ("modifier", self.modifier))

    def roll(self, step: Step) -> Result:
        needed = self.needed(step.fight)
        result = roll_test(step, "test", self.actor, needed.value, self.edge, lambda face: grade(face, needed.value))
        kind = SkillPassed if result.success else SkillFailed
        step.emit(kind(who=self.actor, skill=self._name() or "skill"))
        roll_kind = RollSucceeded if result.success else RollFailed
        step.emit(roll_kind(self.actor, "", result.kept, needed.terms, result.rolls))
        return result

    def run(self, step: Step) -> None:
        self.roll(step)

    def preview(self, fight: Encounter) -> Preview:
        needed = self.needed(fight)
        return Preview(f"Needs {minus(needed.value)} or less", f"{arithmetic(needed.terms)}.")

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to pass", self.actor, lambda step: (self.roll(step).success, 0))]
