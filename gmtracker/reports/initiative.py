"""Initiative that was rolled or typed, and replaced before anyone took a turn by it."""

from msgspec.structs import replace

from gmtracker.core.engine.history import History
from gmtracker.core.model.entry import Entry
from gmtracker.core.model.facts import Fact
from gmtracker.core.model.shared_facts import InitiativeRolled, InitiativeSet, Removed
from gmtracker.reports.players.hidden_turns import turn_moved


def without_discarded_rolls(history: History, first: int) -> list[Entry]:
    """The history's entries, with those from `first` on rid of such rolls."""
    entries = list(history.done)
    replaced: set[str] = set()  # who get another initiative, or leave, before the turn next moves
    for index, before, after in history.rewind():
        if index < first:
            break
        kept: list[Fact] = []
        for fact in reversed(entries[index].facts):
            if not (isinstance(fact, InitiativeRolled | InitiativeSet) and fact.who in replaced):
                kept.append(fact)
            if isinstance(fact, InitiativeRolled | InitiativeSet | Removed):
                replaced.add(fact.who)
        entries[index] = replace(entries[index], facts=tuple(reversed(kept)))
        if after.phase != "setup" and (before.phase == "setup" or turn_moved(before, after)):
            replaced.clear()
    return entries
