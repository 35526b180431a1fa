"""Actions on one combatant that every ruleset has."""

from typing import Any, ClassVar

from gmtracker.core import conditions, objections
from gmtracker.core.bidi import isolated
from gmtracker.core.dice import parse_dice
from gmtracker.core.encounter import Combatant, Condition, Encounter
from gmtracker.core.facts import PARAGRAPH, Fact
from gmtracker.core.limits import Refused
from gmtracker.core.step import Action, Step


class Aimed(Action, frozen=True):
    """Something that happens to a target, with no actor."""

    nature: ClassVar[str] = "event"
    verb: ClassVar[str]
    target: str

    def title(self, fight: Encounter) -> str:
        return f"{self.verb} {fight[self.target].name}"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.target)


class Deed(Action, frozen=True):
    """Something that an actor does."""

    verb: ClassVar[str]
    actor: str

    def title(self, fight: Encounter) -> str:
        return f"{isolated(fight[self.actor].name)} {self.verb}"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.to_acting(fight, self.actor)


class Effort(Deed, frozen=True):
    """A deed that does not count as acting: only the dead cannot do it."""

    nature: ClassVar[str] = "event"

    def objections(self, fight: Encounter) -> list[str]:
        return objections.if_dead(fight, self.actor)


class Strike(Deed, frozen=True):
    """What every ruleset's attack has."""

    verb: ClassVar[str] = "attacks"
    target: str
    weapon: str | None = None
    modifier: int = 0

    def objections(self, fight: Encounter) -> list[str]:
        return objections.to_striking(fight, self.actor, self.target)

    def weapon_of(self, actor: Combatant) -> Any:
        for weapon in actor.sheet.weapons:
            if self.weapon is None or weapon.name == self.weapon:
                return weapon
        raise Refused(f"{actor.name} has no {self.weapon or 'weapon'}. Edit their sheet to add one.")

    def is_melee(self, actor: Combatant) -> bool:
        return True

    def remember(self, step: Step, habits: dict[str, str]) -> None:
        actor = step.combatants[self.actor]
        foe = self.target if self.is_melee(actor) else actor.foe
        habits = actor.habits | habits
        if actor.foe != foe or actor.last_target != self.target or actor.habits != habits:
            step.change(self.actor, foe=foe, last_target=self.target, habits=habits)


class GroupAttack(Action, frozen=True):
    """Several attack in one go. One holds back if an earlier one has already put their target down."""

    attacks: tuple[Strike, ...]

    def run(self, step: Step) -> None:
        for attack in self.attacks:  # first, so that a defender knows how many are coming
            if attack.is_melee(step[attack.actor]):
                step.change(attack.actor, foe=attack.target)
        for attack in self.attacks:
            step.tell(PARAGRAPH)
            if step.fight.rules.is_down(step[attack.target]):
                step.tell(Fact("held", attack.actor, attack.target))
            else:
                attack.run(step)
            step.fight.rules.settle(step)

    def title(self, fight: Encounter) -> str:
        return self.attacks[0].title(fight) if len(self.attacks) == 1 else f"{len(self.attacks)} attacks"

    def objections(self, fight: Encounter) -> list[str]:
        return list(dict.fromkeys(reason for attack in self.attacks for reason in attack.objections(fight)))


def roll_amount(step: Step, purpose: str, amount: int | str, roller: str, about: str = "") -> int:
    """A plain number or the roll of some dice, and never below 0."""
    roll = step.roll(purpose, parse_dice(str(amount)), roller, about)
    total = max(0, roll.total)
    if roll.faces:
        step.tell(Fact("amount_roll", roller, about, amount=total, rolls=(roll,)))
    return total


class Damage(Aimed, frozen=True):
    verb: ClassVar[str] = "Damage"
    amount: int | str

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "damage", self.amount, self.target)
        step.tell(Fact("damaged", whom=self.target, amount=amount))
        step.harm(self.target, amount)


class Heal(Aimed, frozen=True):
    verb: ClassVar[str] = "Heal"
    amount: int | str
    spell: bool = False

    def run(self, step: Step) -> None:
        amount = roll_amount(step, "healing", self.amount, self.target)
        heal(step, self.target, amount, self.spell)


def heal(step: Step, who: str, amount: int, spell: bool) -> None:
    current, full = step.fight.rules.health(step[who])
    amount = min(amount, full - current)
    step.tell(Fact("healed", whom=who, amount=amount))
    step.fight.rules.mend(step, who, amount, spell)


class Kill(Aimed, frozen=True):
    verb: ClassVar[str] = "Kill"

    def run(self, step: Step) -> None:
        step.change(self.target, killed=True)
        step.tell(Fact("killed", self.target))


class _Unopposed(Aimed, frozen=True):
    nature: ClassVar[str] = "edit"

    def objections(self, fight: Encounter) -> list[str]:
        return []


class Revive(_Unopposed, frozen=True):
    verb: ClassVar[str] = "Revive"

    def run(self, step: Step) -> None:
        step.change(self.target, killed=False)
        step.tell(Fact("revived", self.target))


class AddCondition(Aimed, frozen=True):
    nature: ClassVar[str] = "edit"
    condition: Condition
    rounds: int | None = None

    def run(self, step: Step) -> None:
        conditions.put_on(step, self.target, self.condition, self.rounds)

    def title(self, fight: Encounter) -> str:
        return f"{fight[self.target].name}: {self.condition.name}"


class ClearCondition(_Unopposed, frozen=True):
    name: str

    def run(self, step: Step) -> None:
        conditions.take_off(step, self.target, self.name)

    def title(self, fight: Encounter) -> str:
        return f"Clear {self.name}"


class Engage(Action, frozen=True):
    nature: ClassVar[str] = "edit"
    actor: str
    target: str | None

    def run(self, step: Step) -> None:
        step.change(self.actor, foe=self.target, last_target=self.target)
        step.tell(Fact("engaged", self.actor, self.target) if self.target else Fact("disengaged", self.actor))

    def title(self, fight: Encounter) -> str:
        return f"Set {fight[self.actor].name}'s foe"
