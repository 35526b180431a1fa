"""Poison, falls, checks and fright."""

from gmtracker.core.model.facts import SAME, AboutOne, Fact, Rolls, Terms, Who, Wording
from gmtracker.core.model.values.limits import Amount, Label


class Poisoned(Fact, frozen=True, tag="poisoned"):
    source: Who
    target: Who
    poison: Label
    wording = Wording("{target} takes a dose of {poison} poison.", tone="bad", public="{target} is poisoned.")


class PoisonWorked(Fact, frozen=True, tag="poison_works"):
    who: Who
    poison: Label
    amount: Amount
    rolls: Rolls
    pool: Label = "Strength"
    wording = Wording(
        "Poison costs {who} {amount} {pool}.",
        detail="A {poison} dose: rolled {roll}.",
        verdict="{amount} damage.",
        tone="bad",
        public="Poison hurts {who}.",
    )


class _DeadlyPoisonRolled(Fact, frozen=True):
    source: Who
    target: Who
    poison: Label
    strength: Amount
    rolls: Rolls


class SurvivedPoison(_DeadlyPoisonRolled, frozen=True, tag="survives_poison"):
    wording = Wording(
        "{target} withstands {poison} poison.",
        detail="Poison: rolled {roll} against Strength {strength}.",
        verdict="Not above Strength {strength}.",
        tone="good",
        public="{target} withstands poison.",
    )


class DiedOfPoison(_DeadlyPoisonRolled, frozen=True, tag="dies_of_poison"):
    wording = Wording(
        "{target} dies of {poison} poison.",
        detail="Poison: rolled {roll} against Strength {strength}.",
        verdict="Above Strength {strength}: death.",
        tone="bad",
        public="{target} dies of poison.",
    )


class Fell(Fact, frozen=True, tag="fall"):
    target: Who
    amount: Amount
    metres: Amount
    terms: Terms
    wording = Wording(
        "{target} falls {metres} m and takes {amount}.", detail="Damage: {sum}.", tone="bad", public="{target} falls."
    )


class CheckMade(Fact, frozen=True):
    who: Who
    ability: Label
    difficulty: Amount
    terms: Terms
    rolls: Rolls


class CheckPassed(CheckMade, frozen=True, tag="passes"):
    wording = Wording(
        "{who} passes a check of {ability}.",
        detail="{sum} against {difficulty}.",
        verdict="{total} reaches {difficulty}.",
        tone="good",
        public=SAME,
    )


class CheckFailed(CheckMade, frozen=True, tag="fails"):
    wording = Wording(
        "{who} fails a check of {ability}.",
        detail="{sum} against {difficulty}.",
        verdict="{total} is short of {difficulty}.",
        tone="warn",
        public=SAME,
    )


class CheckRolledUnder(CheckMade, frozen=True, tag="rolls_under"):
    wording = Wording(
        "{who} passes a check of {ability}.",
        detail="Difficulty {difficulty}: needed {total} or less, rolled {roll}.",
        verdict="{total} or less: passed.",
        tone="good",
        public=SAME,
    )


class CheckRolledOver(CheckMade, frozen=True, tag="rolls_over"):
    wording = Wording(
        "{who} fails a check of {ability}.",
        detail="Difficulty {difficulty}: needed {total} or less, rolled {roll}.",
        verdict="Above {total}: failed.",
        tone="warn",
        public=SAME,
    )


class FrightRolled(Fact, frozen=True, tag="fright_roll"):
    who: Who
    terms: Terms
    rolls: Rolls
    wording = Wording(detail="Fright {total} ({sum}).", verdict="Less Rank, it leaves {total}.")


class TerrorRolled(Fact, frozen=True, tag="terror"):
    who: Who
    fright: Amount
    rolls: Rolls
    wording = Wording(detail="Terror: death on {fright} or less, rolled {roll}.", verdict="Death on {fright} or less.")


class WithstoodFright(AboutOne, frozen=True, tag="withstands_fright"):
    wording = Wording("{who} withstands it.", tone="good", public=SAME)


class FacedFright(AboutOne, frozen=True, tag="fright"):
    wording = Wording("{who} faces a fright.", public=SAME)


class DiedOfFright(AboutOne, frozen=True, tag="dies_of_fright"):
    wording = Wording("{who} dies of fright.", tone="bad", public=SAME)
