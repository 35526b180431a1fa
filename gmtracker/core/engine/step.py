"""The one pure step: an encounter, an action and dice in; the next encounter and its facts out."""

from collections.abc import Callable, Hashable
from typing import Any, Generic

from msgspec.structs import replace

from gmtracker.core.model.dice import Dice, DiceSource, Roll, RollRequest, roll_of
from gmtracker.core.model.encounter import CombatantOf, EncounterOf, OptionsT, SheetT, StateT
from gmtracker.core.model.facts import Fact


class StepOf(Generic[SheetT, StateT, OptionsT]):
    """The draft that an action works on. The encounter that it began from is never touched."""

    __slots__ = ("combatants", "dice", "emit", "facts", "fight", "report")

    def __init__(self, fight: EncounterOf[SheetT, StateT, OptionsT], dice: DiceSource) -> None:
        self.combatants = fight.combatants.copy()
        self.fight = replace(fight, combatants=self.combatants)
        self.dice = dice
        self.facts: list[Fact] = []
        self.emit = self.facts.append
        self.report: dict[str, Any] = {}

    def __getitem__(self, who: str) -> CombatantOf[SheetT, StateT]:
        return self.combatants[who]

    def update_fight(self, **fields: Any) -> None:
        self.fight = replace(self.fight, **fields)

    def update_combatant(self, who: str, **fields: Any) -> None:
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
        outcome_of: Callable[[int], Hashable] | None = None,
        at_most: int | None = None,
    ) -> Roll:
        return (
            self.dice.roll(RollRequest(purpose, dice, roller, about, outcome_of, at_most))
            if dice.count
            else roll_of(dice, ())
        )

    def harm(self, who: str, amount: int, by: str = "", remnant: str = "") -> None:
        """`remnant` names what an earlier blow left on them, such as a dose of poison, if the harm comes from that."""
        if amount > 0:
            self.emit(Fact("harm", by, who, remnant, amount))
            self.fight.rules.harm(self, who, amount)


Step = StepOf[Any, Any, Any]
