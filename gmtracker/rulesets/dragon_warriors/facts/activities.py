"""Resting, bandaging, locks and gear."""

from gmtracker.core.model.facts import SAME, AboutOne, AboutTwo, Fact, Rolls, Who, Wording
from gmtracker.core.model.values.limits import Amount, Label


class BeganBandaging(AboutTwo, frozen=True, tag="bandaging"):
    wording = Wording("{actor} begins to bandage {target}.", public=SAME)


class BeganResting(AboutOne, frozen=True, tag="resting"):
    wording = Wording("{who} rests.", public=SAME)


class BeganPicking(AboutOne, frozen=True, tag="picking"):
    wording = Wording("{who} begins to pick a lock.", public=SAME)


class BeganFreeing(AboutOne, frozen=True, tag="freeing"):
    wording = Wording("{who} works the weapon free.", public=SAME)


class StoppedResting(AboutOne, frozen=True, tag="stops_resting"):
    wording = Wording("{who} stops resting.", public=SAME)


class StoppedBandaging(AboutOne, frozen=True, tag="stops_bandaging"):
    wording = Wording("{who} stops bandaging.", public=SAME)


class StoppedPicking(AboutOne, frozen=True, tag="stops_picking"):
    wording = Wording("{who} stops picking the lock.", public=SAME)


class StoppedFreeing(AboutOne, frozen=True, tag="stops_freeing"):
    wording = Wording("{who} stops working the weapon free.", public=SAME)


class Recovered(AboutOne, frozen=True, tag="recovered"):
    wording = Wording("{who} has rested a minute and recovers.", public=SAME)


class _BandageRolled(Fact, frozen=True):
    healer: Who
    patient: Who
    rank: Amount
    rolls: Rolls


class Bandaged(_BandageRolled, frozen=True, tag="bandaged"):
    wording = Wording(
        "{healer} stabilizes {patient}.",
        detail="Needed Rank {rank} or less, rolled {roll}.",
        verdict="Stabilized.",
        tone="good",
        public=SAME,
    )


class BandageFailed(_BandageRolled, frozen=True, tag="bandage_fails"):
    wording = Wording(
        "{healer} fails to stabilize {patient}.",
        detail="Needed Rank {rank} or less, rolled {roll}.",
        verdict="Above Rank {rank}.",
        public=SAME,
    )


class _LockRolled(Fact, frozen=True):
    who: Who
    rank: Amount
    rolls: Rolls


class LockPicked(_LockRolled, frozen=True, tag="lock_done"):
    wording = Wording(
        "{who} has the measure of the lock: the GM says whether it opens.",
        detail="Needed Rank {rank} or less, rolled {roll}.",
        verdict="Done.",
        tone="good",
        public=SAME,
    )


class LockResisted(_LockRolled, frozen=True, tag="lock_resists"):
    wording = Wording(
        "The lock still resists {who}.",
        detail="Needed Rank {rank} or less, rolled {roll}.",
        verdict="Above Rank {rank}.",
        public=SAME,
    )


class Dropped(Fact, frozen=True, tag="drops"):
    who: Who
    load: Label
    wording = Wording("{who} drops {load}.", public=SAME)


class _AboutGear(Fact, frozen=True):
    who: Who
    load: Label


class PickedUp(_AboutGear, frozen=True, tag="picked_up"):
    wording = Wording("{who} gets back {load}.", public=SAME)


class LeftBehind(_AboutGear, frozen=True, tag="left_behind"):
    wording = Wording("{who} leaves behind {load}.", public=SAME)
