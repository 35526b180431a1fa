"""Blows, shots and what follows from them."""

from gmtracker.core.model.facts import SAME, AboutOne, AboutTwo, AttackOutcome, Fact, Rolls, Terms, Who, Wording
from gmtracker.core.model.values.limits import Amount, Label


class HitWithoutRoll(Fact, frozen=True, tag="no_roll"):
    roller: Who
    target: Who
    terms: Terms
    wording = Wording(detail="No hit roll: {target} is shocked.")


class HitRolled(Fact, frozen=True):
    roller: Who
    target: Who
    terms: Terms
    rolls: Rolls


class HitMade(HitRolled, frozen=True, tag="hit_made"):
    wording = Wording(detail="Needed {total} or less ({sum}), rolled {roll}.", verdict="A hit.", tone="good")


class HitFailed(HitRolled, frozen=True, tag="hit_failed"):
    wording = Wording(detail="Needed {total} or less ({sum}), rolled {roll}.", verdict="A miss.")


class NeverHits(HitRolled, frozen=True, tag="hit_never"):
    wording = Wording(
        detail="Needed {total} or less ({sum}), rolled {roll}, which always misses.", verdict="A {roll} always misses."
    )


class CriticalRolled(HitRolled, frozen=True, tag="hit_critical"):
    wording = Wording(
        detail="Needed {total} or less ({sum}), rolled {roll}: a critical.", verdict="A critical!", tone="good"
    )


class AlwaysHits(HitRolled, frozen=True, tag="hit_always"):
    wording = Wording(
        detail="Needed {total} or less ({sum}), rolled {roll}, which always hits.",
        verdict="A {roll} always hits.",
        tone="good",
    )


class ConfirmRolled(Fact, frozen=True):
    roller: Who
    target: Who
    terms: Terms
    rolls: Rolls


class Confirmed(ConfirmRolled, frozen=True, tag="confirm_made"):
    wording = Wording(detail="Confirm roll {roll}: confirmed.", verdict="Confirmed.", tone="good")


class NotConfirmed(ConfirmRolled, frozen=True, tag="confirm_failed"):
    wording = Wording(detail="Confirm roll {roll}: not confirmed.", verdict="Not confirmed.")


class NeverConfirms(ConfirmRolled, frozen=True, tag="confirm_never"):
    wording = Wording(detail="Confirm roll {roll}: never confirms.", verdict="A {roll} never confirms.")


class PerfectlyConfirmed(ConfirmRolled, frozen=True, tag="confirm_critical"):
    wording = Wording(detail="Confirm roll {roll}: perfect.", verdict="Perfect!", tone="good")


class MarginEarned(Fact, frozen=True, tag="margin"):
    who: Who
    bonus: Amount
    margin: Amount
    wording = Wording(detail="Success Margin {margin}: {bonus:+}.")


class _BypassRolled(Fact, frozen=True):
    attacker: Who
    target: Who
    dice: Label
    armour: Amount
    terms: Terms
    rolls: Rolls


class GotThrough(_BypassRolled, frozen=True, tag="through"):
    wording = Wording(
        detail="Bypass {dice}: {sum} against armour {armour}: through.",
        verdict="{sum} beats armour {armour}: through.",
        tone="good",
    )


class StoppedByArmour(_BypassRolled, frozen=True, tag="stopped"):
    wording = Wording(
        detail="Bypass {dice}: {sum} against armour {armour}: stopped.",
        verdict="{sum} does not beat armour {armour}: stopped.",
    )


class Missed(AttackOutcome, frozen=True, tag="miss"):
    wording = Wording("{attacker} misses {target} with {the_weapon}.", public=SAME, tally="miss")


class _ShieldRolled(Fact, frozen=True):
    who: Who
    rolls: Rolls


class ShieldHeld(_ShieldRolled, frozen=True, tag="shield_holds"):
    wording = Wording(detail="Shield roll {roll}: blocked.", verdict="The shield stops it.")


class ShieldMissed(_ShieldRolled, frozen=True, tag="shield_misses"):
    wording = Wording(detail="Shield roll {roll}: not blocked.", verdict="Past the shield.", tone="good")


class Blocked(AttackOutcome, frozen=True, tag="blocked"):
    wording = Wording("{attacker} strikes {target}'s shield with {the_weapon}.", public=SAME, tally="hit")


