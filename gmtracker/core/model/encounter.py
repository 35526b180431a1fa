"""The state of a fight. It holds causes only: every current score is derived by the ruleset."""

from collections.abc import Iterator
from os import urandom
from typing import Annotated, Any, Generic, Literal, TypedDict, TypeVar

from msgspec import Meta, Struct

from gmtracker.core.model.effects import Condition, Conditions
from gmtracker.core.model.powers import CounterLevel
from gmtracker.core.model.sheets import AnySheet
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.limits import Count, Id, Initiative, Label, Name, Notes, Record, Round

SheetT = TypeVar("SheetT", bound=AnySheet)
StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT")

Side = Literal["party", "foes", "neutral"]
# Only members of the party are ever absent, which is left out of this fight, or retired.
Presence = Literal["present", "reserve", "fled", "surrendered", "absent", "retired"]
Phase = Literal["setup", "fighting", "ended", "camp"]
NOT_IN_THE_FIGHT = ("absent", "retired")
Thresholds = Annotated[dict[Round, Count], Meta(max_length=100)]  # the experience needed, by Rank
SIDES: dict[Side, str] = {"party": "Party", "foes": "Foes", "neutral": "Neutral"}

DEFAULT_PARTY = "The party"
DEFAULT_TITLE = "Untitled encounter"


def new_id() -> str:
    return urandom(5).hex()


Habits = dict[Name, Name]
CounterLevels = dict[Name, CounterLevel]


class CombatantOf(Record, Generic[SheetT, StateT], frozen=True, omit_defaults=True):
    id: Id
    name: Name
    side: Side
    sheet: SheetT
    state: StateT
    presence: Presence = "present"
    hidden: bool = False
    notes: Notes = ""
    conditions: Conditions = ()
    killed: bool = False
    initiative: Initiative | None = None  # where the ruleset rolls it
    last_turn: Count = 0  # the last round in which they were given the turn
    foe: Id | None = None
    last_target: Id | None = None
    habits: Habits = {}  # their last attack's choices, offered again
    health_dice: Label = ""  # full health is rolled from these for each copy that joins a fight
    member: bool = False  # of the party, whichever side they are on just now
    due_round: Round | None = None  # of a reserve: when the GM is told to bring them in
    counters: CounterLevels = {}  # those of the sheet's that are not simply full
    hurt_by: tuple[Name, ...] = ()  # the tags to which they have lost health in this round

    def __post_init__(self) -> None:
        if self.health_dice:
            parse_dice(self.health_dice)

    def has(self, condition: str) -> bool:
        for held in self.conditions:  # noqa: SIM110 (any() is four times as slow, and this is the hottest call)
            if held.name == condition:
                return True
        return False

    def effects(self) -> tuple[Condition, ...]:
        """Their traits, and then their conditions in the order in which they were put on."""
        return self.sheet.traits + self.conditions

    def helpless(self) -> str:
        """The name of what makes them helpless, if anything does."""
        for effect in self.sheet.traits + self.conditions:
            if effect.helpless:
                return effect.name
        return ""

    def kept_from_acting(self) -> str:
        """The name of an effect that costs them their turn, if one does."""
        for effect in self.sheet.traits + self.conditions:
            if effect.no_turn or effect.helpless:
                return effect.name
        return ""

    def immunity(self, *tags: str) -> str:
        """Why they are immune to one of these, in words, if they are."""
        for effect in self.sheet.traits + self.conditions:
            for tag in tags:
                if tag in effect.immune:
                    return f"{effect.name}: immune to {tag}"
        return ""


class EncounterData(Struct, Generic[SheetT, StateT, OptionsT], frozen=True):
    """A fight without its rules. The engine's `EncounterOf` adds them."""

    id: str
    options: OptionsT
    title: str = DEFAULT_TITLE
    party: str = DEFAULT_PARTY
    phase: Phase = "setup"
    round: int = 1
    turn: str | None = None
    roster: tuple[str, ...] = ()  # everyone, in the order that breaks ties
    order: tuple[str, ...] = ()  # this round's turns: everyone who is present
    sitting_out: tuple[str, ...] = ()  # came back after their turn, and get no other this round
    combatants: dict[str, CombatantOf[SheetT, StateT]] = {}
    notes: str = ""
    day: int = 1
    thresholds: Thresholds | None = None  # if the GM has changed the ruleset's own

    def __getitem__(self, who: str) -> CombatantOf[SheetT, StateT]:
        return self.combatants[who]

    def is_unfinished(self) -> bool:
        """Being set up or fought: neither ended, nor a time in camp."""
        return self.phase in ("setup", "fighting")

    def present(self) -> Iterator[CombatantOf[SheetT, StateT]]:
        return map(self.combatants.__getitem__, self.order)

    def listed(self) -> tuple[str, ...]:
        """This round's order, and then those off the scene. Only camp lists the members who are not in the fight."""
        if len(self.order) == len(self.roster):
            return self.order
        unlisted = ("present",) if self.phase == "camp" else ("present", *NOT_IN_THE_FIGHT)
        return self.order + tuple(who for who in self.roster if self.combatants[who].presence not in unlisted)

    def members(self) -> list[CombatantOf[SheetT, StateT]]:
        """The party's whole roll: also the dead, the retired, and those left out of this fight."""
        return [self.combatants[who] for who in self.roster if self.combatants[who].member]

    def everyone(self) -> Iterator[CombatantOf[SheetT, StateT]]:
        return map(self.combatants.__getitem__, self.listed())


Combatant = CombatantOf[Any, Any]


class CombatantChanges(TypedDict, total=False):
    """The fields that a step may set, so that a misspelt one fails the type check."""

    name: str
    side: Side
    sheet: Any
    state: Any
    presence: Presence
    hidden: bool
    notes: str
    conditions: Conditions
    killed: bool
    initiative: int | None
    last_turn: int
    foe: str | None
    last_target: str | None
    habits: Habits
    health_dice: str
    member: bool
    due_round: int | None
    counters: CounterLevels
    hurt_by: tuple[str, ...]


class EncounterChanges(TypedDict, total=False):
    options: Any
    title: str
    party: str
    phase: Phase
    round: int
    turn: str | None
    roster: tuple[str, ...]
    order: tuple[str, ...]
    sitting_out: tuple[str, ...]

    notes: str
    day: int
    thresholds: Thresholds | None
