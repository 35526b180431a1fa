"""The one filter between the GM's fight and what players may see, on their screen and on paper."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.core.engine import turns
from gmtracker.core.engine.history import History, make_entry
from gmtracker.core.engine.step import Encounter, StepOf
from gmtracker.core.model.dice import DiceSource
from gmtracker.core.model.encounter import Combatant, Side
from gmtracker.core.model.entry import STATUS, Entry
from gmtracker.core.model.facts import SAME, Fact
from gmtracker.core.text import narration
from gmtracker.core.text.display import Chip
from gmtracker.core.text.narration import Paragraph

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
    current, full = fight.health(who)
    if fight.is_dead(who):
        return ""
    if current >= full:
        return "unhurt"
    return "hurt" if 2 * current > full else "badly hurt"


def _hidden_has_turn(fight: Encounter) -> bool:
    return fight.phase != "ended" and fight.turn is not None and fight[fight.turn].hidden


def _past_hidden_turns(fight: Encounter) -> tuple[Encounter, list[Fact]]:
    """As it will be when the turn reaches someone in sight in this round, and what ends on the way."""
    step = StepOf(fight, DiceSource())
    while _hidden_has_turn(step.fight):
        assert step.fight.turn
        if not turns.offer_turn(step, fight.order.index(step.fight.turn) + 1):
            step.update_fight(turn=None)
    return step.fight, step.facts


def _moves_on(before: Encounter, after: Encounter) -> bool:
    return (before.turn, before.round) != (after.turn, after.round)


def _changes_what_is_seen(before: Encounter, after: Encounter) -> bool:
    return list(filter(_in_sight, before.everyone())) != list(filter(_in_sight, after.everyone()))


def as_players_see(history: History) -> Encounter:
    """The fight with no sign of a hidden turn: the turn before it goes on, or else the one after it has begun."""
    fight = history.fight
    if not _hidden_has_turn(fight):
        return fight
    changed_since = False
    for _, before, after in history.rewind():
        if before.round != fight.round or before.phase == "setup":
            break
        if before.turn and not _hidden_has_turn(before):
            if _moves_on(before, after) and not changed_since:
                return before
            if before.order == fight.order and _in_sight(fight[before.turn]):
                return replace(fight, turn=before.turn)
            break
        if not _moves_on(before, after) and _changes_what_is_seen(before, after):
            changed_since = True
    return _past_hidden_turns(fight)[0]


def _turn_and_next(fight: Encounter, seen: dict[str, Combatant]) -> tuple[str | None, str | None]:
    if fight.phase != "fighting":
        return None, None
    return fight.turn, turns.up_next(fight, among=seen)


def rows(fight: Encounter, cast: Cast) -> list[PlayerRow]:
    """Of a fight that has been through `as_players_see` or `scenes`."""
    display, seen = rulesets.of(fight.rules).display, _visible(fight, cast)
    turn, following = _turn_and_next(fight, seen)
    found = []
    for who in seen.values():
        cells = list(zip(display.columns(fight.options), display.cells(fight, who), strict=True))
        chips = [chip for _, cell in cells for chip in cell.chips]
        if who.side == "party":
            bar = display.health_cell(who, fight.options)
            health = f"{display.health_label(fight.options)} {bar.plain()}"
            numbers = " · ".join(f"{column.title} {cell.text}" for column, cell in cells if cell.text and cell != bar)

            shown = tuple(chip._replace(meaning="") for chip in chips)
        else:
            health, numbers = _in_a_word(fight, who), ""
            shown = tuple(Chip(chip.public, chip.tone) for chip in chips if chip.public)
        marks = (fight.is_down(who), who.id == turn, who.id == following)
        found.append(PlayerRow(cast[who.id].name, who.side, health, numbers, shown, *marks))
    return found


class Scene(NamedTuple):
    """A history entry as it would have been with nobody hidden."""

    entry: Entry
    before: Encounter
    after: Encounter


def _joined(first: Scene, facts: Sequence[Fact], after: Encounter) -> Scene:
    return Scene(make_entry("", first.before, after, [*first.entry.facts, *facts]), first.before, after)


def scenes(history: History, first: int) -> dict[int, Scene]:
    """By their place in the history. A turn passed on by way of hidden ones is one scene, at the first entry."""
    played = [
        (index, Scene(history.done[index], before, after))
        for index, before, after in takewhile(lambda step: step[0] >= first, history.rewind())
    ]
    found: dict[int, Scene] = {}
    waiting: int | None = None  # the scene that gave the turn to someone hidden
    for index, scene in reversed(played):
        moves_on = _moves_on(scene.before, scene.after)
        if waiting is not None and moves_on:
            found[waiting] = _joined(found[waiting], scene.entry.facts, scene.after)
        else:
            found[index] = scene
            if moves_on:
                waiting = index
            elif _changes_what_is_seen(scene.before, scene.after) or scene.before.phase != scene.after.phase:
                waiting = None
        if not _hidden_has_turn(scene.after) or scene.after.phase == "setup":
            waiting = None
    if waiting is not None and found[waiting].before.round != history.fight.round:
        after, facts = _past_hidden_turns(history.fight)
        found[waiting] = _joined(found[waiting], facts, after)
    elif waiting is not None and as_players_see(history) == found[waiting].before:
        del found[waiting]
    return found


def paragraphs(scene: Scene, cast: Cast) -> list[Paragraph]:
    """Without foes' numbers, and without any fact that involves someone out of sight."""
    if scene.after.phase == "setup":  # the GM's preparations, second thoughts included
        return []
    seen = _visible(scene.after, cast)
    names = {who: cast[who].name for who in seen}
    party = {who for who, each in seen.items() if each.side == "party"}

    def sentence(fact: Fact) -> str:
        wording, involved = fact.wording, set(fact.people().values()) - {""}
        if not wording.public or not involved <= names.keys():
            return ""
        in_full = wording.public == SAME or involved <= party
        return narration.fill(wording.say if in_full else wording.public, fact, names)

    texts = (" ".join(filter(None, map(sentence, facts))) for facts in narration.paragraphs_of(scene.entry.facts))
    changes = [change for change in scene.entry.changes if change.who in (names if change.what == STATUS else party)]
    return narration.with_consequences([Paragraph(text) for text in texts if text], changes, names)
