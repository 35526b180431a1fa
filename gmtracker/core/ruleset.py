"""The seam: all that the rest of the program knows about a ruleset."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from msgspec import Struct

from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Step
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.model.dice import Dice
from gmtracker.core.model.encounter import Combatant, Encounter
from gmtracker.core.model.explained import Explained, Term
from gmtracker.core.model.facts import Wording
from gmtracker.core.model.upgrades import Upgrades
from gmtracker.core.text.display import Cell, Column, Upcoming


class InitiativeRoll(NamedTuple):
    dice: Dice
    bonus: Callable[[Combatant], Term]


def rolled_initiative(who: Combatant) -> int:
    return who.initiative or 0


def _nothing(*_: object) -> None:
    """For hooks that a ruleset does not need."""


def _none_to_tell(*_: object) -> list[Any]:
    return []


def _no_weapons() -> Sequence[Any]:
    return ()


def _already_alive(who: Combatant) -> Any:
    return who.state


class Ruleset(Struct, frozen=True, kw_only=True, eq=False):
    id: str
    title: str

    # What is stored: Records whose fields carry about(). A sheet has `weapons`, and a state has `lost`.
    sheet_type: type
    state_type: type
    options_type: type
    upgrades: Upgrades = Upgrades()  # for what an older release stored
    health_field: str  # of the sheet: full health

    # The rules.
    status: Callable[[Combatant], str]  # "up", or a key of `statuses`
    is_down: Callable[[Combatant], bool]  # out of the fight
    hindrance: Callable[[Combatant], str]  # why they may not act, or ""
    takes_turn: Callable[[Combatant], bool]
    health: Callable[[Combatant], tuple[int, int]]  # current, which may be negative, and full
    harm: Callable[[Step, str, int], None]
    mend: Callable[[Step, str, int, bool], None]  # the flag: by a spell
    initiative: Callable[[Combatant], int] = rolled_initiative
    initiative_roll: InitiativeRoll | None = None
    end_round: Callable[[Step], None] = _nothing
    settle: Callable[[Step], None] = _nothing  # after every action: end what can no longer go on
    let_go: Callable[[Step, Set[str]], None] = _nothing  # these leave the scene
    unharm: Callable[[Step, str, Any], None] = _nothing  # a blow was taken back; given the state from before it
    # Takes a remnant off someone, and gives it to another if one is named.
    move_remnant: Callable[[Step, str, str, str | None], None] = _nothing
    barely_alive: Callable[[Combatant], Any] = _already_alive  # the nearest state that is not dead by wounds
    carry: Callable[[Combatant, bool], Any]  # the state for the next fight; the flag: after a short rest
    decides_death: bool = False

    # What is shown.
    health_label: str
    down_label: str = "to put them down"  # follows that chance in the odds
    statuses: Mapping[str, str]  # each with its meaning
    conditions: Mapping[str, str]  # names that the rules know, each with its meaning
    scores: Mapping[str, str]  # what a condition can change, each with its label
    wording: Mapping[str, Wording]
    dice_labels: Mapping[str, str] = {}  # for purposes whose own name would not do beside a die's field
    columns: Sequence[Column]
    cells: Callable[[Encounter, Combatant], Sequence[Cell]]
    explain: Callable[[Combatant], Sequence[Explained]]
    readings: Callable[[Combatant], Mapping[str, int | str]]  # the log reports changes in these
    describe: Callable[[Any], str]  # a sheet in one line
    coming_up: Callable[[Encounter, Combatant], list[Upcoming]] = _none_to_tell
    turn_reminders: Callable[[Combatant], list[str]] = _none_to_tell
    aftermath_advice: Callable[[Combatant], list[str]] = _none_to_tell
    sheet_warnings: Callable[[Any], list[str]] = _none_to_tell

    # What the GM fills in.
    forms: Sequence[Form]  # one has the key "attack"
    correct: Callable[[Asker, Combatant], Any]  # asks for a corrected state
    surprise: str = ""  # the condition that the editor can give a newcomer
    rest_question: str = ""  # asked when the party comes from its record
    spell_healing: str = ""  # labels the flag of `mend`, where it matters
    listed_weapons: Callable[[], Sequence[Any]] = _no_weapons
    # Only where weapons are not written in the plain notation of core.notation.
    read_weapon: Callable[[str, Any, Sequence[Any]], Any] | None = None  # text, the wielder's sheet, known weapons
    write_weapon: Callable[[Any], str] | None = None

    # The forecast.
    tactic: Callable[[Encounter, Combatant, str], Action | None]  # given a target
    left_out: Callable[[Combatant], list[str]] = _none_to_tell
    forecast_remark: str = ""


def add_loss(step: Step, who: str, amount: int) -> None:
    """`harm` for a ruleset in which damage does no more than add up."""
    step.track(who, lost=step.combatants[who].state.lost + amount)


def reduce_loss(step: Step, who: str, amount: int, spell: bool) -> None:
    step.track(who, lost=max(0, step[who].state.lost - amount))
