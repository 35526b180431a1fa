"""What can happen under Degrees of Success, each with its wording."""

from gmtracker.core.model.facts import SAME, AboutOne, AttackOutcome, Fact, Rolls, Terms, Who, Wording
from gmtracker.core.model.limits import Amount, Label, Notes
from gmtracker.rulesets.degrees_of_success.degrees import grade
from gmtracker.rulesets.degrees_of_success.sheet import LOCATIONS, Location


class EdgeGiven(Fact, frozen=True):
    attacker: Who
    target: Who
    reason: Notes


class HadAdvantage(EdgeGiven, frozen=True, tag="edge_advantage"):
    wording = Wording(detail="Advantage: {reason}.")


class HadDisadvantage(EdgeGiven, frozen=True, tag="edge_disadvantage"):
    wording = Wording(detail="Disadvantage: {reason}.")


class HadNoEdge(EdgeGiven, frozen=True, tag="edge_none"):
    wording = Wording(detail="No edge: {reason}.")


class D100Rolled(Fact, frozen=True):
    roller: Who
    target: Who
    kept: Amount
    terms: Terms
    rolls: Rolls

    def extra_words(self) -> dict[str, str]:
        success, degrees = self.grade()
        kind = "success" if success else "failure"
        words = f"{degrees} {'degree' if degrees == 1 else 'degrees'} of {kind}" if degrees else f"a standard {kind}"
        return {"result": f"{words} with the {self.kept}" if len(self.rolls) > 1 else words}

    def grade(self) -> tuple[bool, int]:
        return grade(self.kept, sum(amount for _, amount in self.terms))


class RollSucceeded(D100Rolled, frozen=True, tag="test_made"):
    wording = Wording(
        detail="Needed {total} or less ({sum}), rolled {roll}: {result}.", verdict="Made: {result}.", tone="good"
    )


class RollFailed(D100Rolled, frozen=True, tag="test_failed"):
    wording = Wording(detail="Needed {total} or less ({sum}), rolled {roll}: {result}.", verdict="Failed: {result}.")


class RollJammed(D100Rolled, frozen=True, tag="test_jams"):
    wording = Wording(
        detail="Needed {total} or less ({sum}), rolled {roll}: a jam.", verdict="The gun jams.", tone="warn"
    )


class _SkillTested(Fact, frozen=True):
    who: Who
    skill: Label


class SkillPassed(_SkillTested, frozen=True, tag="passes"):
    wording = Wording("{who} passes a test of {skill}.", tone="good", public=SAME)


class SkillFailed(_SkillTested, frozen=True, tag="fails"):
    wording = Wording("{who} fails a test of {skill}.", tone="warn", public=SAME)


class _Reacted(Fact, frozen=True):
    defender: Who
    attacker: Who
    reaction: Label
    cancelled: Amount
    needed: Amount
    rolls: Rolls


class ReactionMade(_Reacted, frozen=True, tag="reaction_made"):
    wording = Wording(
        detail="{defender}'s {reaction} needed {needed} or less, rolled {roll}: it cancels {cancelled}.",
        verdict="It cancels {cancelled}.",
        tone="good",
    )


class ReactionFailed(_Reacted, frozen=True, tag="reaction_failed"):
    wording = Wording(
        detail="{defender}'s {reaction} needed {needed} or less, rolled {roll}: failed.",
        verdict="Failed: above {needed}.",
    )


class HitLanded(Fact, frozen=True, tag="location"):
    attacker: Who
    target: Who
    location: Location
    terms: Terms
    wording = Wording(detail="{location}: {sum} = {total}.", verdict="{location}: {sum} = {total}")

    def extra_words(self) -> dict[str, str]:
        return {"location": LOCATIONS[self.location]}


class Missed(AttackOutcome, frozen=True, tag="miss"):
    wording = Wording("{attacker} misses {target} with {the_weapon}.", public=SAME, tally="miss")


class Jammed(AttackOutcome, frozen=True, tag="jam"):
    wording = Wording("{attacker} fires at {target}, and {the_weapon} jams.", tone="warn", public=SAME, tally="miss")


class Evaded(AttackOutcome, frozen=True, tag="evaded"):
    wording = Wording("{target} evades {attacker}'s attack with {the_weapon}.", public=SAME, tally="miss")


class Hit(AttackOutcome, frozen=True, tag="hit"):
    amount: Amount
    wording = Wording(
        "{attacker} hits {target} with {the_weapon} for {amount}.",
        tone="bad",
        public="{attacker} hits {target}.",
        tally="hit",
    )


class HitSeveralTimes(AttackOutcome, frozen=True, tag="hits"):
    amount: Amount
    hits: Amount
    wording = Wording(
        "{attacker} hits {target} with {the_weapon} {hits} times, for {amount}.",
        tone="bad",
        public="{attacker} hits {target}.",
        tally="hit",
    )


class JamCleared(AboutOne, frozen=True, tag="jam_cleared"):
    wording = Wording("{who} clears the jam.", public=SAME)
