"""Grenades and psychic powers."""

from functools import partial

from gmtracker.core.actions.blasts import BlastAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.engine.effects.damage import Damage, deal
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.rulesets.degrees_of_success.actions import hits
from gmtracker.rulesets.degrees_of_success.actions.awareness import cannot_dodge_blast, notice
from gmtracker.rulesets.degrees_of_success.actions.d100 import SkillTest
from gmtracker.rulesets.degrees_of_success.damage_code import parse_code
from gmtracker.rulesets.degrees_of_success.facts import BlastDodged, Blasted, BlastFailed, BlastMade
from gmtracker.rulesets.degrees_of_success.sheet import BlastPower, Encounter, Step


class Blast(BlastAction, frozen=True):
    degrees: int = 0
    penetration: int = 0
    dodging: tuple[str, ...] = ()
    test: SkillTest | None = None  # made first: its degrees take the place of `degrees`
    is_power: bool = False  # so the log has already said who made it

    def _roll_degrees(self, step: Step) -> int | None:
        """None if the test fails."""
        if self.test is None:
            return self.degrees
        result = self.test.roll(step)
        return result.degrees if result.success else None

    def run(self, step: Step) -> None:
        if self.actor and not self.is_power:
            step.emit(BlastMade(self.actor))
        degrees = self._roll_degrees(step)
        if degrees is None:
            step.emit(BlastFailed(self.actor))
            return
        for who in self.targets:
            step.emit(PARAGRAPH)
            first_fact = len(step.facts)
            self._catch(step, who, degrees)
            hits.note_criticals(step, first_fact, self.tags)

    def _harms(self) -> bool:
        code = parse_code(self.damage)
        return bool(code.factor or code.flat)

    def _catch(self, step: Step, who: str, degrees: int) -> tuple[bool, int]:
        notice(step, who)
        if who in self.dodging and hits.react(step, who, self.actor, "dodge", 1):
            step.emit(BlastDodged(who))
            return False, 0
        lost = 0
        if self._harms():
            damage = parse_code(self.damage).explained(degrees)
            amount = hits.land(step, self.actor, who, "body", damage, self.penetration)
            step.emit(Blasted(who, amount))
            lost = deal(step, who, Damage(amount, self.actor, self.tags))
        self.inflict(step, who)
        return True, lost

    def objections(self, fight: Encounter) -> list[str]:
        found = BlastAction.objections(self, fight)
        for who in map(fight.__getitem__, self.dodging):
            if unable := cannot_dodge_blast(fight, who):
                found.append(f"{who.name} {unable}, and gets no reaction.")
        return found

    def preview(self, fight: Encounter) -> Preview | None:
        return self.test.preview(fight) if self.test else None

    def _for_odds(self, step: Step, who: str) -> tuple[bool, int]:
        degrees = self._roll_degrees(step)
        return (False, 0) if degrees is None else self._catch(step, who, degrees)

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to hit", who, partial(self._for_odds, who=who), self._harms()) for who in self.targets]


def from_power(power: BlastPower, actor: str, targets: tuple[str, ...]) -> Blast:
    test = SkillTest(actor, power.test) if power.test else None
    return Blast(
        targets, power.damage, actor, power.tags, power.inflicts, 0, power.penetration, test=test, is_power=True
    )
