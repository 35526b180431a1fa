"""One step of history, as it is stored."""

from typing import Annotated, Any, Generic, TypeVar

from msgspec import UNSET, Meta, UnsetType, field

from gmtracker.core.model.effects import Conditions
from gmtracker.core.model.encounter import (
    CombatantOf,
    CounterLevels,
    Habits,
    OptionsT,
    Phase,
    Presence,
    SheetT,
    Side,
    StateT,
    Thresholds,
)
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.values.limits import (
    MAX_COMBATANTS,
    Amount,
    Count,
    Id,
    Initiative,
    Label,
    Name,
    Notes,
    Record,
    Round,
)

Ids = Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)]


class CombatantPatch(Record, Generic[SheetT, StateT], frozen=True):
    """Some fields of one combatant."""

    id: Id
    name: Name | UnsetType = UNSET
    side: Side | UnsetType = UNSET
    sheet: SheetT | UnsetType = UNSET
    state: StateT | UnsetType = UNSET
    presence: Presence | UnsetType = UNSET
    hidden: bool | UnsetType = UNSET
    notes: Notes | UnsetType = UNSET
    conditions: Conditions | UnsetType = UNSET
    killed: bool | UnsetType = UNSET
    initiative: Initiative | UnsetType | None = UNSET
    last_turn: Count | UnsetType = UNSET
    foe: Id | UnsetType | None = UNSET
    last_target: Id | UnsetType | None = UNSET
    habits: Habits | UnsetType = UNSET
    health_dice: Label | UnsetType = UNSET
    member: bool | UnsetType = UNSET
    due_round: Round | UnsetType | None = UNSET
    counters: CounterLevels | UnsetType = UNSET
    hurt_by: tuple[Name, ...] | UnsetType = UNSET


class PatchOf(Record, Generic[SheetT, StateT, OptionsT], frozen=True, omit_defaults=True):
    """One side of an entry: the values that differ from the other side."""

    options: OptionsT | UnsetType = UNSET
    title: Name | UnsetType = UNSET
    party: Name | UnsetType = UNSET
    phase: Phase | UnsetType = UNSET
    round: Round | UnsetType = UNSET
    turn: Id | UnsetType | None = UNSET
    roster: Ids | UnsetType = UNSET
    order: Ids | UnsetType = UNSET
    sitting_out: Ids | UnsetType = UNSET
    notes: Notes | UnsetType = UNSET
    day: Round | UnsetType = UNSET
    thresholds: Thresholds | UnsetType | None = UNSET
    changed: tuple[CombatantPatch[SheetT, StateT], ...] = ()
    only_here: tuple[CombatantOf[SheetT, StateT], ...] = ()


Patch = PatchOf[Any, Any, Any]


class ValueChange(Record, frozen=True, array_like=True):
    """A derived value as it read before and after, kept so that a later rules fix cannot rewrite the log."""

    who: Id
    what: Label
    before: Amount | Label
    after: Amount | Label


STATUS = "status"


FactT = TypeVar("FactT")


class EntryOf(Record, Generic[SheetT, StateT, OptionsT, FactT], frozen=True, omit_defaults=True):
    title: Label
    round: Round
    before: PatchOf[SheetT, StateT, OptionsT]
    after: PatchOf[SheetT, StateT, OptionsT]
    facts: tuple[FactT, ...] = ()
    changes: tuple[ValueChange, ...] = field(default=(), name="shifts")
    aftermath: bool = False
    day: Count = 0  # of an entry made in camp

    @property
    def restarts(self) -> bool:
        return self.after.phase == "setup"


Entry = EntryOf[Any, Any, Any, Fact]
