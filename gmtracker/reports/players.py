"""The one filter between the GM's fight and what players may see, on their screen and on paper."""

from collections.abc import Mapping
from typing import NamedTuple

from gmtracker.core import narration, turns
from gmtracker.core.display import Chip
from gmtracker.core.encounter import Combatant, Encounter, Side
from gmtracker.core.facts import SAME, Fact
from gmtracker.core.history import STATUS, Entry
from gmtracker.core.narration import Paragraph

Cast = Mapping[str, Combatant]  # everyone as they are now, or were when they were removed


class PlayerRow(NamedTuple):
    name: str
    side: Side
    health: str  # a number for the party, and a word for others
    numbers: str
    chips: tuple[Chip, ...]
    down: bool
    has_turn: bool
    is_next: bool


def _in_sight(who: Combatant) -> bool:
    return not who.hidden and who.presence != "reserve"


def _visible(then: Encounter, cast: Cast) -> dict[str, Combatant]:
    """Those whom players could see then, less any who have been hidden or withdrawn since."""
    return {who.id: who for who in then.everyone() if _in_sight(who) and _in_sight(cast[who.id])}


def _in_a_word(fight: Encounter, who: Combatant) -> str:
    current, full = fight.rules.health(who)
    if fight.rules.status(who) == "dead":
        return ""
    return "unhurt" if current >= full else "hurt" if 2 * current > full else "badly hurt"


def _turn_and_next(fight: Encounter, seen: dict[str, Combatant]) -> tuple[str | None, str | None]:
    """While a hidden combatant has the turn, the last turn that players saw seems to go on."""
    if fight.phase != "fighting":
        return None, None
    so_far = fight.order[: fight.order.index(fight.turn) + 1] if fight.turn else ()
    turn = next((who for who in reversed(so_far) if who in seen and fight[who].last_turn == fight.round), None)
    return turn, turns.up_next(fight, among=seen)


def rows(fight: Encounter, cast: Cast) -> list[PlayerRow]:
    rules, seen = fight.rules, _visible(fight, cast)
    turn, following = _turn_and_next(fight, seen)
    found = []
    for who in seen.values():
        cells = list(zip(rules.columns, rules.cells(fight, who), strict=True))
        chips = [chip for _, cell in cells for chip in cell.chips]
        if who.side == "party":
            own = [(column, cell) for column, cell in cells if column.kind != "chips" and cell.text]
            bar = next(cell for column, cell in own if column.title == rules.health_label)
            health = f"{rules.health_label} {bar.plain()}"
            numbers = " · ".join(f"{column.title} {cell.text}" for column, cell in own if cell is not bar)
            shown = tuple(chip._replace(meaning="") for chip in chips)
        else:
            health, numbers = _in_a_word(fight, who), ""
            shown = tuple(Chip(chip.public, chip.tone) for chip in chips if chip.public)
        marks = (rules.is_down(who), who.id == turn, who.id == following != turn)
        found.append(PlayerRow(cast[who.id].name, who.side, health, numbers, shown, *marks))
    return found


def paragraphs(entry: Entry, after: Encounter, cast: Cast) -> list[Paragraph]:
    """An entry without foes' numbers, and without any paragraph that involves someone out of sight."""
    if after.phase == "setup":  # the GM's preparations, second thoughts included
        return []
    rules, seen = after.rules, _visible(after, cast)
    names = {who: cast[who].name for who in seen}
    party = {who for who, each in seen.items() if each.side == "party"}

    def involved(fact: Fact) -> set[str]:
        return {fact.who, fact.whom} - {""}

    def sentence(fact: Fact) -> str:
        wording = rules.wording[fact.kind]
        among_friends = wording.public and involved(fact) <= party
        return narration.fill(wording.say if wording.public == SAME or among_friends else wording.public, fact, names)

    told = []
    for run in narration.paragraphs_of(entry.facts):
        # What a secret actor does is dropped whole; a list of separate events only loses the secret ones.
        secret = [fact for fact in run if not involved(fact) <= names.keys()]
        if not any(fact.whom or fact.terms for fact in secret) and (
            text := " ".join(filter(None, (sentence(f) for f in run if f not in secret)))
        ):
            told.append(Paragraph(text))
    shifts = [shift for shift in entry.shifts if shift.who in (names if shift.what == STATUS else party)]
    return narration.with_consequences(told, shifts, names)
