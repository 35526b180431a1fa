"""The parties' records of version 1, which are read once, to become campaigns."""

from collections.abc import Iterable
from typing import Any

import msgspec

from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.encounter import Combatant, CombatantOf
from gmtracker.core.model.upgrades import RawData
from gmtracker.storage import database, rows, settings
from gmtracker.storage.formats.migrations import Migration


def waiting() -> list[tuple[str, str]]:
    """The ruleset's id and the name of each."""
    return database.read("SELECT DISTINCT ruleset, party FROM members ORDER BY ruleset, party", ())


def members(rules: AnyRules, party: str) -> list[Combatant]:
    query = f"SELECT id, {rows.COLUMNS} FROM members WHERE ruleset = ? AND party = ? ORDER BY rowid"
    generic: Any = CombatantOf
    member_type = generic[rules.sheet_type, rules.state_type]
    stored = database.read(query, (rules.id, party))
    return rows.decode(stored, Migration.combatant, member_type, rules, f"the campaign of {party}")


def options(rules: AnyRules) -> Any:
    """Those that the GM last chose, or else those that play as version 1's defaults did."""
    remembered = settings.load()
    if rules.id in remembered.options:
        return remembered.options_for(rules)
    raw: RawData = {}
    Migration(1, rules).options(raw, "")
    return msgspec.convert(raw, rules.options_type)


def forget(rules: AnyRules, party: str, upgraded: Iterable[Combatant]) -> None:
    """A row that could not be read stays where it is."""
    keys = [(rules.id, party, who.id) for who in upgraded]
    database.write(lambda db: db.executemany("DELETE FROM members WHERE ruleset = ? AND party = ? AND id = ?", keys))
