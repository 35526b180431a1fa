"""After the fight: tending wounds, nights, experience and Ranks."""

from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from gmtracker.core.actions.base import FreeAction
from gmtracker.core.engine import conditions
from gmtracker.core.engine.action import Action, ActionKind, OddsQuery, Preview
from gmtracker.core.model.dice import D3, D20
from gmtracker.core.model.explained import explain
from gmtracker.core.model.limits import MAX_SCORE
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.status import DEAD
from gmtracker.rulesets.dragon_warriors import equipment, scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import activities
from gmtracker.rulesets.dragon_warriors.facts import (
    AfflictionPicked,
    BonusAdjusted,
    BonusKept,
    CharacteristicRose,
    GainedExperience,
    LostForGood,
    Mended,
    NightPassed,
    RoseInRank,
    WoundsClosed,
    WoundsInfected,
)
from gmtracker.rulesets.dragon_warriors.sheet import CHARACTERISTICS, Combatant, Encounter, State, Step, update_state

GAIN_RANKS = (4, 7, 10)
_AFFLICTED = ("strength", "reflexes", "looks")


def _alive(who: Combatant) -> bool:
    return scores.status(who) is not DEAD


def change_for_good(step: Step, who: str, key: str, by: int) -> int:
    """Move a full Characteristic, and the sheet's scores with it. Returns how far it moved."""
    sheet = step[who].sheet
    old: int = getattr(sheet, key)
    new = min(MAX_SCORE, max(min(1, old), old + by))
    shift = len(scores.crossed(key, new, old)) - len(scores.crossed(key, old, new))
    moved = {
        score: min(MAX_SCORE, max(0, getattr(sheet, score) + shift))
        for score, cause in scores.GOVERNED_BY.items()
        if cause == key and (score != "magical_attack" or sheet.magical_attack)
    }
    step.update_combatant(who, sheet=replace(sheet, **{key: new}, **moved))
    if key == "strength" and sheet.profession and any(not weapon.missile for weapon in sheet.weapons):
        due = step[who].state.bonus_due + equipment.strength_bonus(new) - equipment.strength_bonus(old)
        update_state(step, who, bonus_due=due)
    return new - old


