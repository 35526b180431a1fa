"""The one pure step: an encounter, an action and dice in; the next encounter and its facts out."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from gmtracker.core.dice import Dice, DiceSource, Need, Roll, roll_of
from gmtracker.core.encounter import CombatantOf, Encounter, EncounterOf, OptionsT, SheetT, StateT
from gmtracker.core.facts import PARAGRAPH, Fact


class StepOf(Generic[SheetT, StateT, OptionsT]):
    """The draft that an action works on. The encounter that it began from is never touched."""

    __slots__ = ("combatants", "dice", "facts", "fight", "report", "tell")

    def __init__(self, fight: EncounterOf[SheetT, StateT, OptionsT], dice: DiceSource) -> None:
        self.combatants = fight.combatants.copy()
        self.fight = replace(fight, combatants=self.combatants)
        self.dice = dice
        self.facts: list[Fact] = []
        self.tell = self.facts.append
        self.report: dict[str, Any] = {}

    def __getitem__(self, who: str) -> CombatantOf[SheetT, StateT]:
        return self.combatants[who]

    def set(self, **fields: Any) -> None:
        self.fight = replace(self.fight, **fields)

    def change(self, who: str, **fields: Any) -> None:
        self.combatants[who] = replace(self.combatants[who], **fields)

    def track(self, who: str, **state: Any) -> None:
        """Change fields of what the ruleset keeps about someone."""
        old: Any = self.combatants[who]
        self.combatants[who] = replace(old, state=replace(old.state, **state))

    def roll(
        self,
        purpose: str,
        dice: Dice,
        roller: str,
        about: str = "",
        alike: Callable[[int], Hashable] | None = None,
        at_most: int | None = None,
    ) -> Roll:
        return self.dice.roll(Need(purpose, dice, roller, about, alike, at_most)) if dice.count else roll_of(dice, ())

    def harm(self, who: str, amount: int, by: str = "", remnant: str = "") -> None:
        """`remnant` names what an earlier blow left on them, such as a dose of poison, if the harm comes from that."""
        if amount > 0:
            self.tell(Fact("harm", by, who, remnant, amount))
            self.fight.rules.harm(self, who, amount)


Step = StepOf[Any, Any, Any]


class Brief(NamedTuple):
    """What the GM should know before any die is rolled."""

    headline: str
    reason: str = ""
    warning: str = ""


class Wager(NamedTuple):
    """The part of an action whose odds are worth showing."""

    label: str  # follows the percentage: "to hit"
    subject: str
    play: Callable[[Step], tuple[bool, int]]  # whether it came off, and the damage
    harms: bool = False
    # Played first, one by one. They change only the subject, so equal outcomes are merged after each.
    lead_up: Sequence[Callable[[Step], object]] = ()


class Action(Struct, frozen=True, kw_only=True):
    # "play" starts the fight or takes it up again, "event" only starts it, and "edit" does neither.
    nature: ClassVar[str] = "play"

    def run(self, step: Step) -> None:
        raise NotImplementedError

    def title(self, fight: Encounter) -> str:
        """Its name in the Undo menu."""
        raise NotImplementedError

    def objections(self, fight: Encounter) -> list[str]:
        return []

    def brief(self, fight: Encounter) -> Brief | None:
        return None

    def wagers(self, fight: Encounter) -> list[Wager]:
        return []

    def parts(self) -> Sequence["Action"]:
        return (self,)


class Batch(Action, frozen=True):
    """Several actions that are reviewed, logged and undone as one."""

    name: str
    actions: tuple[Action, ...]

    def run(self, step: Step) -> None:
        for action in self.actions:
            step.tell(PARAGRAPH)
            action.run(step)
            step.fight.rules.settle(step)

    def title(self, fight: Encounter) -> str:
        return self.name

    def objections(self, fight: Encounter) -> list[str]:
        return list(dict.fromkeys(reason for action in self.actions for reason in action.objections(fight)))

    def wagers(self, fight: Encounter) -> list[Wager]:
        firsts: dict[str, Wager] = {}  # a later wager on the same subject would depend on how the first went
        for action in self.actions:
            for wager in action.wagers(fight):
                firsts.setdefault(wager.subject, wager)
        return list(firsts.values())

    def parts(self) -> Sequence[Action]:
        return [part for action in self.actions for part in action.parts()]


def together(name: str, actions: Sequence[Action]) -> Action:
    return actions[0] if len(actions) == 1 else Batch(name, tuple(actions))
