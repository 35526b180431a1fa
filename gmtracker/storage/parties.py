"""The one current record of each party.

Every stored character carries a stamp (`origin`), and so does each copy taken from the record. A fight may write a
character only over the version that it knows, so an old fight can never turn the record back unasked.
"""

import sqlite3
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from gmtracker.core.engine.step import AnyRules, Encounter
from gmtracker.core.model.encounter import Combatant, CombatantOf
from gmtracker.core.model.status import DEAD
from gmtracker.storage import codec, database, rows
from gmtracker.storage.migrations import Migration

_MEMBERS = f"SELECT id, {rows.COLUMNS} FROM members WHERE ruleset = ? AND party = ? ORDER BY rowid"


def _decode(stored: Iterable[rows.Row], rules: AnyRules, party: str) -> list[Combatant]:
    generic: Any = CombatantOf
    member_type = generic[rules.sheet_type, rules.state_type]
    return rows.decode(stored, Migration.combatant, member_type, rules, f"the record of {party}")


def names(rules: AnyRules) -> list[str]:
    query = "SELECT DISTINCT party FROM members WHERE ruleset = ? ORDER BY party"
    return [name for (name,) in database.read(query, (rules.id,))]


def members(rules: AnyRules, party: str) -> list[Combatant]:
    return _decode(database.read(_MEMBERS, (rules.id, party)), rules, party)


def living(rules: AnyRules, party: str) -> list[Combatant]:
    return [who for who in members(rules, party) if rules.status(who, rules.options_type()) is not DEAD]


def remove(rules: AnyRules, party: str, member: Combatant) -> None:
    query = "DELETE FROM members WHERE ruleset = ? AND party = ? AND id = ?"
    database.write(lambda db: db.execute(query, (rules.id, party, member.id)))


def for_next_fight(rules: AnyRules, member: Combatant, rested: bool) -> Combatant:
    return replace(member, state=rules.state_for_next_fight(member, rules.options_type(), rested))


def same_character(who: Combatant, among: Iterable[Combatant]) -> Combatant | None:
    matches = [other for other in among if other.id == who.id or other.name.casefold() == who.name.casefold()]
    return min(matches, key=lambda other: other.id != who.id, default=None)


def _as_recorded(fight: Encounter, who: Combatant) -> Combatant:
    lasting = tuple(replace(held, ends_round=None, anchor=None) for held in who.conditions if held.lasting)
    state = fight.rules.state_for_next_fight(who, fight.options, False)
    member: Combatant = CombatantOf(
        who.id, who.name, "party", who.sheet, state, notes=who.notes, conditions=lasting, killed=who.killed
    )
    digest = sha256(msgspec.json.encode(member, order="sorted")).hexdigest()[:16]
    return replace(member, origin=f"{fight.id}:{digest}")


def _alike(one: Combatant, other: Combatant) -> bool:
    return replace(one, id=other.id, origin=other.origin) == other


def _was_recorded_from(fight: Encounter | None, who: str, held: Combatant) -> bool:
    """Judged by what is held, since a digest changes whenever a field is added. Version 1's stamps name no fight."""
    if fight is None or who not in fight.combatants:
        return False
    writer, _, _ = held.origin.rpartition(":")
    return writer in (fight.id, "") and _alike(_as_recorded(fight, fight[who]), held)


def _put(db: sqlite3.Connection, fight: Encounter, new: Combatant, held: Combatant | None) -> None:
    row = (new.id, msgspec.json.encode(new), codec.VERSION, fight.rules.id, fight.party)
    if held:
        query = "UPDATE members SET id = ?, json = ?, version = ? WHERE ruleset = ? AND party = ? AND id = ?"
        db.execute(query, (*row, held.id))
    else:  # it replaces a row of theirs that is damaged
        db.execute("INSERT OR REPLACE INTO members (id, json, version, ruleset, party) VALUES (?, ?, ?, ?, ?)", row)


def stale(fight: Encounter) -> list[tuple[Combatant, Combatant]]:
    """Each of the fight's characters that the record has moved on from, with the record's version."""
    party = [who for who in fight.everyone() if who.side == "party"]
    record = members(fight.rules, fight.party) if party else []
    pairs = ((who, same_character(who, record)) for who in party)
    return [(who, held) for who, held in pairs if held and held.origin != who.origin]


def bring_up_to_date(fight: Encounter, earlier: Encounter | None, written: set[str], force: bool = False) -> list[str]:
    """Record the party as `fight` has it, and return the names of those left alone because the record has moved on.

    It may overwrite what it took, what it recorded when it stood as `earlier`, and the stamps in `written`, which
    gains the new ones.
    """

    def record_party(db: sqlite3.Connection) -> list[str]:
        stored = db.execute(_MEMBERS, (fight.rules.id, fight.party)).fetchall()
        rows.refuse_newer(stored)
        record = _decode(stored, fight.rules, fight.party)
        members_here = {held.id for held in record}  # a charmed character is still one of the party
        conflicts = []
        for who in (fight[each] for each in fight.roster if fight[each].side == "party" or each in members_here):
            new, held = _as_recorded(fight, who), same_character(who, record)
            if held:
                known = held.origin == who.origin or held.origin in written
                ours = any(_was_recorded_from(each, who.id, held) for each in (fight, earlier))
                if not (known or ours or force):
                    if not _alike(new, held):
                        conflicts.append(who.name)
                    continue
                record.remove(held)
            if held and held.id == new.id and _alike(new, held):
                written.add(held.origin)  # it keeps its stamp, so copies taken from it stay current
            else:
                _put(db, fight, new, held)
                written.add(new.origin)
        return conflicts

    return database.write(record_party)
