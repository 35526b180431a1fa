"""Coming round, nights and lasting changes."""

from gmtracker.core.model.facts import SAME, AboutOne, Fact, Rolls, Who, Wording
from gmtracker.core.model.values.limits import Amount, Label


class _WakingRolled(Fact, frozen=True):
    who: Who
    rolls: Rolls


class CameRound(_WakingRolled, frozen=True, tag="wakes"):
    wording = Wording("{who} comes round.", detail="Waking roll {roll}.", verdict="Awake.", tone="good", public=SAME)


class StayedUnconscious(_WakingRolled, frozen=True, tag="sleeps_on"):
    wording = Wording("{who} does not come round.", detail="Waking roll {roll}: needed 1.", verdict="Not a 1.")


class WokeInTheNight(AboutOne, frozen=True, tag="wakes_at_night"):
    wording = Wording("{who} comes round, with 1 Health Point.", tone="good", public="{who} comes round.")


class _InfectionRolled(Fact, frozen=True):
    who: Who
    wound_level: Amount
    rolls: Rolls


class WoundsClosed(_InfectionRolled, frozen=True, tag="closes"):
    wording = Wording(
        "{who}'s wounds stabilize.",
        detail="Rolled {roll}, above wound level {wound_level}.",
        verdict="Above {wound_level}: stabilized.",
        tone="good",
        public=SAME,
    )


class WoundsInfected(_InfectionRolled, frozen=True, tag="festers"):
    wording = Wording(
        "{who}'s wounds are infected.",
        detail="Rolled {roll}, not above wound level {wound_level}.",
        verdict="Not above {wound_level}: infected.",
        tone="bad",
        public=SAME,
    )


class AfflictionPicked(Fact, frozen=True, tag="afflicts"):
    who: Who
    characteristic: Label
    rolls: Rolls
    wording = Wording(detail="A {roll} picks {characteristic}.", verdict="{characteristic}.")


class LostForGood(Fact, frozen=True, tag="lost_for_good"):
    who: Who
    characteristic: Label
    amount: Amount
    left: Amount
    rolls: Rolls
    wording = Wording(
        "{who} loses {amount} {characteristic} for good, leaving {left}.",
        detail="Rolled {roll} for the loss.",
        verdict="{amount} lost for good.",
        tone="bad",
    )


class Mended(Fact, frozen=True, tag="mends"):
    who: Who
    amount: Amount
    health: Amount
    pool: Label = "Strength"
    wording = Wording("{who} regains {amount} {pool}, to {health}.", tone="good")


class NotMendingYet(Fact, frozen=True, tag="not_mending"):
    who: Who
    wording = Wording(detail="{who} will mend from the fifth night on.")


class CharacteristicRose(Fact, frozen=True, tag="gain"):
    who: Who
    characteristic: Label
    score: Amount
    wording = Wording("{who}'s full {characteristic} rises to {score}.", tone="good")


class _BonusReviewed(Fact, frozen=True):
    who: Who
    change: Amount


class BonusAdjusted(_BonusReviewed, frozen=True, tag="bonus_adjusted"):
    wording = Wording("{who}'s melee weapon bonuses change by {change:+}.")


class BonusKept(_BonusReviewed, frozen=True, tag="bonus_kept"):
    wording = Wording("{who}'s weapon bonuses stay as they are.")
