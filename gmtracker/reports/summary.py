"""What a printed summary holds: for each round, what happened and everyone as it left them."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from gmtracker.core import narration
from gmtracker.core.display import Cell
from gmtracker.core.encounter import SIDES, Encounter
from gmtracker.core.history import History
from gmtracker.core.limits import Refused
from gmtracker.core.narration import Paragraph, Section
from gmtracker.reports import after_action, players

Scope = int | Literal["current", "all", "aftermath"]


class Table(NamedTuple):
    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]


class Part(NamedTuple):
    title: str
    paragraphs: list[Paragraph]
    caption: str
    table: Table


class Summary(NamedTuple):
    title: str
    subtitle: str
    parts: list[Part]
    records: list[after_action.Record]
    health_label: str
    has_criticals: bool


def _printed(cell: Cell) -> str:
    return cell._replace(chips=tuple(chip for chip in cell.chips if not chip.looks_ahead)).plain()


def _gm_table(fight: Encounter, names: dict[str, str]) -> Table:
    columns = fight.rules.columns
    rows = [
        [names.get(who.id, who.name), SIDES[who.side], *(_printed(cell) for cell in fight.rules.cells(fight, who))]
        for who in fight.everyone()
    ]
    return Table(
        ["Name", "Side", *(c.title for c in columns)], [False, False, *(c.kind != "chips" for c in columns)], rows
    )


def _players_table(fight: Encounter, cast: players.Cast) -> Table:
    rows = [
        [row.name, SIDES[row.side], row.health, row.numbers, _printed(Cell(chips=row.chips))]
        for row in players.rows(fight, cast)
    ]
    return Table(["Name", "Side", "Health", "Scores", "Conditions"], [False] * 5, rows)


def _chosen(history: History, scope: Scope) -> list[Section]:
    found = narration.sections(history)
    if scope == "all":
        return found
    if scope == "aftermath":
        return [section for section in found if section.aftermath][-1:]
    number = history.fight.round if scope == "current" else scope
    if not 1 <= number <= history.fight.round:
        raise Refused(f"there is no round {number}: this fight is in round {history.fight.round}")
    if not (
        chosen := [
            section for section in found if section.round == number and (section.entries or not section.aftermath)
        ]
    ):
        raise Refused(f"the file's history does not go back to round {number}")
    return chosen


def _in_that_rounds_order(before: Encounter, after: Encounter) -> Encounter:
    """An entry that ends a round also sorts the next, which is not the order that the round was played in."""
    if before.round == after.round:
        return after
    order = tuple(who for who in before.order if who in after.order)
    return replace(after, order=order + tuple(who for who in after.order if who not in order), turn=None)


def summarise(history: History, scope: Scope, for_players: bool = False) -> Summary:
    now, cast, names, chosen = history.fight, history.cast(), history.names(), _chosen(history, scope)
    first = chosen[0].entries.start if chosen else len(history.done)
    wanted = {index for section in chosen for index in (section.entries if for_players else section.entries[-1:])}
    states: dict[int, Encounter] = {}
    for index, before, after in history.rewind():
        if index < first:
            break
        if index in wanted:
            states[index] = _in_that_rounds_order(before, after)
    parts, by_round = [], {}
    for section in chosen:
        left = states.get(section.entries[-1], now) if section.entries else now
        if for_players:
            told = [
                p for i in section.entries if i in states for p in players.paragraphs(history.done[i], states[i], cast)
            ]
        else:
            told = [p for i in section.entries for p in narration.narrate(now.rules, history.done[i], names)]
        caption = (
            "As they stand"
            if section.entries.stop == len(history.done) and section.round == now.round
            else "As the aftermath left them"
            if section.aftermath
            else "As the round left them"
        )
        parts.append(
            Part(section.title, told, caption, _players_table(left, cast) if for_players else _gm_table(left, names))
        )
        if not section.aftermath:
            by_round[section.round] = left
    records = []
    if scope == "all" and not for_players:
        entries = [e for e in history.done[first:] if not e.aftermath or any(f.kind == "given_back" for f in e.facts)]
        places = {who: place for place, who in enumerate(now.roster)}
        ranked = sorted(cast.values(), key=lambda who: (places.get(who.id, len(places)), who.name, who.id))
        records = after_action.records(now.rules, ranked, entries, [history.setup(), *by_round.values()])
    rules = now.rules
    has_criticals = any(wording.tally == "critical" for wording in rules.wording.values())
    # The GM's title may give the game away.
    return Summary(
        "Combat summary" if for_players else now.title, rules.title, parts, records, rules.health_label, has_criticals
    )
