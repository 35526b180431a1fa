"""What can happen under Strike Number, each with its wording."""

from gmtracker.core.model.facts import SAME, AboutTwo, AttackOutcome, Fact, Rolls, Terms, Who, Wording
from gmtracker.core.model.limits import Amount


class HitRolled(Fact, frozen=True):
    attacker: Who
    target: Who
    terms: Terms
    rolls: Rolls


class HitMade(HitRolled, frozen=True, tag="made"):
    wording = Wording(detail="Damage Chance {total} ({sum}), rolled {roll}.", verdict="It does damage.", tone="good")


class HitFailed(HitRolled, frozen=True, tag="failed"):
    wording = Wording(detail="Damage Chance {total} ({sum}), rolled {roll}.", verdict="No damage.")


class AlwaysHits(HitRolled, frozen=True, tag="always"):
    wording = Wording(
        detail="Damage Chance {total} ({sum}), rolled {roll}, which always does damage.",
        verdict="A 20 always does damage.",
        tone="good",
    )


class NeverHits(HitRolled, frozen=True, tag="never"):
    wording = Wording(
        detail="Damage Chance {total} ({sum}), rolled {roll}, which never does damage.",
        verdict="A 1 never does damage.",
    )


class HitWithoutRoll(Fact, frozen=True, tag="no_roll"):
    attacker: Who
    target: Who
    terms: Terms
    wording = Wording(detail="No hit roll: {target} is helpless.")


class DamageAddedUp(Fact, frozen=True, tag="damage_sum"):
    attacker: Who
    terms: Terms
    wording = Wording(detail="Damage: {sum}.")


class RaisedToOne(AboutTwo, frozen=True, tag="least"):
    wording = Wording(detail="A blow does at least 1.")


class DidNoDamage(AttackOutcome, frozen=True, tag="miss"):
    wording = Wording("{attacker} attacks {target} with {the_weapon}: no damage.", public=SAME, tally="miss")


class DidDamage(AttackOutcome, frozen=True, tag="hit"):
    amount: Amount
    rolls: Rolls
    wording = Wording(
        "{attacker} does {amount} damage to {target} with {the_weapon}.",
        detail="Damage roll {roll}.",
        verdict="{amount} damage.",
        tone="bad",
        public="{attacker} damages {target}.",
        tally="hit",
    )
