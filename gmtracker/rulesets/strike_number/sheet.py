"""What is stored for Strike Number, and the scores derived from it."""

from typing import Annotated

from gmtracker.core.engine.conditions import with_changes
from gmtracker.core.engine.step import EncounterOf, StepOf, state_updater
from gmtracker.core.model.dice import parse_dice
from gmtracker.core.model.encounter import CombatantOf
from gmtracker.core.model.explained import Explained, explain
from gmtracker.core.model.fields import LISTED, SHORT, about, between
from gmtracker.core.model.formatting import signed
from gmtracker.core.model.limits import MAX_SCORE, Count, Modifier, Name, Record
from gmtracker.core.model.powers import SharedPower
from gmtracker.core.model.sheets import BaseSheet, BaseWeapon
from gmtracker.core.text.notation import quote, write_extras

SCORES = {"strike_number": "Strike Number", "protective_rating": "Protective Rating"}
CHANGEABLE = {**SCORES, "damage": "Damage"}


class Weapon(BaseWeapon, frozen=True):
    damage: Annotated[Name, about("Damage dice", kind="code", span=2)]
    to_hit: Annotated[Modifier, about("To hit")] = 0

    def __post_init__(self) -> None:
        BaseWeapon.__post_init__(self)
        parse_dice(self.damage)

    def __str__(self) -> str:
        to_hit = [f"{signed(self.to_hit)} to hit"] if self.to_hit else []
        return f"{quote(self.name)} ({', '.join([self.damage, *to_hit, *write_extras(self)])})"


class Sheet(BaseSheet[SharedPower], frozen=True):
    changeable = CHANGEABLE
    # Plain hit points count: it is the nearest of our rulesets to any other game that has them.
    strike_number: Annotated[Modifier, about("Strike Number", "SN", "strike", hint="A novice has 10.")] = 10
    protective_rating: Annotated[Modifier, about("Protective Rating", "PR", "protection", "armour", "armor")] = 0
    hit_points: Annotated[
        int, between(1, MAX_SCORE), about("Hit points", "HP", "health", "hits", "max HP", "HP max")
    ] = 10
    save: Annotated[Modifier, about("Save", "saving throw", hint="Roll under it.")] = 10
    morale: Annotated[Modifier, about("Morale", "ML", hint="Roll under it.")] = 10
    initiative_bonus: Annotated[Modifier, about("Initiative bonus", "init bonus", "init mod")] = 0
    level: Annotated[int, between(1, 99), about("Level", "lvl")] = 1
    caste: Annotated[str, SHORT, about("Caste", "class", blank="none", span=2)] = ""
    experience: Annotated[Count, about("Experience", "XP", "exp")] = 0
    weapons: Annotated[tuple[Weapon, ...], LISTED, about("Weapons", "weapon", hint="sword (d8, to hit +1)")] = ()

    def __post_init__(self) -> None:
        self.check_lists(weapons=self.weapons)


class State(Record, frozen=True, omit_defaults=True):
    lost: Count = 0


class Options(Record, frozen=True):
    """The method has none."""


Combatant = CombatantOf[Sheet, State]
Encounter = EncounterOf[Sheet, State, Options]
Step = StepOf[Sheet, State, Options]


def score(who: Combatant, key: str) -> Explained:
    return with_changes(explain(SCORES[key], ("On the sheet", getattr(who.sheet, key))), who, key)


def hit_points(who: Combatant) -> Explained:
    return explain("Hit points", ("On the sheet", who.sheet.hit_points)).plus(("Damage taken", -who.state.lost))


def health(who: Combatant) -> tuple[int, int]:
    return who.sheet.hit_points - who.state.lost, who.sheet.hit_points


update_state = state_updater(State)


def explain_all(who: Combatant) -> list[Explained]:
    return [hit_points(who), *(score(who, key) for key in SCORES)]