class GlancedOff(AttackOutcome, frozen=True, tag="glances_off"):
    wording = Wording(
        "{attacker} hits {target} with {the_weapon}, but it does not get through.", public=SAME, tally="hit"
    )


class Bruised(AttackOutcome, frozen=True, tag="bruise"):
    amount: Amount
    terms: Terms
    wording = Wording(
        "{attacker} bruises {target} with {the_weapon} for 1.",
        tone="warn",
        public="{attacker} bruises {target}.",
        tally="hit",
    )


class Wounded(AttackOutcome, frozen=True, tag="wound"):
    amount: Amount
    terms: Terms
    wording = Wording(
        "{attacker} wounds {target} with {the_weapon} for {amount}.",
        detail="Damage: {sum}.",
        tone="bad",
        public="{attacker} wounds {target}.",
        tally="hit",
    )


class StruckInVain(AttackOutcome, frozen=True, tag="in_vain"):
    """It would have been a wound, or a bruise, but the weapon cannot harm the target."""

    through: bool
    wording = Wording("{attacker} hits {target} with {the_weapon}.", public="{attacker} hits {target}.", tally="hit")


class CriticalLanded(AttackOutcome, frozen=True, tag="critical"):
    amount: Amount
    multiplier: Amount
    terms: Terms
    wording = Wording(
        "{attacker} lands a critical on {target} with {the_weapon} for {amount}.",
        detail="Damage: ({sum}) × {multiplier}.",
        tone="bad",
        public="{attacker} lands a critical on {target}.",
        tally="critical",
    )


class _FreeingRolled(Fact, frozen=True):
    attacker: Who
    target: Who
    weapon: Label
    strength: Amount
    rolls: Rolls


class PulledFree(_FreeingRolled, frozen=True, tag="pulled_free"):
    wording = Wording(
        detail="The weapon comes free: rolled {roll} against Strength {strength}.",
        verdict="It comes free.",
        tone="good",
    )


class WeaponStuck(_FreeingRolled, frozen=True, tag="sticks"):
    wording = Wording(
        "{attacker}'s {weapon} sticks in {target}.",
        detail="To free it: rolled {roll} against Strength {strength}.",
        verdict="It sticks.",
        tone="warn",
        public=SAME,
    )


class KnockedBack(Fact, frozen=True):
    attacker: Who
    target: Who
    metres: Amount
    damage_per_metre: Amount


class Thrown(KnockedBack, frozen=True, tag="thrown"):
    wording = Wording(
        "{target} is thrown {metres} m.",
        detail="1 m for every {damage_per_metre} damage.",
        public="{target} is thrown back.",
    )


class ThrownIntoObstacle(KnockedBack, frozen=True, tag="thrown_into"):
    wording = Wording(
        "{target} is thrown {metres} m into an obstacle.",
        detail="1 m for every {damage_per_metre} damage.",
        public="{target} is thrown back.",
    )


class _ReflexesRolled(Fact, frozen=True):
    who: Who
    needed: Amount
    rolls: Rolls


class ReflexesMade(_ReflexesRolled, frozen=True, tag="reflexes_made"):
    wording = Wording(
        detail="Reflexes roll {roll} against {needed}: made.", verdict="Made: {needed} or less.", tone="good"
    )


class ReflexesFailed(_ReflexesRolled, frozen=True, tag="reflexes_failed"):
    wording = Wording(detail="Reflexes roll {roll} against {needed}: failed.", verdict="Failed: above {needed}.")


class ImpactTaken(Fact, frozen=True, tag="impact"):
    attacker: Who
    target: Who
    amount: Amount
    rolls: Rolls
    wording = Wording(
        "The impact does {amount} more.", detail="Impact roll {roll}.", verdict="{amount} damage.", tone="bad"
    )


class Shocked(AboutTwo, frozen=True, tag="shock"):
    wording = Wording("{actor} makes a shock attack on {target}.", public=SAME)


class Guarded(Fact, frozen=True, tag="guard"):
    who: Who
    attacker: Who
    share: Amount
    wording = Wording("{who} keeps DEFENCE {share} for {attacker}.")


class GuardDropped(AboutOne, frozen=True, tag="no_guard"):
    wording = Wording("{who} has no declared split of DEFENCE.")


class TurnedToFlee(AboutOne, frozen=True, tag="turns_to_flee"):
    wording = Wording("{who} turns to flee.", public=SAME, several="{who} turn to flee.")
