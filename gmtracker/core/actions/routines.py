"""A full turn of several blows, such as claw, claw, bite."""

from functools import partial

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.engine.action import OddsQuery, Preview
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.effect_facts import BlowBegun, BlowLeftOut
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.shared_facts import PARAGRAPH
from gmtracker.core.model.values.formatting import capital, isolated

ROUTINE = "(routine)"  # stands in the place of a weapon's name, in the attack form and in `habits`


def _why_not(blow: AttackAction, start: Encounter, now: Encounter) -> str:
    """What the earlier blows have put in its way. The GM has already had a say on all that stood there before."""
    if now.is_down(now[blow.target]) and not start.is_down(start[blow.target]):
        return f"{now[blow.target].name} is already down."
    objections = blow.objections(now)
    known = blow.objections(start) if objections else []
    return next((reason for reason in objections if reason not in known), "")


def _play_for_odds(step: Step, blow: AttackAction, start: Encounter) -> None:
    blow = blow.as_later_blow(step.fight)
    if not _why_not(blow, start, step.fight):
        blow.odds_queries(step.fight)[0].play(step)


class Routine(AttackAction, frozen=True):
    """Its `target` is that of the first blow."""

    blows: tuple[AttackAction, ...] = ()

    def is_melee(self, actor: Combatant) -> bool:
        return self.blows[0].is_melee(actor)

    def as_one_of_group(self, fight: Encounter) -> AttackAction:
        return as_routine([blow.as_one_of_group(fight) for blow in self.blows])

    def run(self, step: Step) -> None:
        start = step.snapshot()
        step.emit(BlowBegun(self.actor, self.blows[0].weapon_of(step[self.actor]).name, 1))
        self.blows[0].run(step)
        for number, planned in enumerate(self.blows[1:], 2):
            step.fight.rules.after_action(step)
            step.emit(PARAGRAPH)
            blow = planned.as_later_blow(step.fight)
            weapon = blow.weapon_of(step[self.actor]).name
            if reason := _why_not(blow, start, step.fight):
                step.emit(BlowLeftOut(self.actor, weapon, reason))
            else:
                step.emit(BlowBegun(self.actor, weapon, number))
                blow.run(step)
        step.update_combatant(self.actor, habits=step[self.actor].habits | {"weapon": ROUTINE})

    def objections(self, fight: Encounter) -> list[str]:
        return list(dict.fromkeys(reason for blow in self.blows for reason in blow.objections(fight)))

    def preview(self, fight: Encounter) -> Preview | None:
        previews = [(blow, preview) for blow in self.blows if (preview := blow.preview(fight))]
        if len({preview for _, preview in previews}) <= 1:
            return self.blows[0].preview(fight)
        lines = (
            f"{capital(isolated(blow.weapon_of(fight[self.actor]).name))} at {isolated(fight[blow.target].name)}. "
            f"{preview.headline}: {preview.reason}"
            for blow, preview in previews
        )
        warnings = dict.fromkeys(preview.warning for _, preview in previews if preview.warning)
        return Preview(f"{len(self.blows)} attacks", "\n".join(dict.fromkeys(lines)), " ".join(warnings))

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        """For each target, of all the blows at them together."""
        return [self._odds_against(fight, target) for target in dict.fromkeys(blow.target for blow in self.blows)]

    def _odds_against(self, fight: Encounter, target: str) -> OddsQuery:
        def harm_done(step: Step) -> tuple[bool, int]:
            lost = fight.health(fight[target])[0] - step.fight.health(step[target])[0]
            return lost > 0, lost

        stages = [partial(_play_for_odds, blow=blow, start=fight) for blow in self.blows if blow.target == target]
        return OddsQuery("to do damage", target, harm_done, True, stages)


def as_routine(blows: list[AttackAction]) -> Routine:
    return Routine(blows[0].actor, blows[0].target, blows=tuple(blows))
