"""What the sheets and weapons of every ruleset have. These fields follow the ruleset's own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Protocol, TypeVar

from gmtracker.core.model.effects import Condition, DamageTags, Inflicts, fold_tags
from gmtracker.core.model.fields import LISTED, about, require_unique_names
from gmtracker.core.model.powers import Counter, Named, Power, Uses
from gmtracker.core.model.values.limits import Name, Record, Refused

PowerT = TypeVar("PowerT", bound=Power)
NamedT = TypeVar("NamedT", bound=Named)


class BaseWeapon(Named, frozen=True, kw_only=True, omit_defaults=True):
    tags: DamageTags = ()
    uses: Uses = ""
    inflicts: Inflicts = None

    def __post_init__(self) -> None:
        fold_tags(self, "tags")

    def own_counter(self) -> Counter | None:
        """The one that it uses, where the weapon says what that holds, as a gun with a clip does."""
        return None

    def damage_tags(self) -> tuple[str, ...]:
        """A ruleset whose weapons have a type adds that."""
        return self.tags


class BaseSheet(Record, Generic[PowerT], frozen=True, kw_only=True):
    """A ruleset's sheet adds `weapons` and its own fields. `PowerT` is the union of its kinds of power."""

    changeable: ClassVar[Mapping[str, str]] = {}  # the same as `Rules.scores`
    traits: Annotated[tuple[Condition, ...], LISTED, about("Traits", "trait", hint="bony (resists piercing)")] = ()
    counters: Annotated[tuple[Counter, ...], LISTED, about("Counters", "counter", hint="arrows (12)")] = ()
    powers: Annotated[tuple[PowerT, ...], LISTED, about("Powers", "power", hint="potion (heal, d6)")] = ()
    routine: Annotated[tuple[Name, ...], LISTED, about("Routine", kind="names", hint="claw, claw, bite", span=6)] = ()

    def check_lists(self, **own_lists: Sequence[Any]) -> None:
        """For `__post_init__`, with the ruleset's own lists by name."""
        effects = list(self.traits)
        for what, items in {"traits": self.traits, "counters": self.counters, "powers": self.powers}.items():
            require_unique_names(items, what)
        for what, own in own_lists.items():
            require_unique_names(own, what)
        for listed in (self.powers, *own_lists.values()):
            effects += [item.inflicts for item in listed if getattr(item, "inflicts", None)]  # type: ignore
        for effect in effects:
            if unknown := effect.changes.keys() - self.changeable.keys():
                known = ", ".join(key.replace("_", " ") for key in self.changeable)
                raise Refused(f"“{effect.name}” cannot change “{min(unknown)}”; the scores are: {known}")


class AnySheet(Protocol):
    """What the shared code needs of every ruleset's sheet."""

    @property
    def weapons(self) -> Sequence[BaseWeapon]: ...

    @property
    def traits(self) -> tuple[Condition, ...]: ...

    @property
    def counters(self) -> Sequence[Counter]: ...

    @property
    def powers(self) -> Sequence[Power]: ...

    @property
    def routine(self) -> Sequence[str]: ...


def find_named(items: Iterable[NamedT], name: str) -> NamedT | None:
    """In any letter case, though the exact one comes first."""
    found = None
    for item in items:
        if item.name == name:
            return item
        if found is None and item.name.casefold() == name.casefold():
            found = item
    return found


def routine_of(sheet: AnySheet) -> list[BaseWeapon]:
    return [weapon for name in sheet.routine if (weapon := find_named(sheet.weapons, name))]


def loose_ends(sheet: AnySheet) -> list[str]:
    """The names on a sheet that point at nothing. A sheet is made piece by piece, so these only earn a warning."""
    missing = [name for name in dict.fromkeys(sheet.routine) if not find_named(sheet.weapons, name)]
    users: list[BaseWeapon | Power] = [*sheet.weapons, *sheet.powers]
    return [f"The routine has “{name}”, which is not one of the weapons." for name in missing] + [
        f"“{user.name}” uses “{user.uses}”, which is not one of the counters."
        for user in users
        if user.uses and not find_named(sheet.counters, user.uses)
    ]