class Tend(activities.Bandage, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EVENT
    verb: ClassVar[str] = "tends wounds"

    def run(self, step: Step) -> None:
        activities.roll_bandage(step, self.actor, self.target)
        update_state(step, self.actor, tended=tuple(dict.fromkeys((*step[self.actor].state.tended, self.target))))

    def objections(self, fight: Encounter) -> list[str]:
        found = activities.Bandage.objections(self, fight)
        if self.target in fight[self.actor].state.tended:
            found.append(f"{fight[self.actor].name} has already tried {fight[self.target].name} since the last night.")
        return found

    def preview(self, fight: Encounter) -> Preview:
        rank = fight[self.actor].sheet.rank
        return Preview(
            f"Needs {rank} or less", f"Rank {rank} on a d10. One try for each patient until a night has passed."
        )


def _work_oldest_dose(step: Step, who: str) -> None:
    if step[who].state.doses:
        wounds.work_dose(step, who, 0)


def _poison_rounds(who: Combatant) -> int:
    return sum(max(1, len(wounds.still_to_come(dose))) for dose in who.state.doses)


def _catches_infection(step: Step, who: str) -> bool:
    if not (_alive(step[who]) and wounds.is_open(step[who])):
        return False
    level = step[who].state.lost
    roll = step.roll("infection", D20, who, outcome_of=lambda face: face > level)
    kind = WoundsClosed if roll.total > level else WoundsInfected
    step.emit(kind(who=who, wound_level=level, rolls=(roll,)))
    update_state(step, who, wounds="stabilized" if roll.total > level else "infected")
    return roll.total <= level


class Night(Action, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EVENT
    rested: bool = False
    number: int = 0  # its place among several

    def run(self, step: Step) -> None:
        name = f"Night {self.number}" if self.number else "A night"
        if self.rested:
            name += ", after a day's rest,"
        step.emit(NightPassed(name))
        for who in step.fight.everyone():
            if _alive(who):
                step.emit(PARAGRAPH)
                self._pass(step, who.id)

    def _pass(self, step: Step, who: str) -> None:
        at_dusk = step[who].state
        for _ in range(_poison_rounds(step[who])):
            _work_oldest_dose(step, who)
        if not _alive(step[who]):
            return
        if _catches_infection(step, who):
            afflicts = step.roll("afflicts", D3, who)
            key = _AFFLICTED[afflicts.total - 1]
            step.emit(AfflictionPicked(who=who, characteristic=CHARACTERISTICS[key], rolls=(afflicts,)))
            points = step.roll("points", D3, who)
            lost, full = -change_for_good(step, who, key, -points.total), getattr(step[who].sheet, key)
            step.emit(
                LostForGood(who=who, characteristic=CHARACTERISTICS[key], amount=lost, left=full, rolls=(points,))
            )
        elif at_dusk.wounds == "stabilized" and step[who].state.lost == at_dusk.lost:
            regained = min(at_dusk.lost, 2 if self.rested else 1)
            wounds.regain_strength(step, who, regained, stabilizes=False)
            step.emit(Mended(who=who, amount=regained, health=scores.health(step[who])[0]))
        state = step[who].state
        step.update_combatant(
            who,
            foe=None,
            state=State(lost=state.lost, wounds=state.wounds, stuck=state.stuck, bonus_due=state.bonus_due),
        )
        for held in step[who].conditions:
            if not held.lasting:
                conditions.remove(step, who, held.name)

    def title(self, fight: Encounter) -> str:
        return "A night passes"

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        def query(who: Combatant) -> OddsQuery:
            poison = [partial(_work_oldest_dose, who=who.id)] * _poison_rounds(who)
            return OddsQuery(
                "to be infected tonight", who.id, lambda step: (_catches_infection(step, who.id), 0), False, poison
            )

        at_risk = [who for who in fight.everyone() if _alive(who) and (wounds.is_open(who) or who.state.doses)]
        return [query(who) for who in sorted(at_risk, key=lambda who: who.side != "party")]


class Experience(FreeAction, frozen=True):
    verb: ClassVar[str] = "gains experience"
    award: int

    def run(self, step: Step) -> None:
        sheet = step[self.actor].sheet
        modifier = sum(sheet.intelligence >= least for least in (6, 9, 13, 16)) - 2
        gain = explain("Experience", ("award", self.award)).plus(("Intelligence", modifier)).at_least(0)
        total = sheet.experience + gain.value
        step.update_combatant(self.actor, sheet=replace(sheet, experience=total))
        step.emit(GainedExperience(who=self.actor, amount=gain.value, experience=total, terms=gain.terms))


class RankUp(FreeAction, frozen=True):
    verb: ClassVar[str] = "rises in Rank"
    characteristic: str | None = None
    new_scores: dict[str, int] = {}  # from the rulebook's table, before any gain in a Characteristic

    def run(self, step: Step) -> None:
        sheet = step[self.actor].sheet
        step.update_combatant(self.actor, sheet=replace(sheet, rank=sheet.rank + 1, **self.new_scores))
        step.emit(RoseInRank(who=self.actor, rank=sheet.rank + 1))
        if self.characteristic and sheet.rank + 1 in GAIN_RANKS:
            change_for_good(step, self.actor, self.characteristic, 1)
            full = getattr(step[self.actor].sheet, self.characteristic)
            step.emit(
                CharacteristicRose(who=self.actor, characteristic=CHARACTERISTICS[self.characteristic], score=full)
            )


class AdjustBonus(FreeAction, frozen=True):
    kind: ClassVar[ActionKind] = ActionKind.EDIT
    verb: ClassVar[str] = "has weapon bonuses reviewed"
    accept: bool = True

    def run(self, step: Step) -> None:
        sheet, due = step[self.actor].sheet, step[self.actor].state.bonus_due
        update_state(step, self.actor, bonus_due=0)
        kind = BonusAdjusted if self.accept else BonusKept
        step.emit(kind(who=self.actor, change=due))
        if self.accept:
            weapons = tuple(w if w.missile else replace(w, bonus=w.bonus + due) for w in sheet.weapons)
            step.update_combatant(self.actor, sheet=replace(sheet, weapons=weapons))


def state_for_next_fight(who: Combatant, rested: bool) -> State:
    state = who.state
    fought = 0 if rested else state.rounds_fought
    kept = {name: getattr(state, name) for name in ("lost", "spent", "wounds", "doses", "tended", "bonus_due")}
    return State(rounds_fought=fought, **kept)
