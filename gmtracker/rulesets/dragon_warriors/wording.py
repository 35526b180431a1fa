"""Dragon Warriors facts in words."""

from gmtracker.core.model.facts import SAME, SHARED_WORDING, Wording

_NEEDED = "Needed {total} or less ({sum}), rolled {roll}"
_BLOW = "Damage: {sum}."

WORDING = SHARED_WORDING | {
    "no_roll": Wording(detail="No hit roll: {whom} is shocked."),
    "hit_made": Wording(detail=_NEEDED + ".", verdict="A hit.", tone="good"),
    "hit_failed": Wording(detail=_NEEDED + ".", verdict="A miss."),
    "hit_never": Wording(detail=_NEEDED + ", which always misses.", verdict="A {roll} always misses."),
    "hit_critical": Wording(detail=_NEEDED + ": a critical.", verdict="A critical!", tone="good"),
    "hit_always": Wording(detail=_NEEDED + ", which always hits.", verdict="A {roll} always hits.", tone="good"),
    "confirm_made": Wording(detail="Confirm roll {roll}: confirmed.", verdict="Confirmed.", tone="good"),
    "confirm_failed": Wording(detail="Confirm roll {roll}: not confirmed.", verdict="Not confirmed."),
    "confirm_never": Wording(detail="Confirm roll {roll}: never confirms.", verdict="A {roll} never confirms."),
    "confirm_critical": Wording(detail="Confirm roll {roll}: perfect.", verdict="Perfect!", tone="good"),
    "margin": Wording(detail="Success Margin {limit}: {signed}."),
    "through": Wording(
        detail="Bypass {name}: {sum} against armour {limit}: through.",
        verdict="{sum} beats armour {limit}: through.",
        tone="good",
    ),
    "stopped": Wording(
        detail="Bypass {name}: {sum} against armour {limit}: stopped.",
        verdict="{sum} does not beat armour {limit}: stopped.",
    ),
    "miss": Wording("{who} misses {whom} with {weapon}.", public=SAME, tally="miss"),
    "bruise": Wording(
        "{who} bruises {whom} with {weapon} for 1.", tone="warn", public="{who} bruises {whom}.", tally="hit"
    ),
    "wound": Wording(
        "{who} wounds {whom} with {weapon} for {amount}.", _BLOW, tone="bad", public="{who} wounds {whom}.", tally="hit"
    ),
    "critical": Wording(
        "{who} lands a critical on {whom} with {weapon} for {amount}.",
        "Damage: ({sum}) × {limit}.",
        tone="bad",
        public="{who} lands a critical on {whom}.",
        tally="critical",
    ),
    "pulled_free": Wording(
        detail="The weapon comes free: rolled {roll} against Strength {limit}.", verdict="It comes free.", tone="good"
    ),
    "sticks": Wording(
        "{who}'s {name} sticks in {whom}.",
        "To free it: rolled {roll} against Strength {limit}.",
        "It sticks.",
        "warn",
        SAME,
    ),
    "thrown": Wording("{whom} is thrown {amount} m.", "1 m for every {limit} damage.", public="{whom} is thrown back."),
    "thrown_into": Wording(
        "{whom} is thrown {amount} m into an obstacle.",
        "1 m for every {limit} damage.",
        public="{whom} is thrown back.",
    ),
    "reflexes_made": Wording(
        detail="Reflexes roll {roll} against {limit}: made.", verdict="Made: {limit} or less.", tone="good"
    ),
    "reflexes_failed": Wording(
        detail="Reflexes roll {roll} against {limit}: failed.", verdict="Failed: above {limit}."
    ),
    "impact": Wording("The impact does {amount} more.", "Impact roll {roll}.", "{amount} damage.", "bad"),
    "shock": Wording("{who} makes a shock attack on {whom}.", public=SAME),
    "resting": Wording("{who} rests.", public=SAME),
    "bandaging": Wording("{who} begins to bandage {whom}.", public=SAME),
    "picking": Wording("{who} begins to pick a lock.", public=SAME),
    "freeing": Wording("{who} works the weapon free.", public=SAME),
    "stops_resting": Wording("{who} stops resting.", public=SAME),
    "stops_bandaging": Wording("{who} stops bandaging.", public=SAME),
    "stops_picking": Wording("{who} stops picking the lock.", public=SAME),
    "stops_freeing": Wording("{who} stops working the weapon free.", public=SAME),
    "recovered": Wording("{who} has rested a minute and recovers.", public=SAME),
    "bandaged": Wording(
        "{who} stabilizes {whom}.", "Needed Rank {limit} or less, rolled {roll}.", "Stabilized.", "good", SAME
    ),
    "bandage_fails": Wording(
        "{who} fails to stabilize {whom}.",
        "Needed Rank {limit} or less, rolled {roll}.",
        "Above Rank {limit}.",
        public=SAME,
    ),
    "lock_done": Wording(
        "{who} has the measure of the lock: the GM says whether it opens.",
        "Needed Rank {limit} or less, rolled {roll}.",
        "Done.",
        "good",
        SAME,
    ),
    "lock_resists": Wording(
        "The lock still resists {who}.",
        "Needed Rank {limit} or less, rolled {roll}.",
        "Above Rank {limit}.",
        public=SAME,
    ),
    "drops": Wording("{who} drops {name}.", public=SAME),
    "cast": Wording("{who} casts {name}.", "Cost {amount} ({sum}).", public="{who} casts a spell."),
    "trap": Wording("{whom} tries to evade.", public=SAME),
    "effect_hits": Wording("It takes effect on {whom}.", public="{whom} is affected."),
    "effect_harms": Wording("{whom} is hit for {amount}.", _BLOW, "{amount} damage.", "bad", "{whom} is hit."),
    "evaded": Wording("{whom} gets clear.", public=SAME),
    "resisted": Wording("{whom} resists.", public=SAME),
    "poisoned": Wording("{whom} takes a dose of {name} poison.", tone="bad", public="{whom} is poisoned."),
    "unpoisoned": Wording("{whom} is rid of its poison.", public=SAME),
    "poison_works": Wording(
        "Poison costs {who} {amount} Strength.",
        "A {name} dose: rolled {roll}.",
        "{amount} damage.",
        "bad",
        "Poison hurts {who}.",
    ),
    "fall": Wording("{whom} falls {limit} m and takes {amount}.", _BLOW, tone="bad", public="{whom} falls."),
    "passes": Wording(
        "{who} passes a check of {name}.", "{sum} against {limit}.", "{total} reaches {limit}.", "good", SAME
    ),
    "fails": Wording(
        "{who} fails a check of {name}.", "{sum} against {limit}.", "{total} is short of {limit}.", "warn", SAME
    ),
    "fright": Wording("{who} faces a fright.", public=SAME),
    "dies_of_fright": Wording("{who} dies of fright.", tone="bad", public=SAME),
    "night": Wording("{name} passes.", public=SAME),
    "closes": Wording(
        "{who}'s wounds stabilize.",
        "Rolled {roll}, above wound level {limit}.",
        "Above {limit}: stabilized.",
        "good",
        SAME,
    ),
    "festers": Wording(
        "{who}'s wounds are infected.",
        "Rolled {roll}, not above wound level {limit}.",
        "Not above {limit}: infected.",
        "bad",
        SAME,
    ),
    "afflicts": Wording(detail="A {roll} picks {name}.", verdict="{name}."),
    "lost_for_good": Wording(
        "{who} loses {amount} {name} for good, leaving {limit}.",
        "Rolled {roll} for the loss.",
        "{amount} lost for good.",
        "bad",
    ),
    "mends": Wording("{who} regains {amount} Strength, to {limit}.", tone="good"),
    "experience": Wording("{who} gains {amount} experience, to {limit}.", "Experience: {sum}.", tone="good"),
    "rank": Wording("{who} reaches Rank {amount}.", tone="good"),
    "gain": Wording("{who}'s full {name} rises to {limit}.", tone="good"),
    "bonus_adjusted": Wording("{who}'s melee weapon bonuses change by {signed}."),
    "bonus_kept": Wording("{who}'s weapon bonuses stay as they are."),
}
