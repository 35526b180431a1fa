"""Poison, falls, ability checks, fright, and shedding load."""

from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import FreeAction, TargetedAction
from gmtracker.core.engine.action import ActionKind, OddsQuery, Preview
from gmtracker.core.engine.damage import Damage, deal
from gmtracker.core.model.dice import D6
from gmtracker.core.model.effect_facts import WasImmune
from gmtracker.core.model.explained import explain
from gmtracker.rulesets.dragon_warriors import scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import rolls
from gmtracker.rulesets.dragon_warriors.facts import CheckFailed, CheckPassed, DiedOfFright, Dropped, FacedFright, Fell
from gmtracker.rulesets.dragon_warriors.sheet import Encounter, Poison, Step, update_state


class GivePoison(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Poison"
    poison: Poison

    def run(self, step: Step) -> None:
        wounds.give_dose(step, self.target, self.poison)


class Fall(TargetedAction, frozen=True):
    verb: ClassVar[str] = "A fall for"
    metres: int

    def run(self, step: Step) -> None:
        sheet = step[self.target].sheet
        damage = explain("Damage", ("half the metres", self.metres // 2))
        if sheet.profession == "assassin" and self.metres <= 6:
            damage = damage.adjusted_to(0, "an Assassin's landing")
        elif sheet.armour:
            damage = damage.plus(("wearing armour", -2)).at_least(0)
        if damage.value and rolls.reflexes_roll(step, self.target):
            damage = damage.adjusted_to(damage.value // 2, "halved")
        step.emit(Fell(target=self.target, amount=damage.value, metres=self.metres, terms=damage.terms))
        deal(step, self.target, Damage(damage.value))


def _check(step: Step, who: str, ability: str, difficulty: int) -> bool:
    score = scores.characteristic(step[who], ability)
    made = () if score.value >= difficulty else (step.roll("check", D6, who),)
    total = explain("Check", (score.label, score.value), *(("d6:", roll.total) for roll in made))
    success = total.value >= difficulty
    kind = CheckPassed if success else CheckFailed
    step.emit(kind(who=who, ability=score.label, difficulty=difficulty, terms=total.terms, rolls=made))
    return success


def _check_preview(fight: Encounter, who: str, ability: str, difficulty: int) -> Preview:
    score = scores.characteristic(fight[who], ability)
    reason = f"{score.label} {score.value} against difficulty {difficulty}."
    return Preview(
        "No roll needed" if score.value >= difficulty else f"Needs {difficulty - score.value} or more on a d6", reason
    )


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


class Fright(TargetedAction, frozen=True):
    verb: ClassVar[str] = "Fright for"
    difficulty: int

    def _withstands(self, step: Step) -> bool:
        if reason := step[self.target].immunity("fright"):
            step.emit(WasImmune(self.target, "frightened", reason))
            return True
        return _check(step, self.target, "psychic_talent", self.difficulty)

    def run(self, step: Step) -> None:
        step.emit(FacedFright(self.target))
        if not self._withstands(step):
            step.update_combatant(self.target, killed=True)
            step.emit(DiedOfFright(self.target))

    def preview(self, fight: Encounter) -> Preview:
        if reason := fight[self.target].immunity("fright"):
            return Preview("No roll needed", f"{fight[self.target].name} cannot be frightened ({reason}).")
        return _check_preview(fight, self.target, "psychic_talent", self.difficulty)._replace(
            warning="Failure is death."
        )

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to survive", self.target, lambda step: (self._withstands(step), 0))]


class Drop(FreeAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    verb: ClassVar[str] = "drops some load"
    items: int = 0
    shield: bool = False

    def run(self, step: Step) -> None:
        sheet = step[self.actor].sheet
        in_a_fight = step.fight.phase == "fighting"  # at any other time it is put down for good
        if dropped := min(self.items, sheet.items):
            sheet = replace(sheet, items=sheet.items - dropped)
            if in_a_fight:
                update_state(step, self.actor, dropped_items=step[self.actor].state.dropped_items + dropped)
            step.emit(Dropped(who=self.actor, load="an item" if dropped == 1 else f"{dropped} items"))
        if self.shield and sheet.shield != "none":
            step.emit(Dropped(who=self.actor, load=f"a {sheet.shield} shield"))
            if in_a_fight:
                update_state(step, self.actor, dropped_shield=sheet.shield)
            sheet = replace(sheet, shield="none")
        step.update_combatant(self.actor, sheet=sheet)
